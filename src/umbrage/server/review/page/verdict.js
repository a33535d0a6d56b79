// Showing one verdict.

import { element } from "./dom.js";

const SHOWN_CHARACTERS = 20_000;
const AIMS = { individual: "at a person", group: "at a group", other: "at something else" };
const NOT_JUDGED = {
  too_long: "Not judged: too long",
  unsupported_language: "Not judged: in a language that the model does not know",
};
const LEVELS = ["offensive", "targeted", ...Object.keys(AIMS)];

export const categoriesAmong = (outputs) => outputs.filter((name) => !LEVELS.includes(name));
export const spoken = (name) => name.replace("_", " ");
export const tag = (text, kind = "") => element("span", { className: `tag ${kind}` }, text);

export function highlighted(text, spans) {
  // Spans count code points, and JavaScript's strings do not.
  const characters = Array.from(text.slice(0, SHOWN_CHARACTERS));
  const piece = (start, end) => characters.slice(start, end).join("");
  const paragraph = element("p", { className: "text" });
  let done = 0;
  for (const [start, end] of spans ?? []) {
    paragraph.append(piece(done, start), element("mark", {}, piece(start, end)));
    done = end;
  }
  paragraph.append(piece(done), text.length > SHOWN_CHARACTERS ? " […]" : "");
  return paragraph;
}

export function verdictTags({ offensive, score, targeted, target, categories, status }) {
  const tags = [];
  if (offensive === null) {
    tags.push(tag(NOT_JUDGED[status] ?? "This model does not say what is offensive"));
  } else {
    const word = offensive ? "Offensive" : "Not offensive";
    tags.push(tag(`${word} ${score?.toFixed(2) ?? ""}`, offensive ? "bad" : "good"));
  }
  if (status === "rule") tags.push(tag("by a house rule"));
  if (offensive !== false) {
    if (target || targeted) tags.push(tag(`aimed ${AIMS[target] ?? "at someone"}`));
    tags.push(...categories.map((name) => tag(spoken(name))));
  }
  return element("p", { className: "tags" }, ...tags);
}

export function categoryScores(scores) {
  const meters = categoriesAmong(Object.keys(scores)).map((name) => {
    const meter = element("progress", { value: scores[name], max: 1 });
    return element("label", { className: "quiet" }, `${spoken(name)} ${scores[name].toFixed(2)}`, meter);
  });
  return element("div", { className: "scores" }, ...meters);
}

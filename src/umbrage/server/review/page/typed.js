// The box in which a text is checked as it is typed.

import { check } from "./api.js";
import { byId, debounced, element } from "./dom.js";
import { categoryScores, highlighted, verdictTags } from "./verdict.js";

async function answerTo(text) {
  if (!text.trim()) return [];
  try {
    const result = await check(text);
    const quoted = result.spans?.length ? [highlighted(text, result.spans)] : [];
    return [verdictTags(result), ...quoted, categoryScores(result.scores)];
  } catch (error) {
    return [element("p", { className: "problem" }, error.message)];
  }
}

async function update() {
  const text = byId("text").value;
  const answer = await answerTo(text);
  if (text === byId("text").value) byId("answer").replaceChildren(...answer);
}

byId("text").addEventListener("input", debounced(update, 150));

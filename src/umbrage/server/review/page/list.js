// The rows, worst first. Only one page of them is in the document, however long the file is.

import { byId, debounced, element, number, showProblem } from "./dom.js";
import { highlighted, tag, verdictTags } from "./verdict.js";

const PAGE_ROWS = 50;
const CHOICES = { offensive: "Offensive", ok: "Not offensive" };
const FILTERS = {
  all: () => true,
  flagged: (row) => review.flagged(row) === true,
  clean: (row) => review.flagged(row) === false,
  unjudged: (row) => review.flagged(row) === null,
  open: (row) => !review.decision(row),
  decided: (row) => review.decision(row),
  corrected: (row) => review.corrected(row),
};

let review = null;
let lowerCased = [];
let worstFirst = [];
// The rows that pass the filters. A decision leaves this alone, so that no row jumps away.
let shown = [];
let place = 0;

const pageStart = () => place - (place % PAGE_ROWS);
const pageRows = () => shown.slice(pageStart(), pageStart() + PAGE_ROWS);
const itemAt = (at) => byId("rows").children[at - pageStart()];
const hasFocus = () => byId("rows").contains(document.activeElement);

export function showReview(opened) {
  review = opened;
  lowerCased = opened?.file.texts.map((text) => text.toLowerCase()) ?? [];
  [worstFirst, shown, place] = [[], [], 0];
  byId("show").value = "all";
  byId("category").value = byId("search").value = "";
  byId("rows").replaceChildren();
  byId("review").hidden = true;
}

/** Whether a new order of rows could put another one under someone's click or key press. */
export const inUse = () => byId("rows").matches(":hover, :focus-within");

/** Takes in new results. Someone who has begun stays on their row, or returns to where they were. */
export function refresh() {
  const badness = review.results.map(({ offensive, score }) => (offensive ?? -1) + (score ?? 0));
  worstFirst = [...badness.keys()].sort((a, b) => badness[b] - badness[a]);
  byId("review").hidden = !worstFirst.length;
  filter(place > 0 || hasFocus() ? shown[place] : worstFirst.find(FILTERS.open));
}

function filter(stayOn) {
  const passes = FILTERS[byId("show").value];
  const category = byId("category").value;
  const words = byId("search").value.trim().toLowerCase();
  shown = worstFirst.filter(
    (row) => passes(row) && (!category || review.hasCategory(row, category)) && lowerCased[row].includes(words),
  );
  place = Math.max(0, shown.indexOf(stayOn));
  drawPage();
}

function drawPage() {
  const [rows, focused] = [pageRows(), hasFocus()];
  byId("rows").replaceChildren(...rows.map((row, offset) => item(row, pageStart() + offset)));
  if (focused) itemAt(place)?.focus();
  const range = `${number(pageStart() + 1)} to ${number(pageStart() + rows.length)} of ${number(shown.length)}`;
  byId("place").textContent = rows.length ? range : "No row matches";
  byId("previous").disabled = pageStart() === 0;
  byId("next").disabled = pageStart() + PAGE_ROWS >= shown.length;
  drawTotals();
  addDetails();
}

function drawTotals() {
  const count = (name) => worstFirst.filter(FILTERS[name]).length;
  const unjudged = count("unjudged");
  byId("counts").textContent = [
    `${number(count("flagged"))} of ${number(worstFirst.length)} flagged`,
    ...(unjudged ? [`${number(unjudged)} not judged`] : []),
    `${number(review.decided)} decided`,
  ].join(" · ");
  byId("threshold").value = review.threshold;
  byId("threshold-value").textContent = review.threshold.toFixed(2);
  byId("download-labels").disabled = !review.decided;
  byId("download-scanned").disabled = !review.finished;
}

const addDetails = debounced(async () => {
  const asked = review;
  try {
    // Without a policy the scores alone say what is flagged, so only a download has to wait.
    if (asked?.model.policy_checksum && (await asked.settle()) && asked === review) filter(shown[place]);
    else if (asked && asked === review) (await asked.addSpans(pageRows())).forEach(redraw);
  } catch (error) {
    showProblem(error.message);
  }
}, 100);

function item(row, at) {
  const buttons = Object.entries(CHOICES).map(([decision, label]) => {
    const onclick = () => decide(row, review.decision(row) === decision ? undefined : decision);
    return element("button", { value: decision, onclick }, label);
  });
  const node = element("li", {}, element("p", {}), element("p", {}));
  node.append(element("div", { className: "buttons" }, ...buttons));
  node.addEventListener("focusin", () => select(at));
  fill(node, row);
  markCurrent(node, at === place);
  return node;
}

/** The buttons are kept, so that a click or the focus on one outlasts the change. */
function fill(node, row) {
  const result = review.result(row);
  const [text, tags] = [highlighted(review.file.texts[row], result.spans), verdictTags(result)];
  if (review.decision(row)) {
    const change = review.corrected(row) ? "corrected" : "confirmed";
    tags.append(tag(result.offensive === null ? "decided" : change, "decided"));
  }
  tags.append(element("span", { className: "quiet" }, `row ${number(row + 1)}`));
  node.children[0].replaceWith(text);
  node.children[1].replaceWith(tags);
  for (const button of node.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button.value === review.decision(row));
  }
}

function redraw(row) {
  const node = byId("rows").children[pageRows().indexOf(row)];
  if (node) fill(node, row);
}

/** Tab stops only at the current row and its buttons. */
function markCurrent(node, current) {
  node.setAttribute("aria-current", current);
  for (const stop of [node, ...node.querySelectorAll("button")]) stop.tabIndex = current ? 0 : -1;
}

function select(at) {
  markCurrent(itemAt(place), false);
  place = at;
  markCurrent(itemAt(place), true);
}

function moveTo(at) {
  if (!shown.length) return;
  at = Math.max(0, Math.min(at, shown.length - 1));
  if (itemAt(at)) select(at);
  else {
    place = at;
    drawPage();
  }
  itemAt(place).focus({ preventScroll: true });
  itemAt(place).scrollIntoView({ block: "nearest" });
}

function decide(row, decision) {
  review.decide(row, decision);
  changed(row);
}

function changed(row) {
  const decision = CHOICES[review.decision(row)] ?? "Not decided";
  byId("announcement").textContent = `Row ${number(row + 1)}: ${decision}`;
  redraw(row);
  drawTotals();
}

function decideAndMove(offensive) {
  if (offensive === null) return; // There is no verdict to confirm.
  decide(shown[place], offensive ? "offensive" : "ok");
  moveTo(place + 1);
}

function undo() {
  const row = review.undo();
  if (row === undefined) return;
  if (shown.includes(row)) moveTo(shown.indexOf(row));
  changed(row);
}

const KEYS = {
  j: () => moveTo(place + 1),
  k: () => moveTo(place - 1),
  c: () => decideAndMove(review.flagged(shown[place])),
  o: () => decideAndMove(true),
  n: () => decideAndMove(false),
  u: undo,
};
// Elsewhere these scroll the page, or work a control.
const KEYS_IN_LIST = {
  arrowdown: KEYS.j,
  arrowup: KEYS.k,
  pagedown: () => moveTo(place + PAGE_ROWS),
  pageup: () => moveTo(place - PAGE_ROWS),
  home: () => moveTo(0),
  end: () => moveTo(shown.length - 1),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=range], [type=file])");
  if (typing || !shown.length || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const action = KEYS[key] ?? (hasFocus() ? KEYS_IN_LIST[key] : undefined);
  if (!action) return;
  event.preventDefault();
  action();
});

function setThreshold(value) {
  review.threshold = value;
  filter(shown[place]);
}

for (const id of ["show", "category", "search"]) byId(id).addEventListener("input", () => filter());
byId("threshold").addEventListener("input", (event) => setThreshold(event.target.valueAsNumber));
byId("reset").addEventListener("click", () => setThreshold(null));
byId("previous").addEventListener("click", () => moveTo(pageStart() - PAGE_ROWS));
byId("next").addEventListener("click", () => moveTo(pageStart() + PAGE_ROWS));

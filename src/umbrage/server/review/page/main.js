// Opening, checking, downloading and forgetting a file.

import { describeModel, sendFile } from "./api.js";
import { byId, element, number, onSubmit, showProblem } from "./dom.js";
import { inUse, refresh, showReview } from "./list.js";
import { Review } from "./review.js";
import * as storage from "./storage.js";
import "./typed.js";
import { categoriesAmong, spoken } from "./verdict.js";

const REFRESH_MILLISECONDS = 2000;

let review = null;
// The file last offered, as {name, content, sheet}, until it is open.
let offered = null;
let onChoice;

/** `action`, with any failure shown on the page. */
const guarded = (action) => async (...values) => {
  showProblem("");
  try {
    await action(...values);
  } catch (error) {
    showProgress(null);
    showProblem(error.message);
  }
};

function showProgress(label, done, total) {
  byId("working").hidden = label === null;
  byId("progress-text").textContent = total ? `${label} ${number(done)} of ${number(total)} rows` : label;
  if (total) byId("progress").value = done / total;
  else byId("progress").removeAttribute("value");
}

function ask(question, names, action, current) {
  onChoice = action;
  byId("question").textContent = question;
  byId("choice").replaceChildren(...names.map((name) => new Option(name, name, false, name === current)));
  byId("choice-form").hidden = false;
  byId("choice").focus();
}

function askForColumn(file, { columns, column }) {
  ask(`Which column of ${file.name} holds the text?`, columns, (chosen) => open(file, chosen), column);
}

function mayDiscard() {
  const work = storage.loadWork();
  if (!work || work.downloaded || !Object.keys(work.decisions).length) return true;
  return confirm("Your decisions on the open file have not been downloaded. Discard them?");
}

function offer(file) {
  offered = file;
  byId("choice-form").hidden = true;
  showProgress(file && `Reading ${file.name}`);
}

async function open({ name, content, sheet }, column) {
  const mine = { name, content, sheet };
  offer(mine);
  const found = await (await sendFile("rows", content, { name, sheet, column })).json();
  if (offered !== mine) return;
  showProgress(null);
  if (found.sheets) {
    return ask(`Which part of ${name} holds the texts?`, found.sheets, (sheet) => open({ ...mine, sheet }));
  }
  if (found.column === null) return askForColumn(mine, found);
  // The same texts opened again keep their decisions.
  const kept = await storage.loadFile();
  const same = JSON.stringify(found.texts) === JSON.stringify(kept?.texts);
  if (!same && !mayDiscard()) return;
  // A copy, since the file on disk may change or go.
  const copy = new Blob([await content.arrayBuffer()]);
  const file = { ...found, id: same ? kept.id : `${Date.now()}`, name, content: copy, chosen: column };
  if (review) review.closed = true;
  await storage.saveFile(file);
  offer(null);
  await start(file);
}

async function start(file) {
  const opened = file ? new Review(file, await model) : null;
  if (review) review.closed = true;
  review = opened;
  showReview(review);
  byId("resume").hidden = true;
  byId("forget").hidden = !file;
  byId("drop").classList.toggle("filled", Boolean(file));
  byId("file-name").textContent = file?.name ?? "Drop a file here, or choose one";
  byId("file-hint").textContent = file
    ? `${number(file.texts.length)} ${file.texts.length === 1 ? "row" : "rows"}. Drop or choose another file to replace it.`
    : "CSV, Excel, JSON, Parquet or plain text, with one comment a row";
  byId("change-column").hidden = !file || file.columns.length < 2;
  if (!file) return;
  byId("change-column").textContent = `Text column: ${file.column}`;
  storage.saveWork(review.work);
  await score(review);
}

async function score(scored) {
  byId("resume").hidden = true;
  let refreshed = -Infinity;
  try {
    for await (const _ of scored.score()) {
      if (scored.closed) return;
      showProgress("Checked", scored.results.length, scored.file.texts.length);
      if (scored.results.length && !inUse() && performance.now() - refreshed > REFRESH_MILLISECONDS) {
        refresh();
        refreshed = performance.now();
      }
    }
  } finally {
    if (!scored.closed) {
      showProgress(null);
      byId("resume").hidden = scored.finished;
      refresh();
    }
  }
}

async function download(job) {
  const label = "Preparing the download";
  showProgress(label);
  const made = await review.download(job, (done, total) => showProgress(`${label}:`, done, total));
  const link = element("a", { href: URL.createObjectURL(made.content), download: made.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  showProgress(null);
}

function close() {
  offer(null);
  return start(null);
}

async function forget() {
  if (!mayDiscard()) return;
  await close();
  await storage.forget();
  byId("file").focus();
}

const openChosen = guarded((file) => file && open({ name: file.name, content: file }));

byId("file").addEventListener("change", (event) => {
  openChosen(event.target.files[0]);
  event.target.value = ""; // Otherwise choosing the same file again would be no change.
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") openChosen(event.dataTransfer.files[0]);
  });
}
onSubmit("choice-form", guarded(() => onChoice(byId("choice").value)));
byId("change-column").addEventListener("click", () => askForColumn(review.file, review.file));
byId("resume").addEventListener("click", guarded(() => score(review)));
byId("forget").addEventListener("click", guarded(forget));
for (const job of ["scanned", "labels"]) {
  byId(`download-${job}`).addEventListener("click", guarded(() => download(job)));
}

const restore = guarded(async () => start(await storage.loadFile()));

// Another tab shares this one's storage, and neither may undo the other's decisions.
addEventListener("storage", ({ key }) => {
  if (key !== storage.WORK) return;
  const id = storage.loadWork()?.id;
  if (id === undefined) close();
  else if (id !== review?.file.id) restore();
  else {
    review.loadWork();
    refresh();
  }
});

const model = describeModel();
restore();
guarded(async () => {
  const { name, version, outputs } = await model;
  byId("model").textContent = `Model: ${name} ${version} ·`;
  byId("category").append(...categoriesAmong(outputs).map((name) => new Option(spoken(name), name)));
})();

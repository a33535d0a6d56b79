// One file under review: its results, the threshold, and a person's decisions. Rows count from 0.

import { judge, sendFile } from "./api.js";
import * as storage from "./storage.js";

export class Review {
  results = [];
  closed = false;
  #undoable = [];
  // Rows judged again at the page's threshold: for their spans, or because it has crossed them.
  #again = new Map();

  /** `file` is {id, name, content, columns, column, sheet, texts}, and `chosen` if a person named the column. */
  constructor(file, model) {
    this.file = file;
    this.model = model;
    this.judgeName = JSON.stringify([file.id, model]);
    this.loadWork();
  }

  loadWork() {
    const kept = storage.loadWork();
    const fresh = { id: this.file.id, decisions: {}, threshold: null, downloaded: true };
    this.work = kept?.id === this.file.id ? kept : fresh;
    this.#again = new Map();
  }

  get finished() {
    return this.results.length === this.file.texts.length;
  }

  /** Judges the rows that have no result yet, and yields after each step. */
  async *score() {
    if (!this.results.length) this.results = await storage.loadResults(this.judgeName);
    yield;
    for await (const results of judge(this.file.texts.slice(this.results.length))) {
      if (this.closed) return;
      await storage.saveResults(this.judgeName, this.results.length, results);
      this.results.push(...results);
      yield;
    }
  }

  get threshold() {
    return this.work.threshold ?? this.model.thresholds.offensive ?? 0.5;
  }

  /** Null goes back to the server's own. */
  set threshold(value) {
    this.work.threshold = value;
    this.#again = new Map();
    storage.saveWork(this.work);
  }

  /** Whether the row's score lies between the server's threshold and the page's. */
  #crossed(row) {
    const { score } = this.results[row];
    return score !== null && score >= this.threshold !== score >= this.model.thresholds.offensive;
  }

  /** True, false, or null for a row that was not judged. */
  flagged(row) {
    const { offensive, score } = this.results[row];
    return this.#crossed(row) ? (this.#again.get(row)?.offensive ?? score >= this.threshold) : offensive;
  }

  hasCategory(row, name) {
    const { offensive, categories, scores } = this.#again.get(row) ?? this.results[row];
    if (!this.flagged(row)) return false;
    return offensive ? categories.includes(name) : scores[name] >= this.model.thresholds[name];
  }

  result(row) {
    return this.#again.get(row) ?? { ...this.results[row], offensive: this.flagged(row) };
  }

  /** Fetches the spans of the flagged ones among `rows`, and returns those that are new. */
  async addSpans(rows) {
    const wanted = rows.filter((row) => this.flagged(row) && !this.#again.get(row)?.spans);
    await this.#judgeAgain(wanted, true);
    return wanted;
  }

  /**
   * Has the server judge the rows that the threshold has crossed, and returns whether there were
   * any. They gain or lose a target and categories, and a policy may overrule the threshold.
   */
  async settle(onProgress) {
    const open = [...this.results.keys()].filter((row) => this.#crossed(row) && !this.#again.has(row));
    await this.#judgeAgain(open, false, onProgress);
    return open.length > 0;
  }

  async #judgeAgain(rows, spans, onProgress = () => {}) {
    const again = this.#again;
    const texts = rows.map((row) => this.file.texts[row]);
    let done = 0;
    for await (const results of judge(texts, { spans, threshold: this.work.threshold })) {
      if (again !== this.#again) return; // The threshold has moved on.
      for (const result of results) {
        const row = rows[done++];
        if (!again.get(row)?.spans) again.set(row, result);
      }
      onProgress(done, rows.length);
    }
  }

  decision(row) {
    return this.work.decisions[row];
  }

  corrected(row) {
    const [decision, flagged] = [this.decision(row), this.flagged(row)];
    return Boolean(decision) && flagged !== null && flagged !== (decision === "offensive");
  }

  /** `decision` is "offensive", "ok", or undefined to take one back. */
  decide(row, decision) {
    this.#undoable.push([row, this.decision(row)]);
    this.#record(row, decision);
  }

  /** Takes back the last decision, and returns its row. */
  undo() {
    const last = this.#undoable.pop();
    if (last) this.#record(...last);
    return last?.[0];
  }

  #record(row, decision) {
    if (decision) this.work.decisions[row] = decision;
    else delete this.work.decisions[row];
    this.work.downloaded = false;
    storage.saveWork(this.work);
  }

  get decided() {
    return Object.keys(this.work.decisions).length;
  }

  /** The file that `job`, "scanned" or "labels", makes, as {name, content}. */
  async download(job, onProgress) {
    const { name, content, chosen: column, sheet } = this.file;
    const verdicts = job === "scanned" ? await this.#verdicts(onProgress) : [];
    const decisions = { ...this.work.decisions };
    const response = await sendFile(job, content, { name, column, sheet, verdicts, decisions });
    const [, ending] = response.headers.get("Content-Disposition").match(/"(.+)"/);
    const stem = name.replace(/\.[^.]+(\.gz)?$/i, "");
    const made = { name: `${stem}-${ending}`, content: await response.blob() };
    this.work.downloaded = JSON.stringify(decisions) === JSON.stringify(this.work.decisions);
    // Meanwhile the file may have been forgotten, or another one begun.
    if (!this.closed) storage.saveWork(this.work);
    return made;
  }

  async #verdicts(onProgress) {
    while (await this.settle(onProgress));
    return this.results.map((_, row) => {
      const { scores, spans, ...verdict } = this.result(row);
      return verdict;
    });
  }
}

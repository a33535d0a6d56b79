// Calls to the server. They wait while it is busy, and ask for a key when it wants one.

import { byId, onSubmit } from "./dom.js";

const KEY = "umbrage-key";
const BATCH_TEXTS = 1000;
const BATCH_CHARACTERS = 200_000;
// Past the server's limit however its characters are counted, and still within a request's size.
const SURELY_TOO_LONG = 2_000_002;

const waitingForKey = [];

onSubmit("key-form", () => {
  sessionStorage.setItem(KEY, byId("key").value.replace(/[^!-~]/g, ""));
  byId("key").value = "";
  byId("key-form").hidden = true;
  for (const resume of waitingForKey.splice(0)) resume();
});

function askForKey(message) {
  byId("key-message").textContent = message;
  byId("key-form").hidden = false;
  byId("key").focus();
  return new Promise((resume) => waitingForKey.push(resume));
}

async function call(path, body) {
  for (;;) {
    const key = sessionStorage.getItem(KEY);
    const headers = key ? { "X-API-Key": key } : {};
    const response = await fetch(path, { method: body ? "POST" : "GET", headers, body }).catch(() => {
      throw new Error("The server does not answer. Is 'umbrage serve' still running?");
    });
    if (response.ok) return response;
    const { error } = await response.json().catch(() => ({}));
    const message = error?.message ?? `The server answered ${response.status} ${response.statusText}.`;
    if (response.status === 401) await askForKey(message);
    else if (response.status === 429) await new Promise((resume) => setTimeout(resume, 1000));
    else throw new Error(message);
  }
}

export const describeModel = async () => (await call("v1/model")).json();

export async function check(text) {
  return (await call("v1/check", JSON.stringify({ text, spans: true }))).json();
}

/** The results for `texts`, a request's worth at a time. */
export async function* judge(texts, options = {}) {
  for (let next = 0; next < texts.length; ) {
    const batch = [];
    for (let size = 0; next < texts.length && batch.length < BATCH_TEXTS && size < BATCH_CHARACTERS; ) {
      batch.push(texts[next].slice(0, SURELY_TOO_LONG));
      size += texts[next++].length;
    }
    const response = await call("v1/batch", JSON.stringify({ texts: batch, ...options }));
    yield (await response.json()).results;
  }
}

export function sendFile(job, content, about) {
  return call(`review/${job}`, new Blob([JSON.stringify(about), "\n", content]));
}

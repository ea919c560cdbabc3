// Asking the server, and telling the player when it refuses or is gone.

import { h, icon, pause, put } from "./dom.js";
import { setup, t } from "./words.js";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function request(method, path, body, signal) {
  const isFile = body instanceof Blob;
  const headers = { "content-type": isFile ? "application/octet-stream" : "application/json" };
  const address = `api/${path}${path.includes("?") ? "&" : "?"}lang=${setup.lang}`;
  let response;
  try {
    response = await fetch(address, { method, headers, signal, body: isFile ? body : JSON.stringify(body) });
  } catch (error) {
    throw signal?.aborted ? error : unreachable();
  }
  if (response.ok) return response;
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(isJson ? (await response.json()).error : await response.text(), response.status);
}

export const get = async (path, signal) => (await request("GET", path, undefined, signal)).json();
export const post = async (path, body = {}, signal) => (await request("POST", path, body, signal)).json();
export const remove = async (path) => (await request("DELETE", path)).json();

/** Each part of an answer that comes in parts. Aborting the signal stops the server's work. */
export async function* stream(path, body, signal) {
  const reader = (await request("POST", path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { done, value } = await reader.read().catch((error) => Promise.reject(signal.aborted ? error : unreachable()));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const part of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (part.error) throw new Refusal(part.error, 400);
      yield part;
    }
  }
}

const notices = document.getElementById("notices");
const waiting = notices.appendChild(h(".waiting"));
const toasts = notices.appendChild(h(".toasts"));
let watching = false;

function unreachable() {
  watchServer(true);
  return new Refusal(t("unreachable"), 0);
}

/** Shows the server's warming up, or its absence, until it is ready. */
export async function watchServer(wasGone = false) {
  if (watching) return;
  watching = true;
  for (let isFirst = true; ; isFirst = false) {
    const status = await fetch(`api/status?lang=${setup.lang}`).then((response) => response.json()).catch(() => null);
    if (status && wasGone) dispatchEvent(new Event("reconnected"));
    wasGone = !status;
    if (status?.ready) break;
    if (!status) put(waiting, h("p", t("unreachable")));
    else if (status.compiling || !isFirst) {
      const bar = h("progress", { value: status.share, "aria-label": status.doing });
      put(waiting, h("p", `${status.doing}… `, status.compiling && t("compiling", status)), bar);
    }
    await pause(status ? 600 : 1500);
  }
  put(waiting);
  watching = false;
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function toast(text) {
  const close = h("button.bare", { type: "button", "aria-label": t("close"), onclick: () => note.remove() }, icon("close"));
  const note = h(".toast", h("p", sentence(text)), close);
  put(toasts, note);
  setTimeout(() => note.remove(), 10_000);
}

export const clearToasts = () => put(toasts);

/** For `catch`. Leaving a screen aborts its requests, which is no fault. */
export function complain(error) {
  if (error.name === "AbortError") return;
  if (!(error instanceof Refusal)) throw error;
  if (error.status) toast(error.message);
}

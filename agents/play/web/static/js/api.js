// The server. It keeps no state, so any request is safe to send again.

import { dismiss, notify } from "./notices.js";

const TIMEOUT_MS = 20_000;
const RETRY_MS = [250, 500, 1000, 2000];
const GATEWAY_ERRORS = [502, 503, 504];

/** The server understood, and said no. `kind` is record, move, rival, request or server. */
export class Refusal extends Error {
  constructor({ error, kind }) {
    super(error);
    this.kind = kind;
  }
}

async function send(path, body, signal) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const options = body ? { ...post, body: JSON.stringify(body) } : {};
  const response = await fetch(`api/${path}`, { ...options, signal });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  if (refusal?.kind) throw new Refusal(refusal);
  if (GATEWAY_ERRORS.includes(response.status)) throw new Error("the server is away");
  throw new Refusal({ error: `the server failed with status ${response.status}`, kind: "server" });
}

/** What `request` gives, however long the server stays away. */
async function patiently(request) {
  for (let attempt = 0; ; attempt++) {
    try {
      const reply = await request();
      dismiss("offline");
      return reply;
    } catch (error) {
      if (error instanceof Refusal) {
        dismiss("offline");
        throw error;
      }
      notify("offline", "The server is not answering. Your match goes on as soon as it is back.");
      await new Promise((resume) => setTimeout(resume, RETRY_MS[attempt] ?? RETRY_MS.at(-1)));
    }
  }
}

export function ask(path, body) {
  return patiently(async () => (await send(path, body, AbortSignal.timeout(TIMEOUT_MS))).json());
}

/** An SVG file's root element. Unlike `fetch`, this parses it with no markup passing through us. */
export function fetchSvg(path) {
  const load = (resolve, reject) => {
    const request = new XMLHttpRequest();
    request.onloadend = () => {
      if (request.responseXML) resolve(request.responseXML.documentElement);
      else reject(new Error(`${path} did not arrive`));
    };
    request.open("GET", path);
    request.send();
  };
  return patiently(() => new Promise(load));
}

/** Each line of a streamed reply, as it arrives. */
export async function* stream(path, body, signal) {
  const response = await send(path, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}

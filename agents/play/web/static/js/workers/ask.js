// The way to the engine, which runs in workers. It keeps no state, so any request can be repeated.

import { Refusal } from "../engine/refusal.js";
import { dismiss, notify } from "../ui/notices.js";
import { AwayError, coach, table } from "./threads.js";

/** @import { RecordJson, Reply, Setup } from "../engine/types.js" */

export { Refusal };

const TIMEOUT_MS = 60_000;
const RETRY_MS = [250, 500, 1000, 2000];
const GATEWAY_ERRORS = [502, 503, 504];
/** The coach's requests that are mere arithmetic. The table's thread answers them at once. */
const SUMS = ["rate", "sum-up", "check-position"];

/**
 * What `gin-rummy play` was started with. A static site has none of it.
 * @type {Partial<Setup> & {deals?: number[], on_server?: string[]}}
 */
let launch = {};

/** @param {string} path @param {object | null} body */
async function askServer(path, body, timeout = TIMEOUT_MS) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const options = body ? { ...post, body: JSON.stringify(body) } : {};
  const signal = AbortSignal.timeout(timeout);
  const response = await fetch(`api/${path}`, { ...options, signal }).catch(() => null);
  const json = await response?.json().catch(() => null);
  if (json?.kind) throw new Refusal(json);
  if (response?.ok && json) return json;
  if (!response || response.ok || GATEWAY_ERRORS.includes(response.status)) {
    throw new AwayError("the server that runs this rival is not answering");
  }
  throw new Refusal({ error: `the server failed with status ${response.status}`, kind: "server" });
}

/**
 * Repeat `request` until the network lets it through, with a notice unless `quietly`.
 * @template T
 * @param {() => Promise<T>} request
 */
async function patiently(request, { quietly = false } = {}) {
  for (let attempt = 0; ; attempt++) {
    try {
      const reply = await request();
      if (attempt && !quietly) dismiss("offline");
      return reply;
    } catch (error) {
      if (!(error instanceof AwayError)) {
        if (attempt && !quietly) dismiss("offline");
        throw error;
      }
      if (!quietly)
        notify("offline", `Waiting for the connection: ${error.message}. Nothing is lost.`);
      await new Promise((resume) => setTimeout(resume, RETRY_MS[attempt] ?? RETRY_MS.at(-1)));
    }
  }
}

/** @returns {Promise<Setup>} */
async function setup() {
  const { served, ...offered } = await table.ask("setup");
  // With its server stopped, the page goes on as the static site does.
  if (served) launch = await askServer("setup", null, RETRY_MS.at(-1)).catch(() => ({}));
  const { rivals, preferred, preferred_rules, build } = { ...offered, ...launch };
  return { ...offered, rivals, preferred, preferred_rules, is_stale: build !== offered.build };
}

/**
 * The table's reply. Whenever a rival that runs on the server is to move, it is asked there.
 * @param {string} path @param {object} body
 */
async function play(path, body) {
  const { on_server = [] } = launch;
  for (const moves = []; ; ) {
    try {
      return await table.ask(path, { ...body, on_server, rival_moves: moves });
    } catch (error) {
      const { record } = /** @type {{record?: RecordJson}} */ (error);
      if (!record || !on_server.includes(record.players[1])) throw error;
      moves.push((await askServer("rival-move", { record })).move);
    }
  }
}

function nextDeal(number = 0) {
  const { deals = [] } = launch;
  return deals[number % deals.length] ?? crypto.getRandomValues(new Uint32Array(1))[0];
}

/** @type {typeof table.consult} */
export const consult = (path, body) => (SUMS.includes(path) ? table : coach).consult(path, body);

/**
 * Ask the table's thread. Failures of the network are waited out.
 * @type {{
 *   (path: "setup"): Promise<Setup>,
 *   (path: "new" | "resume" | "move" | "next-round" | "undo" | "replay-deal", body: object): Promise<Reply>,
 *   (path: string, body: object): Promise<any>,
 * }}
 */
export const ask = (/** @type {string} */ path, /** @type {Record<string, any>} */ body = {}) => {
  if (path === "setup") return patiently(setup);
  const request = path === "new" ? { ...body, deal: body.deal ?? nextDeal(body.number) } : body;
  return patiently(() => play(path, request));
};

/**
 * An SVG file's root element. The browser parses it, as the security policy forbids scripts to.
 * @param {string} path
 */
export function fetchSvg(path, { quietly = false } = {}) {
  /** @type {(resolve: (root: Element) => void, reject: (error: Error) => void) => void} */
  const load = (resolve, reject) => {
    const request = new XMLHttpRequest();
    request.onloadend = () => {
      const root = request.status === 200 && request.responseXML?.documentElement;
      if (root) resolve(root);
      else reject(new AwayError(`${path} did not arrive`));
    };
    request.open("GET", path);
    // Some hosts give SVG files another type.
    request.overrideMimeType("image/svg+xml");
    request.send();
  };
  return patiently(() => new Promise(load), { quietly });
}

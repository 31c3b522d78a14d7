// The way to the engine, which runs in workers. It keeps no state, so any request can be repeated.

import { Refusal } from "../engine/refusal.js";
import { dismiss, notify } from "../ui/notices.js";
import { AwayError, Engine } from "./threads.js";

export { Refusal };

const TIMEOUT_MS = 60_000;
const RETRY_MS = [250, 500, 1000, 2000];
const GATEWAY_ERRORS = [502, 503, 504];
const COACHING = ["hint", "beliefs", "prices"];
/** What the page calls a rival that only the server of `gin-rummy play` can run. */
const CUSTOM = "custom";

// The coach has a thread of its own, so that no move waits for a hint.
const [table, coach] = [new Engine(), new Engine()];

/** What `gin-rummy play` was started with. A static site has none of it. */
let launch = {};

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

/** What `request` gives, however long the network stays away. */
async function patiently(request) {
  for (let attempt = 0; ; attempt++) {
    try {
      const reply = await request();
      if (attempt) dismiss("offline");
      return reply;
    } catch (error) {
      if (!(error instanceof AwayError)) {
        if (attempt) dismiss("offline");
        throw error;
      }
      notify("offline", `Waiting for the connection: ${error.message}. Nothing is lost.`);
      await new Promise((resume) => setTimeout(resume, RETRY_MS[attempt] ?? RETRY_MS.at(-1)));
    }
  }
}

async function setup() {
  const { served, ...offered } = await table.ask("setup");
  // With its server stopped, the page goes on as the static site does.
  if (served) launch = await askServer("setup", null, RETRY_MS.at(-1)).catch(() => ({}));
  const { rivals = offered.rivals, preferred = null, preferred_rules = null } = launch;
  return { ...offered, rivals, preferred, preferred_rules };
}

/** The table's reply. Whenever the custom rival is to move, the server is asked for its move. */
async function play(path, body) {
  const custom = launch.preferred === CUSTOM ? CUSTOM : undefined;
  for (const moves = []; ; ) {
    try {
      return await table.ask(path, { ...body, custom, rival_moves: moves });
    } catch (error) {
      const { record } = error;
      if (!custom || record?.players[1] !== custom) throw error;
      moves.push((await askServer("rival-move", { record })).move);
    }
  }
}

function nextDeal(number = 0) {
  const { deals = [] } = launch;
  return deals[number % deals.length] ?? crypto.getRandomValues(new Uint32Array(1))[0];
}

export function ask(path, body) {
  if (COACHING.includes(path)) return coach.consult(path, body);
  if (path === "setup") return patiently(setup);
  const request = path === "new" ? { ...body, deal: body.deal ?? nextDeal(body.number) } : body;
  return patiently(() => play(path, request));
}

/** An SVG file's root element. Unlike `fetch`, this parses it with no markup passing through us. */
export function fetchSvg(path) {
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
  return patiently(() => new Promise(load));
}

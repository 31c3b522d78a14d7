// The engine, off the page's thread. api.js runs one of these for the table and one for the coach.

import { routes as coach } from "./coach.js";
import { routes as table } from "./match.js";
import { AwayError, start } from "./module.js";
import { Refusal } from "./refusal.js";

const routes = { ...table, ...coach };

let started = null;
/** For each request in hand, by id: `rank`, where the lowest goes first. */
const jobs = new Map();

/** Let waiting messages in. A timer would be held back, by a second in a hidden tab. */
function breathe() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resume) => {
    port1.onmessage = () => resume(port1.close());
    port2.postMessage(null);
  });
}

/** A long task calls this between its steps. It gives way to more urgent ones, or is cancelled. */
async function progress(id, share) {
  postMessage({ id, progress: share });
  await breathe();
  const isAhead = ({ rank }) => rank < jobs.get(id)?.rank;
  for (let ahead; (ahead = [...jobs.values()].find(isAhead)); ) await ahead.done;
  if (!jobs.has(id)) throw new Refusal({ error: "it was cancelled", kind: "request" });
}

async function run({ id, path, body }) {
  try {
    await (started ??= start().catch((error) => ((started = null), Promise.reject(error))));
    postMessage({ id, reply: await routes[path](body, (share) => progress(id, share)) });
  } catch (error) {
    const { message, kind, record } = error;
    if (error instanceof Refusal) postMessage({ id, refusal: { error: message, kind }, record });
    else postMessage({ id, fault: message, away: error instanceof AwayError });
  } finally {
    jobs.delete(id);
  }
}

onmessage = ({ data: request }) => {
  if (request.cancel) jobs.delete(request.id);
  else jobs.set(request.id, { rank: request.rank, done: run(request) });
};

// The engine, off the page's thread. It answers each request from `Engine` in workers/threads.js.

import { AwayError, start } from "./module.js";
import { Refusal } from "./refusal.js";
import { routes } from "./routes.js";

/** @type {Promise<void> | null} */
let starting = null;

/** After a start that failed, the next request tries again. */
function started() {
  starting ??= start().catch((error) => {
    starting = null;
    throw error;
  });
  return starting;
}

addEventListener("message", async ({ data: { id, path, body } }) => {
  try {
    await started();
    const reply = await routes[path](body, (progress) => postMessage({ id, progress }));
    postMessage({ id, reply });
  } catch (error) {
    if (error instanceof Refusal) {
      const { message, kind, record } = error;
      postMessage({ id, refusal: { error: message, kind }, record });
    } else {
      const fault = error instanceof Error ? error.message : String(error);
      postMessage({ id, fault, away: error instanceof AwayError });
    }
  }
});

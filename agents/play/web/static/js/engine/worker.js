// The engine, off the page's thread. It answers each request from `Engine` in ../workers.js.

import { routes as coach } from "./coach.js";
import { routes as table } from "./match.js";
import { AwayError, start } from "./module.js";
import { Refusal } from "./refusal.js";

const routes = { ...table, ...coach };

let started = null;

onmessage = async ({ data: { id, path, body } }) => {
  try {
    await (started ??= start().catch((error) => ((started = null), Promise.reject(error))));
    const reply = await routes[path](body, (progress) => postMessage({ id, progress }));
    postMessage({ id, reply });
  } catch (error) {
    const { message, kind, record } = error;
    if (error instanceof Refusal) postMessage({ id, refusal: { error: message, kind }, record });
    else postMessage({ id, fault: message, away: error instanceof AwayError });
  }
};

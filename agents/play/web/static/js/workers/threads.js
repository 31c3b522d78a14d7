// The engine's threads: one for the table, one for hints, and a few for reviews.

import { Refusal } from "../engine/refusal.js";
import { scriptUrl } from "./script-urls.js";

/** Something did not arrive, and may if it is asked for again. */
export class AwayError extends Error {}

/** One worker, started when it is first needed and again if it has failed. */
export class Engine {
  #worker = null;
  #waiting = new Map();
  #requests = 0;

  #start() {
    const worker = new Worker(scriptUrl("engine"), { type: "module" });
    worker.onmessage = ({ data }) => this.#waiting.get(data.id)?.(data);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      this.#worker = null;
      // A script that did not arrive gives an event with no message.
      const failure = { fault: event.message ?? "the engine did not arrive", away: !event.message };
      for (const answer of this.#waiting.values()) answer(failure);
    };
    return worker;
  }

  ask(path, body = {}, onProgress = null) {
    const id = this.#requests++;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ progress, reply, refusal, record, fault, away }) => {
        if (progress !== undefined) return onProgress?.(progress);
        this.#waiting.delete(id);
        if (reply) return resolve(reply);
        if (away) return reject(new AwayError(fault));
        const failure = { error: `the engine failed (${fault})`, kind: "server" };
        reject(Object.assign(new Refusal(refusal ?? failure), { record }));
      });
      (this.#worker ??= this.#start()).postMessage({ id, path, body });
    });
  }

  /** For the coach, who refuses and does not wait if the network is away. */
  consult(...request) {
    return this.ask(...request).catch((error) => {
      if (!(error instanceof AwayError)) throw error;
      throw new Refusal({ error: `${error.message}; check the connection`, kind: "server" });
    });
  }
}

// The engine's threads: one for the table, one for hints, and a few for reviews.

import { Refusal } from "../engine/refusal.js";
import { scriptUrl } from "./script-urls.js";

/** @import { CoachRoutes, RecordJson } from "../engine/types.js" */

/**
 * @typedef {object} Message What a worker says about a request.
 * @property {number} [progress]
 * @property {unknown} [reply]
 * @property {ConstructorParameters<typeof Refusal>[0]} [refusal]
 * @property {RecordJson} [record] With a refusal, where a server is to move.
 * @property {string} [fault]
 * @property {boolean} [away]
 */

/** Something did not arrive, and may if it is asked for again. */
export class AwayError extends Error {}

/** One worker, started when it is first needed and again if it has failed. */
export class Engine {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, (message: Message) => void>} */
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

  /**
   * @param {string} path @param {object} body @param {(share: number) => void} [onProgress]
   * @returns {Promise<any>}
   */
  ask(path, body = {}, onProgress) {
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
      this.#worker ??= this.#start();
      this.#worker.postMessage({ id, path, body });
    });
  }

  /**
   * Ask the coach. If the network is away, this is refused at once and not waited out.
   * @template {keyof CoachRoutes} Path
   * @param {Path} path
   * @param {Parameters<CoachRoutes[Path]>[0]} body
   * @param {(share: number) => void} [onProgress]
   * @returns {Promise<ReturnType<CoachRoutes[Path]>>}
   */
  consult(path, body, onProgress) {
    return this.ask(path, body, onProgress).catch((error) => {
      if (!(error instanceof AwayError)) throw error;
      throw new Refusal({ error: `${error.message}; check the connection`, kind: "server" });
    });
  }
}

// The coach has a thread of its own, so that no move waits for a hint.
export const [table, coach] = [new Engine(), new Engine()];

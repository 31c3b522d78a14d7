// The built-in rivals. Each is given only its own view.

import { call, data, model, once, zeros } from "./module.js";

/** @import { Searcher, View } from "./data.js" */

const buffers = once(() => ({ stream: zeros("uint64", 1), actions: zeros("int64", 1) }));

/**
 * The same view always gives the same move, so a reload cannot fish for a kinder one.
 * @param {View} view
 */
export function streamFor(view) {
  const { stream } = buffers();
  stream[0] = view.dealt * 1024n + BigInt(view.table.moves);
  return stream;
}

/**
 * The searcher, set to expect this player's style. A name that it does not know is a person.
 * @param {Searcher} searcher @param {string} player
 */
export function expecting(searcher, player) {
  const name = player.trim().toLowerCase();
  searcher.rival[0] = BigInt(data.styles[Object.hasOwn(data.styles, name) ? name : "you"]);
  return searcher;
}

/**
 * A function from a batch of one view to an action, or null if there is no such rival.
 * @param {string} spec
 * @returns {Promise<((views: View[]) => number) | null>}
 */
export async function loadRival(spec) {
  const name = spec.trim().toLowerCase();
  if (Object.hasOwn(data.bots, name)) {
    return (views) => {
      call[data.bots[name]](views, streamFor(views[0]), buffers().actions);
      return Number(buffers().actions[0]);
    };
  }
  if (name === "grandmaster") {
    const searcher = await model("searcher");
    return ([view]) =>
      Number(call.grandmaster_move(expecting(searcher, "you"), view, streamFor(view)));
  }
  if (!data.rivals.includes(name)) return null;
  const network = name === "champion" ? (await model("searcher")).policy : await model(name);
  return ([view]) => Number(call.best_move(network, view));
}

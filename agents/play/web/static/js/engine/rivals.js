// The rivals that run in the page. Each is given only its own view.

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
 * A player's entry in one of the data's tables, whose keys are names in lower case.
 * @template T
 * @param {Record<string, T>} table @param {string} player
 */
function entryFor(table, player) {
  const name = player.trim().toLowerCase();
  return Object.hasOwn(table, name) ? table[name] : null;
}

/**
 * The searcher, set to expect this player's style. A name that it does not know is a person.
 * @param {Searcher} searcher @param {string} player
 */
export function expecting(searcher, player) {
  searcher.rival[0] = BigInt(entryFor(data.styles, player) ?? data.styles.you);
  return searcher;
}

/**
 * A searcher from the names of its policy, hand model and value network. All searchers on a thread
 * share one work space, so call `expecting` just before each use.
 * @param {string[]} networks
 * @returns {Promise<Searcher>}
 */
export async function loadSearcher(networks) {
  const loading = Promise.all(networks.map((name) => model(name)));
  const [room, [policy, hands, value]] = await Promise.all([model("search-room"), loading]);
  return { ...room, policy, hands, value };
}

/**
 * The names of a player's networks, with its policy first. A bot or a stranger has none.
 * @param {string} player
 */
export const networksOf = (player) => entryFor(data.networks, player) ?? [];

/**
 * A function from a batch of one view to an action, or null if there is no such rival.
 * @param {string} player
 * @returns {Promise<((views: View[]) => number) | null>}
 */
export async function loadRival(player) {
  const [bot, networks] = [entryFor(data.bots, player), networksOf(player)];
  if (bot) {
    return (views) => {
      call[bot](views, streamFor(views[0]), buffers().actions);
      return Number(buffers().actions[0]);
    };
  }
  if (networks.length > 1) {
    const searcher = await loadSearcher(networks);
    return ([view]) =>
      Number(call.grandmaster_move(expecting(searcher, "you"), view, streamFor(view)));
  }
  if (!networks.length) return null;
  const policy = await model(networks[0]);
  return ([view]) => Number(call.best_move(policy, view));
}

// Merging two sets of the player's data, from two tabs or from a file, so that nothing is lost.

import { holds, seat, settle, shelve } from "./copies.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Graded, Result, Saved } from "./saved.js" */
/** @typedef {{id: string, record: RecordJson} | null | undefined} Position */

const GRADED_KEPT = 1500;
const LISTS = /** @type {const} */ (["results", "past", "graded", "puzzles", "deleted"]);

/** @param {unknown} a @param {unknown} b */
export const sameJson = (a, b) => JSON.stringify(a) === JSON.stringify(b);
/** @param {Position} a @param {Position} b */
export const samePosition = (a, b) => a?.id === b?.id && sameJson(a?.record, b?.record);

/**
 * Each id once. `choose` gets the item kept so far and another with its id.
 * @template {{id: string}} T
 * @param {T[]} items @param {(first: T, other: T) => T} choose
 */
function byId(items, choose = (first) => first) {
  /** @type {Map<string, T>} */
  const found = new Map();
  for (const item of items) {
    const first = found.get(item.id);
    found.set(item.id, first ? choose(first, item) : item);
  }
  return found;
}

/** The list `first`, with its gaps filled from `other`. @param {(number | null)[]} first @param {(number | null)[]} other */
const filledIn = (first, other) =>
  Array.from(
    { length: Math.max(first.length, other.length) },
    (_, n) => first[n] ?? other[n] ?? null,
  );

/** @param {Result} first @param {Result} other A match counts as it first ended. */
export function firstToEnd(first, other) {
  if (first.ended !== other.ended) return other.ended < first.ended ? other : first;
  const [luck, costs] = [filledIn(first.luck, other.luck), filledIn(first.costs, other.costs)];
  return { ...first, luck, costs };
}

/**
 * Each match's result once, oldest first, with the luck of its reviewed rounds.
 * @param {Result[]} copies @param {Graded[]} graded
 */
export function mergeResults(copies, graded) {
  const results = byId(copies, firstToEnd);
  for (const { id, match, luck } of graded) {
    const [result, round] = [results.get(match), Number(id.slice(id.lastIndexOf(" ")))];
    if (result && round < result.rounds && typeof result.luck[round] !== "number") {
      result.luck = filledIn(result.luck, [...Array(round).fill(null), luck]);
    }
  }
  return [...results.values()].sort((a, b) => a.ended - b.ended);
}

/** @param {Saved} data Its lists are put in order, with nothing in them twice. */
export function tidy(data) {
  data.deleted = [...byId(data.deleted).values()];
  settle(data);
  const graded = [...byId(data.graded).values()];
  data.results = mergeResults(data.results, graded);
  data.graded = graded.sort((a, b) => a.time - b.time).slice(-GRADED_KEPT);
  data.puzzles = [...byId(data.puzzles, (a, b) => (b.tried > a.tried ? b : a)).values()];
}

/** @param {Saved} data @param {Saved} other @param {(item: object) => boolean} isWanted */
function addLists(data, other, isWanted = () => true) {
  for (const name of LISTS) {
    Object.assign(data, { [name]: [...data[name], ...other[name].filter(isWanted)] });
  }
}

/**
 * Add what a file holds. Its match goes on the table only if `isSeated`.
 * @param {Saved} data @param {Saved} file @param {boolean} isSeated
 */
export function addFile(data, file, isSeated) {
  addLists(data, structuredClone(file));
  if (file.match) (isSeated ? seat : shelve)(data, file.match);
  tidy(data);
}

/**
 * A three-way merge. This tab changed `base` into `ours` but could not save it, and meanwhile
 * another tab changed `base` into `theirs`.
 * @param {Saved} base @param {Saved} ours @param {Saved} theirs
 */
export function reconcile(base, ours, theirs) {
  for (const [name, value] of Object.entries(ours.settings)) {
    if (sameJson(value, Reflect.get(base.settings, name))) continue;
    Object.assign(theirs.settings, { [name]: value });
  }
  // What they have deleted, perhaps to make room, stays deleted.
  const old = new Set(LISTS.flatMap((name) => base[name].map((item) => JSON.stringify(item))));
  addLists(theirs, ours, (item) => !old.has(JSON.stringify(item)));
  if (ours.match && !sameJson(ours.match, base.match)) {
    const { match } = theirs;
    if (match?.id === ours.match.id && samePosition(match, base.match)) {
      // Only we have moved, so even an undo stands.
      theirs.match = { ...ours.match, assisted: ours.match.assisted || match.assisted };
    } else if (samePosition(ours.match, base.match) || (match && holds(match, ours.match))) {
      shelve(theirs, ours.match);
    } else seat(theirs, ours.match);
  }
  tidy(theirs);
  return theirs;
}

// Which copy of a match stands. Tabs, files, links and Past matches can each bring another.
//
// THE RULE: a copy is dropped only for one that holds every move of it. Otherwise both are kept,
// one on the table and the rest in Past matches. Moves are lost only at the player's own word
// (Undo, Replay deal, Delete), or with the oldest finished match, once MATCHES_KEPT are kept.

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Saved, SavedMatch } from "./saved.js" */

/** So many records take about a quarter of what a browser lets a site store. */
export const MATCHES_KEPT = 300;

/** @type {WeakMap<RecordJson, {deck: string, terms: string, play: string}>} */
const outlines = new WeakMap();

/**
 * A record as text, in which playing on only adds to `play`. It may not have been checked yet.
 * @param {RecordJson} record
 */
function outline(record) {
  let found = outlines.get(record);
  if (!found) {
    const { rounds, ...terms } = record;
    const events = [rounds].flat().flatMap((each) => [each?.first, each?.deck, each?.moves].flat());
    const play = events.map((event) => `${JSON.stringify(event)},`).join("");
    found = { deck: JSON.stringify(events[1]), terms: JSON.stringify(terms), play };
    outlines.set(record, found);
  }
  return found;
}

/** @param {RecordJson} a @param {RecordJson} b The first deck fixes every later one. */
export const sameDeal = (a, b) => outline(a).deck === outline(b).deck;

/** @param {RecordJson} later @param {RecordJson} earlier */
const showsAllOf = (later, earlier) => outline(later).play.startsWith(outline(earlier).play);

/**
 * Whether `later` is the record `earlier`, as it was or played on.
 * @param {RecordJson} later @param {RecordJson} earlier
 */
export const continues = (later, earlier) =>
  outline(later).terms === outline(earlier).terms && showsAllOf(later, earlier);

/** @param {Pick<Saved, "match" | "past">} data */
export const everyMatch = ({ match, past }) => (match ? [match, ...past] : past);
/** @param {SavedMatch} match */
export const isCounted = ({ practice, friend }) => !practice && !friend;
/** @param {SavedMatch} match */
export const isOver = ({ standing }) => Boolean(standing?.over);
/** @param {SavedMatch} match */
export const isBegun = ({ standing }) => standing?.begun !== false;

/**
 * Whether `copy` is the same match as `other`, with every move of it. A bare record has no id of
 * its own, so it is the same as any match with its moves.
 * @param {SavedMatch} copy @param {SavedMatch} other
 */
export const holds = (copy, other) =>
  (copy.id === other.id || other.practice) && continues(copy.record, other.record);

/**
 * If `copy` holds `other`, let it stand for both.
 * @param {SavedMatch} copy @param {SavedMatch} other
 */
function absorbs(copy, other) {
  const isSecondTry = isOver(copy) && !isOver(other) && other.played > copy.played;
  if (!holds(copy, other) || isSecondTry) return false;
  if (copy.id === other.id && !isOver(copy)) copy.assisted ||= other.assisted;
  copy.challenge ??= other.challenge;
  return true;
}

/**
 * Whether playing `other`, on the same deal, has shown cards that `copy` has not.
 * @param {SavedMatch} other @param {SavedMatch} copy
 */
const givesAway = (other, copy) =>
  (isBegun(other) || other.swapped !== copy.swapped) && !showsAllOf(copy.record, other.record);

/**
 * Apply the rule, and count it as help to have seen more of a deal elsewhere.
 * @param {Saved} data
 */
export function settle(data) {
  const { match, past } = data;
  /** @type {Map<string, SavedMatch[]>} */
  const byDeal = new Map();
  for (const copy of past) {
    // A finished match is kept here too, in case its end is taken back on the table.
    if (match && !isOver(copy) && absorbs(match, copy)) continue;
    const { deck } = outline(copy.record);
    const others = byDeal.get(deck) ?? [];
    if (others.some((other) => absorbs(other, copy))) continue;
    byDeal.set(deck, [...others.filter((other) => !absorbs(copy, other)), copy]);
  }
  const kept = [...byDeal.values()].flat().sort((a, b) => a.played - b.played);
  const tooOld = new Set(kept.filter(isOver).slice(0, -MATCHES_KEPT));
  data.past = kept.filter((copy) => !tooOld.has(copy));

  for (const copy of everyMatch(data).filter((each) => !isOver(each))) {
    const others = [...(byDeal.get(outline(copy.record).deck) ?? [])];
    if (match && sameDeal(match.record, copy.record)) others.push(match);
    copy.assisted ||= others.some((other) => givesAway(other, copy));
  }
}

/**
 * Whether `data` was saved with no knowledge of the latest moves of `match`. Tabs in separate
 * processes hear of each other's saves a moment late. An undo would have a later time.
 * @param {Saved} data @param {SavedMatch | null} match
 */
export const hasMissed = (data, match) =>
  match !== null &&
  data.match?.id === match.id &&
  data.match.played < match.played &&
  !everyMatch(data).some((copy) => holds(copy, match)) &&
  holds(match, data.match);

/** @param {Saved} data @param {SavedMatch} match It joins Past matches, unless it has no move. */
export function shelve(data, match) {
  if (isBegun(match)) data.past.push(structuredClone(match));
}

/** @param {Saved} data @param {SavedMatch} match It takes the place of the one on the table. */
export function seat(data, match) {
  if (data.match) shelve(data, data.match);
  data.match = structuredClone(match);
}

/**
 * Seat a match as it stands now. `seen` is from a list, which another tab may have outdated.
 * @param {Saved} data @param {SavedMatch} seen
 */
export function takeUp(data, seen) {
  const copies = everyMatch(data).filter(({ id }) => id === seen.id);
  const holders = copies.filter((copy) => holds(copy, seen));
  seat(data, holders.find((copy) => holds(seen, copy)) ?? holders[0] ?? copies[0] ?? seen);
}

/**
 * Delete the copy that the player was shown, unless it has been played on since.
 * @param {Saved} data @param {SavedMatch} seen
 */
export function remove(data, seen) {
  /** @param {SavedMatch} copy */
  const isIt = (copy) => copy.id === seen.id && holds(seen, copy) && holds(copy, seen);
  data.past = data.past.filter((copy) => !isIt(copy));
  if (data.match && isIt(data.match)) data.match = null;
}

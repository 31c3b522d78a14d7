// Which copy of a match stands. Tabs, files, links and Past matches can each bring another.
//
// THE RULE: a copy is dropped only for one that holds every move of it. Otherwise both are kept,
// one on the table and the rest in Past matches. Moves are lost only at the player's own word:
// Undo, Replay deal or Delete.

import { digest } from "./saved.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Challenge, Deleted, Saved, SavedMatch } from "./saved.js" */

/** @type {WeakMap<RecordJson, {terms: string, play: string}>} */
const outlines = new WeakMap();

/**
 * A record as two texts: `terms` has its rules and players, and `play` its decks and moves, so that
 * playing on only appends to `play`. The record may be malformed, if the engine has yet to check it.
 * @param {RecordJson} record
 */
function outline(record) {
  let found = outlines.get(record);
  if (!found) {
    const { rounds, ...terms } = record;
    const events = [rounds].flat().flatMap((each) => [each?.first, each?.deck, each?.moves].flat());
    found = { terms: JSON.stringify(terms), play: `${JSON.stringify(events).slice(1, -1)},` };
    outlines.set(record, found);
  }
  return found;
}

/** The first deck, as text. It fixes every later one. @param {RecordJson} record */
export const deckOf = ({ rounds }) => JSON.stringify(rounds?.[0]?.deck ?? null);

/** @param {RecordJson} a @param {RecordJson} b */
export const sameDeal = (a, b) => deckOf(a) === deckOf(b);

/** @param {RecordJson} later @param {RecordJson} earlier */
const showsAllOf = (later, earlier) => outline(later).play.startsWith(outline(earlier).play);

/**
 * Whether `later` is the record `earlier`, as it was or played on.
 * @param {RecordJson} later @param {RecordJson} earlier
 */
export const continues = (later, earlier) =>
  outline(later).terms === outline(earlier).terms && showsAllOf(later, earlier);

/**
 * @template T
 * @param {T[]} items @param {(item: T) => string} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @param {Pick<Saved, "match" | "past">} data */
export const everyMatch = ({ match, past }) => (match ? [match, ...past] : past);
/** Whether it counts in the statistics. @param {SavedMatch} match */
export const isCounted = ({ practice, friend }) => !practice && !friend;
/** @param {SavedMatch} match */
export const isOver = ({ standing }) => Boolean(standing?.over);
/** @param {SavedMatch} match */
export const isBegun = ({ standing }) => standing?.begun !== false;

/**
 * Whether `copy` is the same match as `other`, with every move of it. A bare record (an imported
 * `gin-record` file) has no id of its own, so it is the same as any match with its moves.
 * @param {SavedMatch} copy @param {SavedMatch} other
 */
export const holds = (copy, other) =>
  (copy.id === other.id || other.practice) && continues(copy.record, other.record);

/**
 * Whether `other` adds nothing to `copy`. A match whose end was taken back is a second try, and is
 * kept beside the finished one.
 * @param {SavedMatch} copy @param {SavedMatch} other
 */
export const covers = (copy, other) =>
  holds(copy, other) && !(isOver(copy) && !isOver(other) && other.played > copy.played);

/** The friends' results on this match's deal, as they arrived. @param {SavedMatch} match */
export const challengesOf = ({ challenge, laterChallenges }) =>
  challenge ? [challenge, ...laterChallenges] : laterChallenges;

/** @param {Challenge} result @returns {string} All of it but the error rate. */
export const outcomeOf = ({ winner, scores, rounds, assisted }) =>
  `${[winner, scores, rounds, assisted]}`;

/**
 * Keep a friend's result beside any others. A link is first offered without its error rate, so the
 * same result may arrive both with one and without.
 * @param {SavedMatch} match @param {Challenge} result
 */
export function addChallenge(match, result) {
  const known = challengesOf(match);
  const twin = known.find(
    (each) =>
      outcomeOf(each) === outcomeOf(result) &&
      (!each.skill || !result.skill || each.skill.rate === result.skill.rate),
  );
  if (twin) twin.skill ??= result.skill;
  else [match.challenge, ...match.laterChallenges] = [...known, structuredClone(result)];
}

/**
 * If `copy` covers `other`, let it stand for both.
 * @param {SavedMatch} copy @param {SavedMatch} other
 */
function absorbs(copy, other) {
  if (!covers(copy, other)) return false;
  if (copy.id === other.id && !isOver(copy)) copy.assisted ||= other.assisted;
  for (const result of challengesOf(other)) addChallenge(copy, result);
  return true;
}

/** These copies, less any that another of them absorbs. @param {SavedMatch[]} copies */
export function distinct(copies) {
  /** @type {SavedMatch[]} */
  let kept = [];
  for (const copy of copies) {
    if (kept.some((other) => absorbs(other, copy))) continue;
    kept = [...kept.filter((other) => !absorbs(copy, other)), copy];
  }
  return kept;
}

/**
 * Like `distinct`, but quick for many matches: only a bare record is compared with other ids.
 * @param {SavedMatch[]} copies All are on one deal.
 */
function distinctOnDeal(copies) {
  const [bare, own] = [true, false].map((flag) => copies.filter((each) => each.practice === flag));
  const kept = [...groupBy(own, ({ id }) => id).values()].flatMap(distinct);
  return [...kept, ...distinct(bare).filter((copy) => !kept.some((each) => absorbs(each, copy)))];
}

/**
 * Count it as help if playing any of `others` has shown cards that unfinished `copy` has not.
 * @param {SavedMatch} copy @param {SavedMatch[]} others They are on the same deal.
 */
export function countAsHelp(copy, others) {
  /** @param {SavedMatch} other */
  const givesAway = (other) =>
    (isBegun(other) || other.swapped !== copy.swapped) && !showsAllOf(copy.record, other.record);
  copy.assisted ||= !isOver(copy) && others.some(givesAway);
}

/**
 * The longest of these matches, and one that parts from it. Whoever has seen those has seen all of
 * them or has had help, so a match need be compared with two and not with thousands.
 * @param {SavedMatch[]} copies All are on one deal.
 */
function furthest(copies) {
  const begun = copies.filter(isBegun);
  if (begun.length < 2) return begun;
  const longest = begun.reduce((a, b) =>
    outline(b.record).play.length > outline(a.record).play.length ? b : a,
  );
  return [longest, begun.find(({ record }) => !showsAllOf(longest.record, record)) ?? longest];
}

/**
 * Apply the rule, and count it as help to have seen more of a deal in another or a deleted match.
 * @param {Saved} data
 */
export function settle(data) {
  const { match } = data;
  // A finished match is kept in `past` too, in case its end is taken back on the table.
  const past = data.past.filter((copy) => !match || isOver(copy) || !absorbs(match, copy));
  const byDeal = groupBy(past, ({ record }) => deckOf(record));
  for (const [deck, copies] of byDeal) byDeal.set(deck, distinctOnDeal(copies));
  data.past = [...byDeal.values()].flat().sort((a, b) => a.played - b.played);

  const deleted = groupBy(data.deleted, ({ deck }) => deck);
  const unaided = everyMatch(data).filter((each) => !isOver(each) && !each.assisted);
  for (const [deck, copies] of groupBy(unaided, ({ record }) => deckOf(record))) {
    const others = furthest(byDeal.get(deck) ?? []);
    if (match && deckOf(match.record) === deck) others.push(match);
    const gone = deleted.get(digest(deck)) ?? [];
    for (const copy of copies) {
      countAsHelp(copy, others);
      copy.assisted ||= gone.some(
        ({ id, length }) => digest(outline(copy.record).play.slice(0, length)) !== id,
      );
    }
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
 * Seat a match as it stands now.
 * @param {Saved} data
 * @param {SavedMatch} seen It is from a list, which another tab may have outdated.
 * @param {SavedMatch[]} archived The archive's matches on the same deal.
 */
export function takeUp(data, seen, archived = []) {
  data.past.push(...structuredClone(archived.filter(({ id }) => id === seen.id)));
  settle(data);
  const copies = everyMatch(data).filter(({ id }) => id === seen.id);
  const holders = copies.filter((copy) => holds(copy, seen));
  seat(data, holders.find((copy) => holds(seen, copy)) ?? holders[0] ?? copies[0] ?? seen);
  countAsHelp(/** @type {SavedMatch} */ (data.match), archived);
}

/** @param {SavedMatch} match @returns {Deleted} */
function noteOfDeletion({ record, deal }) {
  const { play } = outline(record);
  return { id: digest(play), length: play.length, deck: digest(deckOf(record)), deal };
}

/**
 * Delete the copy that the player was shown, unless it has been played on since.
 * @param {Saved} data @param {SavedMatch} seen
 */
export function remove(data, seen) {
  const { match } = data;
  data.past = data.past.filter((copy) => !covers(seen, copy));
  if (match?.id === seen.id && holds(seen, match) && holds(match, seen)) data.match = null;
  const isStillShown = everyMatch(data).some((copy) => holds(copy, seen));
  if (isBegun(seen) && !isStillShown) data.deleted.push(noteOfDeletion(seen));
}

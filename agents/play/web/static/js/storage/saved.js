// The `gin-browser/4` format: what the browser stores, exports and imports. Earlier ones migrate.

import {
  isCount,
  isFlag,
  isName,
  isObject,
  isRuleTable,
  isTime,
  listOf,
  oneOf,
  orNull,
  pairOf,
  shaped,
  tableOf,
} from "./shapes.js";

/** @import { Card, Move, RecordJson, RoundEnd, Rules, Seat, Tally } from "../engine/types.js" */
/** @import { Test } from "./shapes.js" */

/** @type {<T>(initial: T, isValid?: Test) => {initial: T, isValid: Test}} */
const setting = (initial, isValid = isFlag) => ({ initial, isValid });
const optionalName = setting(/** @type {string | null} */ (null), orNull(isName));

/** The player's settings. One that is missing from saved data gets its default. */
const SETTINGS = {
  rival: setting("beginner", isName),
  /** The `--rival` of the command line, once the player has chosen another in its place. */
  declinedRival: optionalName,
  rules: setting("standard", isName),
  house: setting(/** @type {Record<string, Rules[string]>} */ ({}), isRuleTable),
  /** The digest of the command line's rules, once the player has chosen others. */
  declinedRules: optionalName,
  friends: setting(["Player 1", "Player 2"], pairOf(isName)),
  speed: setting("normal", oneOf("slow", "normal", "fast", "instant")),
  theme: setting("green", oneOf("green", "blue", "red")),
  sort: setting("melds", oneOf("melds", "rank", "suit")),
  fourColour: setting(false),
  shortcuts: setting(true),
  sound: setting(true),
  oneTap: setting(false),
  askToKnock: setting(true),
  realTable: setting(false),
};

/** @typedef {{[Name in keyof typeof SETTINGS]: (typeof SETTINGS)[Name]["initial"]}} Settings */

/**
 * Pairs are by seat, the player's first. Times are Unix milliseconds.
 *
 * @typedef {object} Score How a match stands, so that a list of matches needs no engine.
 * @property {number[]} scores
 * @property {RoundEnd[]} rounds
 * @property {boolean} over
 * @property {Seat | null} winner
 * @property {boolean} begun The player has made a move.
 *
 * @typedef {object} Challenge How somebody did on a deal.
 * @property {Seat | null} winner
 * @property {number[]} scores
 * @property {number} rounds
 * @property {boolean} assisted
 * @property {{rate: number, margin: number} | null} skill
 *
 * @typedef {object} SavedMatch One copy of a match. See copies.js.
 * @property {string} id
 * @property {RecordJson} record
 * @property {number | null} deal
 * @property {boolean} swapped The player holds the cards that the deal gives to the rival.
 * @property {number} played When it last changed.
 * @property {Score | null} standing Null until the engine has replayed the record.
 * @property {boolean} assisted The player has had help: a hint, an undo, or sight of later cards.
 * @property {boolean} practice It was imported as a `gin-record` file, so it is not counted.
 * @property {string[] | null} names The players that such a file names.
 * @property {Card[] | null} order The order that the hand has been dragged into.
 * @property {{order: Card[] | null} | null} friend The second player of pass-and-play.
 * @property {Challenge | null} challenge The result of the first friend who sent this deal.
 * @property {Challenge[]} laterChallenges The results of any friends who sent it afterwards.
 *
 * @typedef {object} Deleted What shows that a deleted match's cards have been seen.
 * @property {string} id The digest of the text of its decks and moves.
 * @property {number} length The length of that text, in characters.
 * @property {string} deck The digest of its first deck.
 * @property {number | null} deal
 *
 * @typedef {object} Result The outcome of a finished match that counts in the statistics.
 * @property {string} id
 * @property {number} ended
 * @property {string} rival
 * @property {string} rules
 * @property {Partial<Rules> | null} house
 * @property {boolean} assisted
 * @property {Seat | null} winner
 * @property {number[]} scores
 * @property {number} rounds
 * @property {number[]} gins
 * @property {number[]} undercuts
 * @property {(number | null)[]} luck Each round's `Graded.luck`, or null if it has no review.
 * @property {(number | null)[]} costs Each round's cost of mistakes, which only version 2 wrote.
 *
 * @typedef {object} Graded The coach's verdict on a round.
 * @property {string} id The match's id, a space, and the round from 0.
 * @property {string} match
 * @property {number} time
 * @property {boolean} assisted
 * @property {number} luck The player's less the rival's, in the chance of winning the match.
 * @property {Tally} tally
 *
 * @typedef {object} Puzzle
 * @property {string} id
 * @property {RecordJson} record
 * @property {Move} move
 * @property {Move} best
 * @property {number} cost
 * @property {string | null} leak
 * @property {number} solved
 * @property {number} due
 * @property {number} tried
 *
 * @typedef {object} Saved
 * @property {string} format
 * @property {Settings} settings
 * @property {SavedMatch | null} match The one on the table.
 * @property {SavedMatch[]} past
 * @property {Result[]} results
 * @property {Graded[]} graded
 * @property {Puzzle[]} puzzles
 * @property {Deleted[]} deleted
 */

const VERSION = 4;
const FORMAT = `gin-browser/${VERSION}`;

export class NewerFormatError extends Error {}

/** @param {unknown} value */
const isMove = (value) => typeof value === "string" && /^[a-z-]+( [2-9TJQKA][cdhs])?$/.test(value);
const isWinner = oneOf(0, 1, null);
const isOrder = orNull(listOf(isName));
const isPair = pairOf(isCount);
const isNumber = Number.isFinite;

export const isChallenge = shaped({
  winner: isWinner,
  scores: isPair,
  rounds: isCount,
  assisted: isFlag,
  skill: orNull(shaped({ rate: isNumber, margin: isNumber })),
});

// The engine checks a record, because only it knows the rules.
const isMatch = shaped({
  id: isName,
  record: isObject,
  deal: orNull(isCount),
  swapped: isFlag,
  played: isTime,
  standing: orNull(
    shaped({
      scores: isPair,
      rounds: listOf(shaped({ kind: isName, winner: isWinner, points: isCount })),
      over: isFlag,
      winner: isWinner,
      begun: isFlag,
    }),
  ),
  assisted: isFlag,
  practice: isFlag,
  names: orNull(pairOf(isName)),
  order: isOrder,
  friend: orNull(shaped({ order: isOrder })),
  challenge: orNull(isChallenge),
  laterChallenges: listOf(isChallenge),
});

const isResult = shaped({
  id: isName,
  ended: isTime,
  rival: isName,
  rules: isName,
  house: orNull(isRuleTable),
  assisted: isFlag,
  winner: isWinner,
  scores: isPair,
  rounds: isCount,
  gins: isPair,
  undercuts: isPair,
  luck: listOf(orNull(isNumber)),
  costs: listOf(orNull(isNumber)),
});

const isGraded = shaped({
  id: (id) => typeof id === "string" && /^.{1,100} \d{1,4}$/.test(id),
  match: isName,
  time: isTime,
  assisted: isFlag,
  luck: isNumber,
  tally: shaped({
    decisions: isCount,
    lost: isNumber,
    squares: isNumber,
    leaks: tableOf(shaped({ count: isCount, lost: isNumber })),
  }),
});

const isPuzzle = shaped({
  id: isName,
  record: isObject,
  move: isMove,
  best: isMove,
  cost: isNumber,
  leak: orNull(isName),
  solved: isCount,
  due: isTime,
  tried: isTime,
});

const isDeleted = shaped({ id: isName, length: isCount, deck: isName, deal: orNull(isCount) });

/** Each list, its name for the player, and the test of an item. */
const LISTS = /** @type {const} */ ([
  ["results", "statistics", isResult],
  ["past", "past matches", isMatch],
  ["graded", "reviews", isGraded],
  ["puzzles", "puzzles", isPuzzle],
  ["deleted", "notes of deleted matches", isDeleted],
]);

const MATCH_SINCE_2 = { deal: null, played: 0, standing: null };
const MATCH_SINCE_3 = { swapped: false, names: null, friend: null, challenge: null };
/** The days for which version 2 put off a puzzle that had been solved 0, 1 or 2 times. */
const DAYS_PUT_OFF = [0, 1, 4];
const DAY_MS = 86_400_000;

/** @param {unknown} list @param {(item: any) => object} missing The fields that an item lacks. */
const extended = (list, missing) =>
  Array.isArray(list) && list.map((item) => ({ ...missing(item ?? {}), ...item }));

/** @type {((data: any) => any)[]} Each turns one version's data into the next one's. */
const MIGRATIONS = [
  ({ settings, match, results }) => ({
    settings,
    match: match && { ...MATCH_SINCE_2, ...match },
    results: extended(results, () => ({ house: null, costs: [] })),
    past: [],
    puzzles: [],
  }),
  ({ settings, match, results, past, puzzles }) => ({
    settings: { rival: "easy", ...settings },
    match: match && { ...MATCH_SINCE_3, ...match },
    results: extended(results, () => ({ luck: [] })),
    past: extended(past, () => MATCH_SINCE_3),
    graded: [],
    puzzles: extended(puzzles, ({ due, solved }) => ({
      leak: null,
      tried: Math.max(0, due - (DAYS_PUT_OFF[solved] ?? 0) * DAY_MS),
    })),
  }),
  (data) => ({
    ...data,
    match: data.match && { laterChallenges: [], ...data.match },
    past: extended(data.past, () => ({ laterChallenges: [] })),
    deleted: [],
  }),
];

/** @returns {Saved} */
export function blank() {
  const defaults = Object.entries(SETTINGS).map(([name, { initial }]) => [name, initial]);
  const settings = structuredClone(Object.fromEntries(defaults));
  const lists = { results: [], past: [], graded: [], puzzles: [], deleted: [] };
  return { format: FORMAT, settings, match: null, ...lists };
}

export const newId = () =>
  [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");

/** @param {RecordJson} record @param {Partial<SavedMatch>} [details] @returns {SavedMatch} */
export const newMatch = (record, details) => ({
  id: newId(),
  record,
  assisted: false,
  practice: false,
  order: null,
  ...MATCH_SINCE_2,
  ...MATCH_SINCE_3,
  laterChallenges: [],
  ...details,
});

/**
 * A 32-bit hash in base 36. It catches accidents, and is no defence against a forger.
 * @param {string} text
 */
export const digest = (text) =>
  [...text]
    .reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16_777_619) >>> 0, 1)
    .toString(36);

/** @param {string} text @returns {any} Undefined if it is not JSON. */
export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * All that is sound in parsed JSON. `damage` is the first thing wrong with it, if anything is, and
 * `isForeign` says that it is not in this format at all.
 * @param {any} parsed
 * @returns {{data: Saved, damage?: string, isForeign?: true}}
 */
export function salvage(parsed) {
  const data = blank();
  if (parsed === undefined) return { data, damage: "it is not valid JSON", isForeign: true };
  const label = typeof parsed?.format === "string" ? parsed.format : "";
  const version = Number(/^gin-browser\/(\d+)$/.exec(label)?.[1]);
  if (version > VERSION) {
    throw new NewerFormatError(`${label} is newer than ${FORMAT}; upgrade the game to read it`);
  }
  if (!version) return { data, damage: `its format is not ${FORMAT}`, isForeign: true };
  const found = MIGRATIONS.slice(version - 1).reduce((older, migrate) => migrate(older), parsed);

  const faults = [];
  for (const [name, { isValid }] of Object.entries(SETTINGS)) {
    const value = found.settings?.[name];
    if (isValid(value)) Object.assign(data.settings, { [name]: value });
    else if (value !== undefined) faults.push(`the setting "${name}" is not valid`);
  }
  if (isMatch(found.match)) data.match = found.match;
  else if (found.match !== null) faults.push("its match is not valid");
  for (const [name, label, isValid] of LISTS) {
    const items = Array.isArray(found[name]) ? found[name] : [null];
    if (!items.every(isValid)) faults.push(`some of its ${label} are not valid`);
    data[name] = items.filter(isValid);
  }
  return { data, damage: faults[0] };
}

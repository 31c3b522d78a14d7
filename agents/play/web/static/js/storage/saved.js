// The `gin-browser/2` format: what the browser stores, exports and imports. Version 1 is migrated.

import { mergeMatches, mergeResults, uniqueById } from "./merging.js";

const VERSION = 2;
export const FORMAT = `gin-browser/${VERSION}`;

export class NewerFormatError extends Error {}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isName = (value) => typeof value === "string" && value.length > 0 && value.length <= 100;
const isFlag = (value) => typeof value === "boolean";
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isTime = (value) => isCount(value) && !Number.isNaN(new Date(value).getTime());
const isMove = (value) => typeof value === "string" && /^[a-z-]+( [2-9TJQKA][cdhs])?$/.test(value);
const isPair = (value) => Array.isArray(value) && value.length === 2 && value.every(isCount);
const isRuleTable = (value) =>
  isObject(value) && Object.values(value).every((rule) => isFlag(rule) || isCount(rule));
const oneOf =
  (...choices) =>
  (value) =>
    choices.includes(value);
const orNull = (isValid) => (value) => value === null || isValid(value);
const listOf = (isValid) => (value) => Array.isArray(value) && value.every(isValid);
const shaped = (shape) => (value) =>
  isObject(value) && Object.entries(shape).every(([key, isValid]) => isValid(value[key]));
const isWinner = oneOf(0, 1, null);

/** Each setting's default, and its test. */
const SETTINGS = {
  rival: ["easy", isName],
  declinedRival: [null, orNull(isName)],
  rules: ["standard", isName],
  house: [{}, isRuleTable],
  declinedRules: [null, orNull(isName)],
  speed: ["normal", oneOf("slow", "normal", "fast", "instant")],
  theme: ["green", oneOf("green", "blue", "red")],
  sort: ["melds", oneOf("melds", "rank", "suit")],
  fourColour: [false, isFlag],
  shortcuts: [true, isFlag],
};

// The engine checks a record, because only it knows the rules.
const isMatch = shaped({
  id: isName,
  record: isObject,
  assisted: isFlag,
  practice: isFlag,
  order: orNull(listOf(isName)),
  deal: orNull(isCount),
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
  costs: listOf(orNull(Number.isFinite)),
});

const isPuzzle = shaped({
  id: isName,
  record: isObject,
  move: isMove,
  best: isMove,
  cost: Number.isFinite,
  solved: isCount,
  due: isTime,
});

/** Each list's name for the player, the test of an item, and how to put the items in order. */
const LISTS = {
  results: ["statistics", isResult, mergeResults],
  past: ["past matches", isMatch, mergeMatches],
  puzzles: ["puzzles", isPuzzle, uniqueById],
};

const MATCH_SINCE_2 = { deal: null, played: 0, standing: null };

function fromVersion1({ settings, match, results }) {
  const migrate = (result) => ({ house: null, costs: [], ...result });
  return {
    settings,
    match: match && { ...MATCH_SINCE_2, ...match },
    results: Array.isArray(results) && results.map(migrate),
    past: [],
    puzzles: [],
  };
}

export function blank() {
  const defaults = Object.entries(SETTINGS).map(([name, [value]]) => [name, value]);
  const settings = structuredClone(Object.fromEntries(defaults));
  return { format: FORMAT, settings, match: null, results: [], past: [], puzzles: [] };
}

export function newMatch(record, details) {
  const id = [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");
  return {
    id,
    record,
    assisted: false,
    practice: false,
    order: null,
    ...MATCH_SINCE_2,
    ...details,
  };
}

export function parseJson(text) {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    return undefined;
  }
}

/** All that is sound in parsed JSON, and `damage`: the first thing wrong with it, if any. */
export function salvage(parsed) {
  const data = blank();
  if (parsed === undefined) return { data, damage: "it is not valid JSON" };
  const label = typeof parsed?.format === "string" ? parsed.format : "";
  const version = Number(/^gin-browser\/(\d+)$/.exec(label)?.[1]);
  if (version > VERSION) {
    throw new NewerFormatError(`${label} is newer than ${FORMAT}; upgrade the game to read it`);
  }
  if (!version) return { data, damage: `its format is not ${FORMAT}` };
  const found = version === 1 ? fromVersion1(parsed) : parsed;

  const faults = [];
  for (const [name, [, isValid]] of Object.entries(SETTINGS)) {
    const value = found.settings?.[name];
    if (isValid(value)) data.settings[name] = value;
    else if (value !== undefined) faults.push(`the setting "${name}" is not valid`);
  }
  if (isMatch(found.match)) data.match = found.match;
  else if (found.match !== null) faults.push("its match is not valid");
  for (const [name, [label, isValid, arrange]] of Object.entries(LISTS)) {
    const items = Array.isArray(found[name]) ? found[name] : [null];
    if (!items.every(isValid)) faults.push(`some of its ${label} are not valid`);
    data[name] = arrange(items.filter(isValid));
  }
  return { data, damage: faults[0] };
}

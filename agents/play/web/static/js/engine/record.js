// Rules and `gin-record`, read as forgivingly as gin_env/game/record.py reads them.

import { C, data } from "./module.js";
import { cardName, moveName, parseDeck, parseMove } from "./notation.js";
import { blaming, quote, refuse } from "./refusal.js";

/** @import { ParsedRecord, RecordJson, Rules } from "./types.js" */

/** The version of `gin-record` that brought `start_scores`. Each rule knows its own. */
const START_SCORES_SINCE = 2;
const OPTIONAL_KEYS = ["rules", "players", "start_scores"];

/** @param {string} text */
const plain = (text) => text.trim().toLowerCase();
/** @param {string} key */
const plainKey = (key) => plain(key).replace(/[\s-]+/g, "_");

/**
 * Whether two words differ by one letter, or by a swap of two.
 * @param {string} word @param {string} meant
 */
function isNearly(word, meant) {
  const [a, b] = [[...word], [...meant]];
  while (a.length && a[0] === b[0]) for (const letters of [a, b]) letters.shift();
  while (a.length && a.at(-1) === b.at(-1)) for (const letters of [a, b]) letters.pop();
  return Math.max(a.length, b.length) < 2 || (a.length === 2 && `${a.reverse()}` === `${b}`);
}

/** @param {unknown} value Some tools write numbers and switches as text. */
const unquoted = (value) =>
  typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
/** @param {unknown} value */
const unquotedSwitch = (value) =>
  typeof value === "string" && Object.hasOwn(data.switches, plain(value))
    ? data.switches[plain(value)]
    : value;

/**
 * A JSON object's fields, with their keys trimmed and in lower case.
 * @param {unknown} json @param {string} what
 * @returns {Map<string, any>}
 */
function fieldsOf(json, what, kind = "record") {
  if (typeof json !== "object" || json === null || Array.isArray(json)) {
    refuse(kind, `${what} must be a JSON object, not ${quote(json)}`);
  }
  const fields = new Map();
  for (const [key, value] of Object.entries(json)) {
    if (fields.has(plainKey(key))) refuse(kind, `the key ${quote(key)} is given twice`);
    fields.set(plainKey(key), value);
  }
  return fields;
}

/** @param {string} name @param {unknown} given */
function ruleValue(name, given) {
  const field = data.rule_fields.find((each) => each.name === name);
  if (!field) refuse("request", `unknown rule ${quote(name)}`);
  const { kind, low, high, choices } = field;
  /** @param {string} wanted */
  const mustBe = (wanted) =>
    refuse("request", `rule ${name} must be ${wanted}, not ${quote(given)}`);
  if (kind === "choice") {
    const word = choices.find((choice) => typeof given === "string" && plain(given) === choice);
    return word ?? mustBe(new Intl.ListFormat("en-GB", { type: "disjunction" }).format(choices));
  }
  const value = kind === "bool" ? unquotedSwitch(given) : unquoted(given);
  if (kind === "bool") return typeof value === "boolean" ? value : mustBe("true or false");
  const fits = Number.isInteger(value) && Number(value) >= low && Number(value) <= high;
  return fits ? value : mustBe(`a whole number from ${low} to ${high}`);
}

/** @param {string} asked */
const refuseSmallGame = (asked) =>
  refuse("request", `the page knows only the full deck and hands of ten, not ${asked}`);

/**
 * Every field's value, from a preset's name or from the fields that differ from `standard`.
 * @param {unknown} rules
 * @returns {Rules}
 */
export function parseRules(rules) {
  if (typeof rules === "string") {
    if (Object.hasOwn(data.presets, plain(rules))) return data.presets[plain(rules)];
    if (data.small_presets.includes(plain(rules))) refuseSmallGame(plain(rules));
    const names = Object.keys(data.presets).join(", ");
    refuse("request", `unknown rules preset ${quote(rules)}; choose from ${names}`);
  }
  const fields = fieldsOf(rules, "rules that are not a preset's name", "request");
  for (const [name, full] of Object.entries(data.sizes)) {
    const given = unquoted(fields.get(name) ?? full);
    if (given !== full) refuseSmallGame(`${name}=${quote(given)}`);
    fields.delete(name);
  }
  for (const [name, value] of fields) fields.set(name, ruleValue(name, value));
  return { ...data.presets.standard, ...Object.fromEntries(fields) };
}

/** @param {Rules} rules @returns {string | undefined} The preset that they equal. */
export const presetOf = (rules) =>
  Object.keys(data.presets).find((name) =>
    Object.keys(rules).every((field) => rules[field] === data.presets[name][field]),
  );

/** @param {unknown} label */
function checkFormat(label) {
  const version = typeof label === "string" && /^gin-record\/([1-9]\d{0,5})$/.exec(plain(label));
  if (!version) {
    const given = label === undefined ? "missing" : quote(label);
    refuse("record", `"format" is ${given}; it must be "gin-record/1"`);
  }
  const newest = data.newest_record;
  if (Number(version[1]) > newest) {
    refuse(
      "record",
      `${version[0]} is newer than gin-record/${newest}; upgrade the game to read it`,
    );
  }
}

/** @param {unknown} json @param {number} index */
function parseRound(json, index) {
  const place = `round ${index + 1}`;
  const round = blaming(place, () => {
    const { first: seat, deck, moves } = Object.fromEntries(fieldsOf(json, "a round"));
    const first = unquoted(seat);
    if (first !== 0 && first !== 1) refuse("record", `"first" must be 0 or 1, not ${quote(first)}`);
    if (typeof deck !== "string" && !Array.isArray(deck)) {
      refuse("record", `"deck" must list ${C.CARDS} cards, not ${quote(deck)}`);
    }
    if (!Array.isArray(moves)) refuse("record", `"moves" must be a list, not ${quote(moves)}`);
    if (moves.length > C.MOVE_CAPACITY) {
      refuse("record", `${moves.length} moves is over the limit of ${C.MOVE_CAPACITY}`);
    }
    return { first, deck: parseDeck(deck), moves };
  });
  /** @param {unknown} move @param {number} count */
  const parse = (move, count) => blaming(`${place}, move ${count + 1}`, () => parseMove(move));
  return { ...round, moves: round.moves.map(parse) };
}

/**
 * A record of the right form, with cards and moves as ids. `Game` checks that they are legal.
 * @param {unknown} json
 * @returns {ParsedRecord}
 */
export function parseRecord(json) {
  const { format, rounds, ...fields } = Object.fromEntries(fieldsOf(json, "a record"));
  checkFormat(format);
  // Other programs may add keys, but one that is nearly a missing key is a slip.
  for (const meant of OPTIONAL_KEYS.filter((key) => !(key in fields))) {
    const slip = Object.keys(fields).find((key) => isNearly(key, meant));
    if (slip) refuse("record", `unknown key ${quote(slip)}; did you mean "${meant}"?`);
  }
  const { players = ["you", "rival"], rules: named = "standard" } = fields;
  const { start_scores: start = [0, 0] } = fields;
  /** @type {any[]} */
  const scores = Array.isArray(start) ? start.map(unquoted) : [];
  const rules = blaming("rules", () => parseRules(named));
  /** @param {unknown} pair @param {(each: any) => boolean} isValid */
  const isPair = (pair, isValid) => Array.isArray(pair) && pair.length === 2 && pair.every(isValid);
  if (!isPair(players, (name) => typeof name === "string")) {
    refuse("record", `"players" must be a list of two names`);
  }
  if (!isPair(scores, (n) => Number.isInteger(n) && n >= 0 && n < rules.target_score)) {
    refuse(
      "record",
      `"start_scores" must be two whole numbers from 0 to ${rules.target_score - 1}`,
    );
  }
  if (!Array.isArray(rounds)) refuse("record", `"rounds" must be a list, not ${quote(rounds)}`);
  if (!rounds.length) refuse("record", "the record has no rounds");
  if (rounds.length > rules.max_rounds) {
    refuse("record", `${rounds.length} rounds, but a match has at most ${rules.max_rounds}`);
  }
  const parsed = { rules, scores, players, rounds: rounds.map(parseRound) };
  if (fields.pass_and_play === true) return { ...parsed, friend: true };
  // The page seats its player first, whoever played there.
  const rival = ["", "you"].includes(plain(players[1])) ? "rival" : players[1];
  return { ...parsed, players: ["you", rival] };
}

/**
 * In the earliest version that can hold it, so that older programs read all that they can.
 * @param {ParsedRecord} record
 * @returns {RecordJson}
 */
export function recordJson({ rules, scores, players, rounds, friend }) {
  const written = data.rule_fields.filter(
    (field) => field.since === 1 || rules[field.name] !== field.default,
  );
  const isTakenUp = scores.some(Boolean);
  const version = Math.max(
    isTakenUp ? START_SCORES_SINCE : 1,
    ...written.map(({ since }) => since),
  );
  return {
    format: `gin-record/${version}`,
    rules: presetOf(rules) ?? Object.fromEntries(written.map(({ name }) => [name, rules[name]])),
    players,
    ...(friend && { pass_and_play: true }),
    ...(isTakenUp && { start_scores: scores }),
    rounds: rounds.map(({ first, deck, moves }) => ({
      first,
      deck: deck.map(cardName).join(" "),
      moves: moves.map(moveName),
    })),
  };
}

// Rules and `gin-record`, read as forgivingly as gin_env/game/record.py reads them.

import { C, data } from "./module.js";
import { cardName, moveName, parseDeck, parseMove } from "./notation.js";
import { blaming, quote, refuse } from "./refusal.js";

const FORMAT = "gin-record/1";
const NEWEST = 2;
const OPTIONAL_KEYS = ["rules", "players", "start_scores"];

const plain = (text) => text.trim().toLowerCase();
const plainKey = (key) => plain(key).replace(/[\s-]+/g, "_");
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Whether two words differ by one letter, or by a swap of two. */
function isNearly(word, meant) {
  const [a, b] = [[...word], [...meant]];
  while (a.length && a[0] === b[0]) [a, b].forEach((letters) => letters.shift());
  while (a.length && a.at(-1) === b.at(-1)) [a, b].forEach((letters) => letters.pop());
  return Math.max(a.length, b.length) < 2 || (a.length === 2 && `${a.reverse()}` === `${b}`);
}

/** Some tools write numbers and switches as text. */
const unquoted = (value) =>
  typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
const unquotedSwitch = (value) =>
  typeof value === "string" && Object.hasOwn(data.switches, plain(value))
    ? data.switches[plain(value)]
    : value;

/** A JSON object's fields, with their keys trimmed and in lower case. */
function fieldsOf(json, what, kind = "record") {
  if (!isObject(json)) refuse(kind, `${what} must be a JSON object, not ${quote(json)}`);
  const fields = new Map();
  for (const [key, value] of Object.entries(json)) {
    if (fields.has(plainKey(key))) refuse(kind, `the key ${quote(key)} is given twice`);
    fields.set(plainKey(key), value);
  }
  return fields;
}

function ruleValue(name, given) {
  const field = data.rule_fields.find((each) => each.name === name);
  if (!field) refuse("request", `unknown rule ${quote(name)}`);
  const { kind, low, high } = field;
  const value = kind === "bool" ? unquotedSwitch(given) : unquoted(given);
  const [isValid, wanted] =
    kind === "bool"
      ? [typeof value === "boolean", "true or false"]
      : [
          Number.isInteger(value) && value >= low && value <= high,
          `a whole number from ${low} to ${high}`,
        ];
  if (!isValid) refuse("request", `rule ${name} must be ${wanted}, not ${quote(value)}`);
  return value;
}

/** Every field's value, from a preset's name or from the fields that differ from `standard`. */
export function parseRules(rules) {
  if (typeof rules === "string") {
    if (Object.hasOwn(data.presets, plain(rules))) return data.presets[plain(rules)];
    const names = Object.keys(data.presets).join(", ");
    refuse("request", `unknown rules preset ${quote(rules)}; choose from ${names}`);
  }
  const fields = fieldsOf(rules, "rules that are not a preset's name", "request");
  for (const [name, value] of fields) fields.set(name, ruleValue(name, value));
  return { ...data.presets.standard, ...Object.fromEntries(fields) };
}

/** The preset that these rules equal, if there is one. */
export const presetOf = (rules) =>
  Object.keys(data.presets).find((name) =>
    Object.keys(rules).every((field) => rules[field] === data.presets[name][field]),
  );

function checkFormat(label) {
  const version = typeof label === "string" && /^gin-record\/([1-9]\d{0,5})$/.exec(plain(label));
  if (!version) {
    const given = label === undefined ? "missing" : quote(label);
    refuse("record", `"format" is ${given}; it must be "${FORMAT}"`);
  }
  if (Number(version[1]) > NEWEST) {
    refuse(
      "record",
      `${version[0]} is newer than gin-record/${NEWEST}; upgrade the game to read it`,
    );
  }
}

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
  const parse = (move, count) => blaming(`${place}, move ${count + 1}`, () => parseMove(move));
  return { ...round, moves: round.moves.map(parse) };
}

/** A record of the right form, with cards and moves as ids. `Game` checks that they are legal. */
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
  const scores = Array.isArray(start) && start.map(unquoted);
  const rules = blaming("rules", () => parseRules(named));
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
  // The page seats its player first, whoever played there.
  const rival = ["", "you"].includes(plain(players[1])) ? "rival" : players[1];
  return { rules, scores, players: ["you", rival], rounds: rounds.map(parseRound) };
}

/** A match that needs neither house rules nor starting scores is written as version 1. */
export function recordJson({ rules, scores, players, rounds }) {
  const unused = data.house_rules.filter((name) => rules[name] === data.presets.standard[name]);
  const fields = Object.entries(rules).filter(([name]) => !unused.includes(name));
  const isTakenUp = scores.some(Boolean);
  return {
    format: isTakenUp || unused.length < data.house_rules.length ? `gin-record/${NEWEST}` : FORMAT,
    rules: presetOf(rules) ?? Object.fromEntries(fields),
    players,
    ...(isTakenUp && { start_scores: scores }),
    rounds: rounds.map(({ first, deck, moves }) => ({
      first,
      deck: deck.map(cardName).join(" "),
      moves: moves.map(moveName),
    })),
  };
}

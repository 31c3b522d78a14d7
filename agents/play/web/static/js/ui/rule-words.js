// The rules in words. Every sentence is made from the values in force, never from a preset's name.

import { setup } from "../state.js";
import { capitalised, counted, presetName } from "./words.js";

/**
 * @import { RecordJson, RuleField, Rules } from "../engine/types.js"
 * @typedef {RecordJson["rules"]} GivenRules A preset's name, or a table of fields, as in a record.
 * @typedef {Record<string, Rules[string]>} Changes
 */

/** @param {string} name */
const fieldLabel = (name) =>
  setup().rule_fields.find((field) => field.name === name)?.label ??
  capitalised(name.replaceAll("_", " "));

/**
 * @param {RuleField} field
 * @param {unknown} value
 */
export function fitsField({ kind, low, high, choices }, value) {
  if (choices.length) return choices.some((choice) => choice === value);
  if (kind === "bool") return typeof value === "boolean";
  return typeof value === "number" && Number.isInteger(value) && value >= low && value <= high;
}

/**
 * @param {GivenRules} rules
 * @returns {Rules}
 */
export function ruleValues(rules) {
  const { presets } = setup();
  return typeof rules === "string" ? presets[rules] : Object.assign({}, presets.standard, rules);
}

/**
 * The fields of `values` that are not as in `base`.
 * @type {(values: Changes, base: Changes) => Changes}
 */
export const differences = (values, base) =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== base[name]));

/**
 * Whether the other rules leave this one nothing to decide.
 * @param {string} name
 * @param {Rules} rules
 */
export function hasNoEffect(name, rules) {
  const canKnock = rules.upcard_sets_limit || rules.knock_limit;
  const needs = {
    knock_limit: !rules.upcard_sets_limit,
    ace_limit: rules.upcard_sets_limit,
    big_gin_bonus: rules.big_gin,
    undercut_bonus: canKnock,
    tie_undercuts: canKnock,
  };
  return Object.entries(needs).some(([each, isMet]) => each === name && !isMet);
}

/** @param {Changes} changes */
function changesText(changes) {
  return Object.entries(changes)
    .map(([name, value]) => {
      const text = typeof value === "boolean" ? (value ? "on" : "off") : value;
      return `${fieldLabel(name).toLowerCase()} ${text}`;
    })
    .join(", ");
}

/**
 * The most deadwood that may knock, in words, or null if there is no knocking.
 * @param {Rules} rules
 */
export function knockLimit({ upcard_sets_limit: byUpcard, knock_limit: limit }) {
  if (byUpcard) return "the first upcard's value or less";
  return limit ? `${limit} or less` : null;
}

/** @type {(ending: string, bonus: unknown) => string} */
const pays = (ending, bonus) => `${ending} pays ${bonus || "no bonus"}.`;

/**
 * Each rule's sentence. It is falsy where the rule adds nothing to the game.
 * @type {Record<string, (rules: Rules) => unknown>}
 */
const SENTENCES = {
  knock_limit: (rules) =>
    rules.knock_limit ? `Knock with ${knockLimit(rules)}.` : "No knocking: play for gin.",
  upcard_sets_limit: (rules) => rules.upcard_sets_limit && `Knock with ${knockLimit(rules)}.`,
  ace_limit: ({ ace_limit: limit }) =>
    `If that card is an ace, ${limit ? `knock with ${limit} or less` : "play for gin"}.`,
  gin_bonus: ({ gin_bonus: bonus }) => pays("Gin", bonus),
  big_gin: ({ big_gin: isOn }) => !isOn && "There is no big gin.",
  big_gin_bonus: ({ big_gin_bonus: bonus }) => pays("Big gin", bonus),
  undercut_bonus: ({ undercut_bonus: bonus }) => pays("An undercut", bonus),
  tie_undercuts: ({ tie_undercuts: isOn }) =>
    `A tie ${isOn ? "is an undercut" : "scores nothing"}.`,
  spades_double: ({ spades_double: isOn }) =>
    isOn && "If the first upcard is a spade, the round's points double.",
  stock_reserve: ({ stock_reserve: left }) =>
    `A round is void if nobody goes out by the time the stock is ${left ? `down to ${counted(left, "card")}` : "empty"}.`,
  max_turns: ({ max_turns: turns }) => `No round goes on past ${counted(turns, "discard")}.`,
  next_dealer: ({ next_dealer: who }) =>
    who === "alternate" ? "The deal alternates." : `A round's ${who} deals the next.`,
  swap_after_void: ({ swap_after_void: isOn, next_dealer: who }) =>
    isOn
      ? who !== "alternate" && "After a void round, the deal passes."
      : "After a void round, the same player deals again.",
  target_score: ({ target_score: target }) => `First to ${target} wins.`,
  max_rounds: ({ max_rounds: rounds }) =>
    `A match that nobody has won stops after ${counted(rounds, "round")}.`,
  shutout_doubles: ({ shutout_doubles: isOn }) =>
    isOn && "If the loser never scored, the winner's points double.",
  box_bonus: ({ box_bonus: bonus }) =>
    bonus && `The final tally adds ${bonus} for each round in which a player scored.`,
  game_bonus: ({ game_bonus: bonus }) => bonus && `Winning the match pays ${bonus} more.`,
};

/** The names of the rules by topic, in the order of telling. */
export const TOPICS = {
  "Going out": [
    "knock_limit",
    "upcard_sets_limit",
    "ace_limit",
    "gin_bonus",
    "big_gin",
    "big_gin_bonus",
    "undercut_bonus",
    "tie_undercuts",
    "spades_double",
  ],
  Winning: ["target_score", "shutout_doubles", "box_bonus", "game_bonus", "max_rounds"],
  "Void rounds": ["stock_reserve", "max_turns"],
  Dealing: ["next_dealer", "swap_after_void"],
};

/**
 * The sentences of the named rules as one text. Rules that have no effect are left out.
 * @param {Rules} rules
 * @param {string[]} names
 */
export function ruleSentences(rules, names) {
  const told = names.filter((name) => !hasNoEffect(name, rules));
  return told
    .map((name) => SENTENCES[name]?.(rules))
    .filter(Boolean)
    .join(" ");
}

/**
 * The knock, gin and the target, and whatever else is not as in the standard game.
 * @param {Rules} rules
 */
export function rulesSummary(rules) {
  const always = ["knock_limit", "upcard_sets_limit", "ace_limit", "gin_bonus", "target_score"];
  const changed = differences(rules, setup().presets.standard);
  const names = Object.values(TOPICS).flat();
  return ruleSentences(
    rules,
    names.filter((name) => always.includes(name) || name in changed),
  );
}

const TALLY = ["box_bonus", "game_bonus", "shutout_doubles"];

/**
 * The nearest preset as `rules`, and what differs from it as `house`. As in Python's
 * `Rules.describe`, how the game is played names it before how the final tally is counted.
 * @param {GivenRules} rules
 * @returns {{rules: string, house: Changes}}
 */
export function asSettings(rules) {
  if (typeof rules === "string") return { rules, house: {} };
  /** @type {(house: Changes, ignored?: string[]) => number} */
  const count = (house, ignored = []) =>
    Object.keys(house).filter((name) => !ignored.includes(name)).length;
  return Object.entries(setup().presets)
    .map(([name, base]) => ({ rules: name, house: differences(ruleValues(rules), base) }))
    .sort(
      ({ house: a }, { house: b }) => count(a, TALLY) - count(b, TALLY) || count(a) - count(b),
    )[0];
}

/**
 * "Classic", or "Classic with gin bonus 20".
 * @param {GivenRules} given
 */
export function rulesText(given) {
  const { rules, house } = asSettings(given);
  return [presetName(rules), changesText(house)].filter(Boolean).join(" with ");
}

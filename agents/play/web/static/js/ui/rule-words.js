// The rules in words. `rules` is a preset's name or a table of fields, as in a record.

import { state } from "../state.js";
import { capitalised, presetName } from "./words.js";

/** Each field's label and meaning, in the order of the form. */
export const FIELDS = {
  target_score: ["Points to win", "The first to reach this wins the match."],
  knock_limit: ["Knock limit", "The most deadwood for a knock. 0 means gin only."],
  gin_bonus: ["Gin bonus"],
  undercut_bonus: ["Undercut bonus"],
  tie_undercuts: ["A tie undercuts", "If off, equal deadwood is a knock for 0 points."],
  big_gin: ["Big gin", "All eleven cards melded end the round."],
  big_gin_bonus: ["Big gin bonus"],
  upcard_sets_limit: [
    "Upcard sets the limit",
    "Its value replaces the knock limit, as in Oklahoma.",
  ],
  ace_limit: ["Limit under an ace", "When the upcard sets the limit. 0 means gin only."],
  spades_double: ["Spades double", "A spade as the first upcard doubles the round."],
  box_bonus: ["Box bonus", "In the final tally, for each round in which you scored."],
  game_bonus: ["Game bonus", "In the final tally, for the winner."],
  shutout_doubles: ["Shutout doubles", "The winner's points double if the loser never scored."],
  stock_reserve: [
    "Cards never drawn",
    "A discard with this many left in the stock voids the round.",
  ],
  swap_after_void: ["Deal passes after a void"],
  max_turns: ["Most turns in a round"],
  max_rounds: ["Most rounds in a match"],
};

export const fieldLabel = (name) => FIELDS[name]?.[0] ?? capitalised(name.replaceAll("_", " "));

export function ruleValues(rules) {
  const { presets } = state.setup;
  return typeof rules === "string" ? presets[rules] : { ...presets.standard, ...rules };
}

/** The fields of `values` that are not as in `base`. */
export const differences = (values, base) =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== base[name]));

export function changesText(changes) {
  const valueText = (value) => ({ true: "on", false: "off" })[value] ?? value;
  return Object.entries(changes)
    .map(([name, value]) => `${fieldLabel(name).toLowerCase()} ${valueText(value)}`)
    .join(", ");
}

/** The nearest preset as `rules`, and what differs from it as `house`. */
export function asSettings(rules) {
  if (typeof rules === "string") return { rules, house: {} };
  return Object.entries(state.setup.presets)
    .map(([name, base]) => ({ rules: name, house: differences(ruleValues(rules), base) }))
    .sort((a, b) => Object.keys(a.house).length - Object.keys(b.house).length)[0];
}

/** "Classic", or "Classic with gin bonus 20". */
export function rulesText(given) {
  const { rules, house } = asSettings(given);
  return [presetName(rules), changesText(house)].filter(Boolean).join(" with ");
}

export const fitsField = ({ kind, low, high }, value) =>
  kind === "bool"
    ? typeof value === "boolean"
    : Number.isInteger(value) && value >= low && value <= high;

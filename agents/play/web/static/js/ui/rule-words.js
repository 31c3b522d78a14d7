// The rules in words. Each rule's label and meaning come from its one declaration, in Python.

import { setup } from "../state.js";
import { capitalised, presetName } from "./words.js";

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
 * What a knock needs under these rules, or null if there is no knocking.
 * @param {Rules} rules
 */
export function knockLimit({ upcard_sets_limit: byUpcard, ace_limit: ace, knock_limit: limit }) {
  if (!byUpcard) return limit ? `${limit} deadwood or less` : null;
  return `no more deadwood than the first upcard's value (under an ace, ${ace || "gin only"})`;
}

/**
 * A few sentences. They are made from the values and not the preset, so house rules fit them.
 * @param {Rules} rules
 */
export function rulesSummary(rules) {
  const told = ["knock_limit", "upcard_sets_limit", "ace_limit", "target_score"];
  const rest = Object.entries(differences(rules, setup().presets.standard)).filter(
    ([name]) => !told.includes(name) && !hasNoEffect(name, rules),
  );
  const limit = knockLimit(rules);
  return [
    limit ? `Knock with ${limit}.` : "No knocking: only gin ends a round.",
    `First to ${rules.target_score}.`,
    ...(rest.length ? [`${capitalised(changesText(Object.fromEntries(rest)))}.`] : []),
  ].join(" ");
}

/**
 * The nearest preset as `rules`, and what differs from it as `house`.
 * @param {GivenRules} rules
 * @returns {{rules: string, house: Changes}}
 */
export function asSettings(rules) {
  if (typeof rules === "string") return { rules, house: {} };
  return Object.entries(setup().presets)
    .map(([name, base]) => ({ rules: name, house: differences(ruleValues(rules), base) }))
    .sort((a, b) => Object.keys(a.house).length - Object.keys(b.house).length)[0];
}

/**
 * "Classic", or "Classic with gin bonus 20".
 * @param {GivenRules} given
 */
export function rulesText(given) {
  const { rules, house } = asSettings(given);
  return [presetName(rules), changesText(house)].filter(Boolean).join(" with ");
}

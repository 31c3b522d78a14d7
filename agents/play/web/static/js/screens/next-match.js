// The rival and rules of the next match.

import { set, state } from "../state.js";
import { digest } from "../storage/deals.js";
import { saved, update } from "../storage/store.js";
import { asSettings, differences, fitsField } from "../ui/rule-words.js";

const launchedRules = () =>
  state.setup.preferred_rules && digest(JSON.stringify(state.setup.preferred_rules));

export function choose(setting, value) {
  const { rules, house } = settingsInForce();
  update(({ settings }) => {
    if (setting === "rival") settings.declinedRival = state.setup.preferred;
    if (["rules", "house"].includes(setting))
      Object.assign(settings, { rules, house, declinedRules: launchedRules() });
    settings[setting] = value;
  });
  set();
}

/**
 * The saved settings, with a rival and rules that are on offer. Those from the command line stand
 * in for the player's own, and are never saved over them, until the player picks others.
 */
export function settingsInForce() {
  const {
    rivals,
    preferred,
    preferred_rules: launched,
    presets,
    rule_fields: fields,
  } = state.setup;
  const settings = { ...saved().settings };
  if (preferred && preferred !== settings.declinedRival) settings.rival = preferred;
  if (launched && launchedRules() !== settings.declinedRules)
    Object.assign(settings, asSettings(launched));
  const rules = Object.hasOwn(presets, settings.rules) ? settings.rules : "standard";
  const valid = fields.filter((field) => fitsField(field, settings.house[field.name]));
  const house = Object.fromEntries(valid.map(({ name }) => [name, settings.house[name]]));
  const rival = rivals.includes(settings.rival) ? settings.rival : rivals[0];
  return { ...settings, rival, rules, house: differences(house, presets[rules]) };
}

export function nextMatch() {
  const { rival, rules, house } = settingsInForce();
  const isChanged = Object.keys(house).length > 0;
  return { rival, rules: isChanged ? { ...state.setup.presets[rules], ...house } : rules };
}

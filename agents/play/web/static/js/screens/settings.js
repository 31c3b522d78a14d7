// The settings, in their dialog and in the lobby.

import { set, state } from "../state.js";
import { digest } from "../storage/deals.js";
import { saved, update } from "../storage/store.js";
import { $, fill, h } from "../ui/dom.js";
import { asSettings, changesText, differences } from "../ui/rule-words.js";
import { capitalised, LEVELS, PRESETS, presetName } from "../ui/words.js";
import { fitsField, houseRules } from "./house-rules.js";

const named = (...values) => values.map((value) => [value, capitalised(value)]);
const ON_OFF = [
  [false, "Off"],
  [true, "On"],
];

/** One function for each control, which brings it into line with the store. */
const refreshers = [];

const launchedRules = () =>
  state.setup.preferred_rules && digest(JSON.stringify(state.setup.preferred_rules));

function choose(setting, value) {
  const { rules, house } = settingsInForce();
  update(({ settings }) => {
    if (setting === "rival") settings.declinedRival = state.setup.preferred;
    if (["rules", "house"].includes(setting))
      Object.assign(settings, { rules, house, declinedRules: launchedRules() });
    settings[setting] = value;
  });
  set();
}

function choices(setting, legend, options, describe = () => "") {
  const name = `choice-${refreshers.length}`;
  const inputs = options.map(([value]) => {
    const onchange = () => choose(setting, value);
    return h("input", { type: "radio", name, value, onchange });
  });
  const description = h("p.aside", { id: `${name}-about` });
  refreshers.push((settings) => {
    inputs.forEach((input, index) => (input.checked = options[index][0] === settings[setting]));
    fill(description, describe(settings[setting], settings));
  });
  const labels = options.map(([, text], index) => h("label", {}, inputs[index], text));
  const attributes = { "data-setting": setting, "aria-describedby": description.id };
  return h(
    "fieldset",
    attributes,
    h("legend", {}, legend),
    h("div.segments", {}, labels),
    description,
  );
}

function matchChoices() {
  const { rivals, rules } = state.setup;
  const known = Object.keys(PRESETS).filter((name) => rules.includes(name));
  const presets = [...new Set([...known, ...rules])].map((name) => [name, presetName(name)]);
  return [
    choices("rival", "Rival", named(...rivals), (name) => LEVELS[name] ?? "Chosen with --rival."),
    choices("rules", "Rules", presets, (name, { house }) => [
      PRESETS[name]?.[1],
      changesText(house) && h("b", {}, ` House rules: ${changesText(house)}.`),
    ]),
  ];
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

export function buildSettings() {
  const house = houseRules((changes) => choose("house", changes));
  refreshers.push(house.show);
  fill($("lobby-choices"), matchChoices());
  fill($("settings-match"), matchChoices(), house.element);
  fill(
    $("settings-table"),
    choices("speed", "Speed", named("slow", "normal", "fast", "instant")),
    choices("theme", "Table", named("green", "blue", "red")),
    choices("fourColour", "Four-colour deck", ON_OFF),
    choices("shortcuts", "Letter shortcuts", ON_OFF),
  );
}

export function renderSettings() {
  const settings = settingsInForce();
  const { theme, fourColour, speed } = settings;
  Object.assign(document.documentElement.dataset, { theme, fourColour, speed });
  for (const refresh of refreshers) refresh(settings);
  $("save-record").hidden = !saved().match;
}

// The settings, in their dialog and in the lobby.

import { state } from "../state.js";
import { $, fill, h } from "../ui/dom.js";
import { changesText } from "../ui/rule-words.js";
import { capitalised, LEVELS, PRESETS, presetName } from "../ui/words.js";
import { houseRules } from "./house-rules.js";
import { choose, settingsInForce } from "./next-match.js";

const named = (...values) => values.map((value) => [value, capitalised(value)]);
const ON_OFF = [
  [false, "Off"],
  [true, "On"],
];

/** One function for each control, which brings it into line with the store. */
const refreshers = [];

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
}

// The settings, in their dialog and in the lobby.

import { $, fill, h } from "./dom.js";
import { set, state } from "./state.js";
import { saved, update } from "./store.js";
import { LEVELS, PRESETS, capitalised, presetName } from "./words.js";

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
    const onchange = () => {
      update(({ settings }) => (settings[setting] = value));
      set();
    };
    return h("input", { type: "radio", name, value, onchange });
  });
  const description = h("p.aside", { id: `${name}-about` });
  refreshers.push((settings) => {
    inputs.forEach((input, index) => (input.checked = options[index][0] === settings[setting]));
    fill(description, describe(settings[setting]));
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
  const presets = rules.map((name) => [name, presetName(name)]);
  return [
    choices(
      "rival",
      "Rival",
      named(...rivals),
      (name) => LEVELS[name] ?? "Chosen when the server started.",
    ),
    choices("rules", "Rules", presets, (name) => PRESETS[name]?.[1]),
  ];
}

/** The saved settings, with a rival and rules that this server offers. */
export function settingsInForce() {
  const { settings } = saved();
  const offered = (value, all, fallback) => (all.includes(value) ? value : fallback);
  return {
    ...settings,
    rival: offered(settings.rival, state.setup.rivals, "champion"),
    rules: offered(settings.rules, state.setup.rules, "standard"),
  };
}

export function buildSettings() {
  const { preferred } = state.setup;
  if (preferred) update(({ settings }) => (settings.rival = preferred));
  fill($("lobby-choices"), matchChoices());
  fill($("settings-match"), matchChoices());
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

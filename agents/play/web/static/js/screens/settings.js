// The settings, in their dialog and in the lobby.

import { setup } from "../state.js";
import { loadStudy } from "../ui/commands.js";
import { $, fill, h } from "../ui/dom.js";
import { addedTo } from "../ui/places.js";
import { faceOf, lineOf } from "../ui/rivals.js";
import { differences, rulesSummary, ruleValues } from "../ui/rule-words.js";
import { counted, nameOf, presetName } from "../ui/words.js";
import { COMPETITION, houseRules } from "./house-rules.js";
import { choose, settingsInForce } from "./next-match.js";

/**
 * @import { Settings } from "../storage/saved.js"
 * @import { Child } from "../ui/dom.js"
 */

/** Each switch's setting, label and note. */
const SWITCHES = /** @type {const} */ ([
  ["sound", "Sound and vibration", ""],
  ["oneTap", "One-tap discards", "A tap throws a card at once. Knock throws your best one."],
  ["askToKnock", "Ask before a knock", "Giving up gin always asks."],
  ["realTable", "Real table", "No list of discards or pickups, and no card map, hint or undo."],
  ["fourColour", "Four-colour deck", ""],
  ["shortcuts", "Letter shortcuts", ""],
]);

/** @type {((settings: Settings) => void)[]} Each brings one control into line with the store. */
const refreshers = [];

/**
 * @template {"rival" | "rules" | "speed" | "theme"} Name
 * @param {Name} setting
 * @param {string} legend
 * @param {Settings[Name][]} values
 * @param {(settings: Settings) => Child} [describe]
 */
function choices(setting, legend, values, describe) {
  const name = `choice-${refreshers.length}`;
  const description = h("p.aside", { id: `${name}-about` });
  const labels = values.map((value) => {
    const input = h("input", {
      type: "radio",
      name,
      value,
      onchange: () => choose(setting, value),
    });
    const shown = setting === "rival" ? [faceOf(value), nameOf(value)] : presetName(value);
    const label = h("label", {}, input, shown);
    refreshers.push((settings) => {
      input.checked = value === settings[setting];
      label.hidden = setting === "rules" && value === COMPETITION.preset && !input.checked;
    });
    return label;
  });
  refreshers.push((settings) => fill(description, describe?.(settings)));
  const attributes = { "data-setting": setting, "aria-describedby": description.id };
  const segments = h("div.segments", {}, labels);
  return h("fieldset", attributes, h("legend", {}, legend), segments, description);
}

/** @param {(typeof SWITCHES)[number]} row */
function toggle([setting, label, note]) {
  const id = `setting-${setting}`;
  const input = h("input", {
    type: "checkbox",
    role: "switch",
    id,
    "aria-describedby": `${id}-about`,
  });
  input.onchange = () => choose(setting, input.checked);
  refreshers.push((settings) => {
    input.checked = settings[setting];
  });
  const about = h("small", { id: `${id}-about` }, note);
  return h("div.switch-row", {}, h("label", { for: id }, label), input, about);
}

/** @param {Settings} settings */
function describeRules({ rules, house }) {
  const changes = Object.keys(differences(house, ruleValues(rules))).length;
  return [
    changes > 0 && h("b", {}, `With ${counted(changes, "house rule")}: `),
    rulesSummary({ ...ruleValues(rules), ...house }),
  ];
}

const matchChoices = () => [
  choices("rival", "Rival", setup().rivals, ({ rival }) => lineOf(rival)),
  choices("rules", "Rules", setup().rules, describeRules),
];

export function buildSettings() {
  const house = houseRules();
  refreshers.push(house.show);
  fill($("lobby-choices"), matchChoices());
  fill($("settings-match"), matchChoices(), house.element);
  fill(
    $("settings-table"),
    choices("speed", "Speed", ["slow", "normal", "fast", "instant"]),
    choices("theme", "Table", ["green", "blue", "red"]),
    h("div", {}, SWITCHES.map(toggle)),
  );
}

let drawn = "";

export function renderSettings() {
  const settings = settingsInForce();
  if (drawn === JSON.stringify(settings)) return;
  drawn = JSON.stringify(settings);
  const { theme, fourColour, speed } = settings;
  Object.assign(document.documentElement.dataset, { theme, fourColour, speed });
  for (const refresh of refreshers) refresh(settings);
}

export function openSettings() {
  loadStudy().then(() => fill($("settings-more"), addedTo("settings")));
  $("settings", HTMLDialogElement).showModal();
}

export function openHouseRules() {
  openSettings();
  $("house", HTMLDetailsElement).open = true;
  $("house").scrollIntoView();
}

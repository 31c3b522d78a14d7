// The form for house rules: changes to the chosen preset, for the next match.

import { setup } from "../state.js";
import { fill, h } from "../ui/dom.js";
import {
  differences,
  fitsField,
  hasNoEffect,
  ruleSentences,
  ruleValues,
} from "../ui/rule-words.js";
import { capitalised, counted } from "../ui/words.js";
import { choose, settingsInForce } from "./next-match.js";

/** @import { RuleField, Rules } from "../engine/types.js" */

/** The preset and the rules that matter to programs' tournaments, and not at a kitchen table. */
export const COMPETITION = { preset: "eaai", rules: ["max_turns", "max_rounds"] };

/**
 * Setting a rule to the preset's own value takes the house rule away.
 * @param {string} name
 * @param {Rules[string]} value
 */
function setRule(name, value) {
  const { rules, house } = settingsInForce();
  const { [name]: _, ...others } = house;
  choose("house", value === setup().presets[rules][name] ? others : { ...others, [name]: value });
}

/**
 * A rule's control, and how to read and write it.
 * @param {RuleField} field
 * @returns {{input: HTMLElement, read: () => Rules[string], write: (value: Rules[string]) => void}}
 */
function control({ kind, low, high, choices }) {
  if (choices.length) {
    const options = choices.map((value) => h("option", { value }, capitalised(value)));
    const input = h("select", {}, options);
    return { input, read: () => input.value, write: (value) => Object.assign(input, { value }) };
  }
  if (kind === "bool") {
    const input = h("input", { type: "checkbox", role: "switch" });
    return {
      input,
      read: () => input.checked,
      write: (checked) => Object.assign(input, { checked }),
    };
  }
  const input = h("input", { type: "number", min: low, max: high });
  return {
    input,
    read: () => input.valueAsNumber,
    write: (value) => Object.assign(input, { value }),
  };
}

/** @param {RuleField} field */
function row(field) {
  const { name, label, meaning, low, high } = field;
  const { input, read, write } = control(field);
  const note = h("small", { id: `house-${name}-about`, "aria-live": "polite" });
  input.id = `house-${name}`;
  input.setAttribute("aria-describedby", note.id);
  const element = h("div.house-rule", {}, h("label", { for: input.id }, label), input, note);
  /** @type {{value: Rules[string], isIdle: boolean} | undefined} */
  let shown;

  /** @type {(rules: Rules, isSet: boolean) => void} */
  function show(rules, isSet) {
    const [value, isIdle] = [rules[name], hasNoEffect(name, rules)];
    element.classList.toggle("changed", isSet);
    if (value === shown?.value && isIdle === shown.isIdle) return; // Whatever is being typed stays.
    shown = { value, isIdle };
    write(value);
    const sentence = ruleSentences(rules, [name]) || `${meaning}.`;
    fill(note, sentence, isIdle && " It has no effect under these rules.").className = "";
  }
  input.onchange = () => {
    if (fitsField(field, read())) {
      shown = undefined;
      return setRule(name, read());
    }
    if (shown) write(shown.value);
    fill(note, `This must be a whole number from ${low} to ${high}.`).className = "objection";
  };
  return { name, element, show };
}

/** The form, and `show()` to bring it into line with the settings in force. */
export function houseRules() {
  const rows = setup().rule_fields.map(row);
  /** @param {boolean} isCompetition */
  const part = (isCompetition) =>
    rows
      .filter(({ name }) => COMPETITION.rules.includes(name) === isCompetition)
      .map(({ element }) => element);
  /** @type {(label: string, onclick: () => void) => HTMLElement} */
  const button = (label, onclick) => h("div.buttons", {}, h("button.button", { onclick }, label));
  const count = h("span.aside");
  const element = h(
    "details",
    { id: "house" },
    h("summary", {}, "House rules ", count),
    part(false),
    h(
      "details",
      { id: "competition" },
      h("summary", {}, "For tournaments of programs"),
      part(true),
      button("Use the EAAI competition's rules", () => choose("rules", COMPETITION.preset)),
    ),
    button("Reset to the preset", () => choose("house", {})),
  );
  function show() {
    const { rules, house } = settingsInForce();
    const changes = Object.keys(differences(house, ruleValues(rules))).length;
    fill(count, changes > 0 && counted(changes, "change"));
    for (const each of rows) each.show({ ...ruleValues(rules), ...house }, each.name in house);
  }
  return { element, show };
}

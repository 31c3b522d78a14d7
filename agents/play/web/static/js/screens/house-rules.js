// The form for house rules: changes to the chosen preset, for the next match.

import { state } from "../state.js";
import { fill, h } from "../ui/dom.js";
import { differences, FIELDS, fieldLabel, fitsField } from "../ui/rule-words.js";
import { counted } from "../ui/words.js";

function row(field, onValue) {
  const { name, kind, low, high } = field;
  const isFlag = kind === "bool";
  const note = h("small", { id: `house-${name}-about`, "aria-live": "polite" });
  const type = isFlag
    ? { type: "checkbox", role: "switch" }
    : { type: "number", min: low, max: high };
  const input = h("input", { ...type, id: `house-${name}`, "aria-describedby": note.id });
  const element = h(
    "div.house-rule",
    {},
    h("label", { for: input.id }, fieldLabel(name)),
    input,
    note,
  );
  let shown;

  function show(value, isChanged) {
    element.classList.toggle("changed", isChanged);
    if (value === shown) return; // Whatever is being typed stays.
    shown = input[isFlag ? "checked" : "value"] = value;
    fill(note, FIELDS[name]?.[1]).className = "";
  }
  input.onchange = () => {
    const value = isFlag ? input.checked : input.valueAsNumber;
    if (fitsField(field, value)) {
      shown = undefined;
      return onValue(name, value);
    }
    input.value = shown;
    fill(note, `This must be a whole number from ${low} to ${high}.`).className = "objection";
  };
  return { name, element, show };
}

/** The form, and `show(settings)` to bring it into line with the settings in force. */
export function houseRules(onChange) {
  let inForce;
  const preset = () => state.setup.presets[inForce.rules];
  const change = (house) => onChange(differences(house, preset()));
  const order = (field) => Object.keys(FIELDS).indexOf(field.name);
  const rows = [...state.setup.rule_fields]
    .sort((a, b) => order(a) - order(b))
    .map((field) => row(field, (name, value) => change({ ...inForce.house, [name]: value })));
  const count = h("span.aside");
  const reset = h("button.button", { onclick: () => change({}) }, "Reset to the preset");
  const element = h(
    "details",
    { id: "house" },
    h("summary", {}, "House rules ", count),
    rows.map((each) => each.element),
    h("div.buttons", {}, reset),
  );
  function show(settings) {
    inForce = settings;
    const changes = Object.keys(settings.house);
    fill(count, changes.length > 0 && counted(changes.length, "change"));
    for (const each of rows) {
      each.show(settings.house[each.name] ?? preset()[each.name], changes.includes(each.name));
    }
  }
  return { element, show };
}

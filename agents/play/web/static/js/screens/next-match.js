// The settings in force, and the rival and rules of the next match.

import { set, setup } from "../state.js";
import { digest } from "../storage/saved.js";
import { saved, update } from "../storage/store.js";
import { runCommand } from "../ui/commands.js";
import { h } from "../ui/dom.js";
import { asSettings, differences, fitsField } from "../ui/rule-words.js";
import { nameOf } from "../ui/words.js";
import { levelToOffer } from "./next-level.js";

/** @import { Settings } from "../storage/saved.js" */

function launchedRules() {
  const { preferred_rules: rules } = setup();
  return rules ? digest(JSON.stringify(rules)) : null;
}

/**
 * @template {keyof Settings} Name
 * @param {Name} name
 * @param {Settings[Name]} value
 */
export function choose(name, value) {
  const { rules, house } = settingsInForce();
  update(({ settings }) => {
    if (name === "rival") settings.declinedRival = setup().preferred;
    if (name === "rules" || name === "house") {
      Object.assign(settings, { rules, house, declinedRules: launchedRules() });
    }
    settings[name] = value;
  });
  set();
}

/**
 * The saved settings, with a rival and rules that are on offer. Those from the command line stand
 * in for the player's own, and are never saved over them, until the player picks others.
 * A house rule stays in `house` even if this preset already has it, in case the preset changes.
 * @returns {Settings}
 */
export function settingsInForce() {
  const { rivals, preferred, preferred_rules: launched, presets, rule_fields: fields } = setup();
  const settings = { ...saved().settings };
  if (preferred && preferred !== settings.declinedRival) settings.rival = preferred;
  if (launched && launchedRules() !== settings.declinedRules) {
    Object.assign(settings, asSettings(launched));
  }
  const rules = Object.hasOwn(presets, settings.rules) ? settings.rules : "standard";
  const valid = fields.filter((field) => fitsField(field, settings.house[field.name]));
  const house = Object.fromEntries(valid.map(({ name }) => [name, settings.house[name]]));
  const rival = rivals.includes(settings.rival) ? settings.rival : rivals[0];
  return { ...settings, rival, rules, house };
}

export function nextMatch() {
  const { rival, rules, house } = settingsInForce();
  const preset = setup().presets[rules];
  const isChanged = Object.keys(differences(house, preset)).length > 0;
  return { rival, rules: isChanged ? { ...preset, ...house } : rules };
}

/** After a run of wins or losses, a sentence and a button that deals against the next level. */
export function levelOffer() {
  const { rival } = settingsInForce();
  const offer = levelToOffer(saved().results, rival);
  if (!offer) return null;
  const onclick = () => {
    choose("rival", offer.level);
    runCommand("deal");
  };
  return h(
    "p.level-offer",
    {},
    `Three ${offer.won ? "wins" : "losses"} in a row against ${nameOf(rival)}. `,
    h("button.link", { onclick }, `Try ${nameOf(offer.level)}`),
  );
}

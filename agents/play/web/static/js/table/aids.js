// The help that the table gives, and when it gives none.

import { set, state } from "../state.js";
import { saved } from "../storage/store.js";
import { $ } from "../ui/dom.js";
import { guardIfTapped } from "../ui/guard.js";
import { splitMove } from "../ui/words.js";

/** @import { Panel } from "../state.js" */

/** There is room for the panels beside the table. */
const roomy = matchMedia("(min-width: 1000px)");

/** A real table remembers nothing for you. A lesson is no real table. */
export const remindsPlayer = () => !saved().settings.realTable || Boolean(state.exercise);

/** The hint, the card map and undo. A test of the player, or a match of two, has none of them. */
export const helpsPlayer = () =>
  remindsPlayer() &&
  !state.reply?.friend &&
  !["guide", "puzzle"].includes(state.exercise?.kind ?? "");

/** What to light up: the hint's moves, or else the lesson's. */
export function advice() {
  const moves = (state.hint?.moves ?? [state.exercise?.lesson().move ?? ""]).map(splitMove);
  return { verbs: moves.map(({ verb }) => verb), cards: moves.map(({ card }) => card) };
}

/** @param {Panel} name */
export function togglePanel(name) {
  const [panel, wasOpen] = [$(`panel-${name}`), state.panels.has(name)];
  const isAlwaysOpen = roomy.matches && (name === "history" || name === "scores");
  const panels = new Set(roomy.matches ? state.panels : []);
  if (wasOpen) panels.delete(name);
  else if (!isAlwaysOpen) panels.add(name);
  if (wasOpen) guardIfTapped(panel, $("main"));
  set({ panels });
  if (!wasOpen && name !== "hint") panel.focus();
}

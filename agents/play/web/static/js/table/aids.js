// The help that the table gives, and when it gives none.

import { set, state } from "../state.js";
import { saved } from "../storage/store.js";
import { $ } from "../ui/dom.js";
import { guardIfTapped } from "../ui/guard.js";
import { splitMove } from "../ui/words.js";

/** @import { Panel } from "../state.js" */

/** It matches where the panels have room beside the table. */
export const roomy = matchMedia("(min-width: 1000px)");

/** Whether past discards and pickups are listed. "Real table" hides them, except in exercises. */
export const remindsPlayer = () => !saved().settings.realTable || Boolean(state.exercise);

/** Whether the hint, card map and undo are on offer: not in the guide, puzzles or pass and play. */
export const helpsPlayer = () =>
  remindsPlayer() &&
  !state.reply?.friend &&
  !["guide", "puzzle"].includes(state.exercise?.kind ?? "");

/** The verbs and cards to light up: those of the hint's moves, or else of the lesson's move. */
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

// The table's tools and the panels that they open. The coach fills the hint and the card map.

import { currentScreen, nameAt, set, shown, state } from "../state.js";
import { saved } from "../storage/store.js";
import { chip } from "../ui/cards.js";
import { $, enable, h, icon, refill } from "../ui/dom.js";
import { guardIfTapped } from "../ui/guard.js";
import { RIVAL, splitMove, YOU } from "../ui/words.js";

/** @import { Card, Table } from "../engine/types.js" */
/** @import { Panel } from "../state.js" */

/** It matches where the panels have room beside the table. */
const roomy = matchMedia("(min-width: 1000px)");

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

/** @param {Table} table */
function discardHistory({ history, upcard }) {
  /** @type {(seat: number, verb: string) => Card[]} */
  const cardsOf = (seat, verb) =>
    history
      .filter((event) => event.seat === seat && splitMove(event.move).verb === verb)
      .flatMap(({ card }) => card ?? []);
  /** @type {(label: string, cards: Card[]) => HTMLElement[]} */
  const row = (label, cards) => [
    h("dt", {}, label),
    h("dd", {}, cards.length ? cards.map(chip) : "Nothing yet"),
  ];
  const rows = [RIVAL, YOU].map((seat) => [
    row(`${nameAt(seat)} took`, cardsOf(seat, "take")),
    row(`${nameAt(seat)} threw`, cardsOf(seat, "discard")),
  ]);
  return h("dl.history", {}, rows, row("First upcard", [upcard]));
}

const sideways = matchMedia("(max-height: 520px) and (orientation: landscape)");

/** Each control exists once. What a narrow screen keeps in the menu, a wide one lays out. */
export function placeControls() {
  function place() {
    if (roomy.matches) {
      $("title").after($("places"));
      $("tool-menu").before($("tool-map"));
    } else {
      $("menu-body").append($("places"));
      $("menu-tools").prepend($("tool-map"));
    }
    // With no room beside the table, a hint takes the place of the prompt, and so covers nothing.
    $(roomy.matches || sideways.matches ? "panels" : "turn").prepend($("panel-hint"));
  }
  for (const screen of [roomy, sideways]) screen.addEventListener("change", place);
  place();
}

function renderSoundSwitch() {
  const { sound } = saved().settings;
  refill($("sound"), icon(sound ? "sound" : "mute"), h("span", {}, "Sound"));
  $("sound").setAttribute("aria-pressed", String(sound));
}

export function renderPanels() {
  const { table, panels, busy } = state;
  const isHelped = helpsPlayer();
  const offered = /** @type {const} */ ([
    ["hint", table && isHelped],
    ["map", table && isHelped],
    ["history", table && remindsPlayer()],
    ["scores", true],
  ]);
  for (const [name, isOffered] of offered) {
    if (!isOffered) panels.delete(name);
    $(`panel-${name}`).hidden = $(`tool-${name}`).hidden = !isOffered;
    $(`panel-${name}`).classList.toggle("open", panels.has(name));
    $(`tool-${name}`).setAttribute("aria-expanded", String(panels.has(name)));
  }
  enable($("tool-hint"), !busy);
  for (const button of [$("undo"), $("replay")]) {
    button.hidden = !isHelped;
    enable(button, shown().reply.can_undo && !busy);
  }
  const isAtTable = currentScreen() === "table";
  $("sorts").hidden = !isAtTable;
  $("hide-cards").hidden = !isAtTable || !shown().reply.friend;
  renderSoundSwitch();
  refill($("history-body"), table && remindsPlayer() && discardHistory(table));
}

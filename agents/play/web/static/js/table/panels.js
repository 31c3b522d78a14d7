// The table's tools and the panels that they open. The coach fills the hint and the card map.

import { currentScreen, nameAt, shown, state } from "../state.js";
import { saved } from "../storage/store.js";
import { chip } from "../ui/cards.js";
import { $, enable, fill, h, icon } from "../ui/dom.js";
import { RIVAL, splitMove, YOU } from "../ui/words.js";
import { helpsPlayer, remindsPlayer, roomy } from "./aids.js";

/** @import { Card, Table } from "../engine/types.js" */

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
  if ($("sound").getAttribute("aria-pressed") === String(sound)) return;
  fill($("sound"), icon(sound ? "sound" : "mute"), h("span", {}, "Sound"));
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
  fill($("history-body"), table && remindsPlayer() && discardHistory(table));
}

// The panels beside the table, or over it on a small screen. The coach fills its own two.

import { nameAt, shown, state } from "../state.js";
import { chip } from "../ui/cards.js";
import { $, enable, fill, h } from "../ui/dom.js";
import { RIVAL, splitMove, YOU } from "../ui/words.js";
import { helpsPlayer, remindsPlayer } from "./aids.js";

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
  fill($("history-body"), table && remindsPlayer() && discardHistory(table));
}

// The panels beside the table, or over it on a small screen.

import { rivalName, set, state } from "../state.js";
import { chip } from "../ui/cards.js";
import { $, enable, fill, h } from "../ui/dom.js";
import { RIVAL, splitMove, YOU } from "../ui/words.js";

const roomy = matchMedia("(min-width: 1000px)");

export function togglePanel(name) {
  const wasOpen = state.panels.has(name);
  const panels = new Set(roomy.matches ? state.panels : []);
  if (wasOpen) panels.delete(name);
  else panels.add(name);
  set({ panels });
  if (!wasOpen && name !== "hint") $(`panel-${name}`).focus();
}

function discardHistory({ history, upcard }) {
  const cardsOf = (seat, verb) =>
    history.filter((event) => event.seat === seat && splitMove(event.move).verb === verb);
  const row = (label, events) => [
    h("dt", {}, label),
    h("dd", {}, events.length ? events.map(({ card }) => chip(card)) : "Nothing yet"),
  ];
  return h(
    "dl.history",
    {},
    row(`${rivalName()} took`, cardsOf(RIVAL, "take")),
    row(`${rivalName()} threw`, cardsOf(RIVAL, "discard")),
    row("You took", cardsOf(YOU, "take")),
    row("You threw", cardsOf(YOU, "discard")),
    row("First upcard", [{ card: upcard }]),
  );
}

export function renderPanels() {
  const { table, reply, panels, busy } = state;
  const available = { hint: table, map: table, history: table, scores: true };
  for (const [name, isAvailable] of Object.entries(available)) {
    if (!isAvailable) panels.delete(name);
    $(`panel-${name}`).hidden = !isAvailable;
    $(`panel-${name}`).classList.toggle("open", panels.has(name));
    $(`tool-${name}`).setAttribute("aria-expanded", panels.has(name));
    $(`tool-${name}`).hidden = !table && name !== "scores";
  }
  enable($("tool-hint"), !busy);
  enable($("undo"), reply.can_undo && !busy);
  enable($("replay"), reply.can_undo && !busy);
  if (table) fill($("history-body"), discardHistory(table));
}

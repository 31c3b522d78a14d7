// The panels beside the table, or over it on a small screen.

import { Refusal, ask } from "./api.js";
import { beliefMap } from "./beliefs.js";
import { chip, withChips } from "./cards.js";
import { $, enable, fill, h } from "./dom.js";
import { announce, notify } from "./notices.js";
import { markAssisted } from "./session.js";
import { rivalName, set, state } from "./state.js";
import { saved } from "./store.js";
import { ENDINGS, RIVAL, YOU, moveLabel, percent, splitMove } from "./words.js";

const roomy = matchMedia("(min-width: 1000px)");

/** The position that the card map was last asked about. */
let mapped = null;

export function togglePanel(name) {
  const wasOpen = state.panels.has(name);
  const panels = new Set(roomy.matches ? state.panels : []);
  if (wasOpen) panels.delete(name);
  else panels.add(name);
  set({ panels });
  if (!wasOpen && name !== "hint") $(`panel-${name}`).focus();
}

/** The coach's answer about the position on screen, or null if the table has moved on since. */
async function consult(path) {
  const { match } = state;
  markAssisted();
  try {
    const answer = await ask(path, { record: match.record });
    return match === state.match ? answer : null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify("refused", `The coach cannot help: ${error.message}.`);
    return null;
  }
}

export async function toggleHint() {
  if (state.hint && state.panels.has("hint")) return set({ hint: null });
  if (state.busy || !state.table) return;
  const hint = await consult("hint");
  if (!hint) return;
  state.hint = hint;
  if (state.panels.has("hint")) set();
  else togglePanel("hint");
  announce(`Hint: ${moveLabel(hint.moves[0].move)}. ${hint.moves[0].reason}`);
}

async function keepMapCurrent() {
  if (state.busy || mapped === state.match) return;
  mapped = state.match;
  const answer = await consult("beliefs");
  if (answer) set({ chances: answer.chances });
}

function hintList({ moves }) {
  const items = moves.map(({ move, probability, reason }) =>
    h(
      "li",
      { "--share": probability, "data-move": move },
      h(
        "p.advice",
        {},
        h("b", {}, withChips(moveLabel(move))),
        h("span", {}, percent(probability)),
      ),
      h("p", {}, withChips(reason)),
    ),
  );
  return [
    h("ol.hints", {}, items),
    h("p.aside", {}, "How strongly the champion prefers each move."),
  ];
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

function scoreSheet({ rounds, scores }) {
  const rows = rounds.map(({ kind, winner, points }, index) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("span", {}, index + 1), ` ${ENDINGS[kind]}`),
      [YOU, RIVAL].map((seat) => h("td", {}, seat === winner ? points : "–")),
    ),
  );
  const heads = ["Round", "You", rivalName()].map((text) => h("th", { scope: "col" }, text));
  const totals = [h("th", { scope: "row" }, "Total"), scores.map((score) => h("td", {}, score))];
  return [
    h(
      "table.sheet",
      {},
      h("thead", {}, h("tr", {}, heads)),
      h("tbody", {}, rows),
      h("tfoot", {}, h("tr", {}, totals)),
    ),
    h("p.aside", {}, howItCounts()),
  ];
}

function howItCounts() {
  const { match, results } = saved();
  if (match?.practice) return "An imported record is not counted in the statistics.";
  const result = results.find(({ id }) => id === match?.id);
  if (result && !state.reply.standing.is_over) return "This match has been counted already.";
  return (result ?? match)?.assisted
    ? "Played with help, so counted apart in the statistics."
    : "The coach and undo mark a match as played with help.";
}

export function renderPanels() {
  const { table, hint, chances, reply, panels, busy } = state;
  const available = { hint, map: table, history: table, scores: true };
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
  if (hint) fill($("hint-body"), hintList(hint));
  if (table) fill($("history-body"), discardHistory(table));
  fill($("scores-body"), scoreSheet(reply.standing));
  if (!panels.has("map")) return fill($("map-body"));
  if (!chances) keepMapCurrent();
  else if (!busy) fill($("map-body"), beliefMap(chances, table));
}

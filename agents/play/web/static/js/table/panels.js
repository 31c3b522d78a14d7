// The panels beside the table, or over it on a small screen.

import { failure } from "../review/coaching.js";
import { hintList } from "../review/hint.js";
import { beliefMap } from "../review/rival-cards.js";
import { rivalName, set, state } from "../state.js";
import { markAssisted } from "../storage/session.js";
import { chip } from "../ui/cards.js";
import { $, enable, fill, h } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { RIVAL, splitMove, YOU } from "../ui/words.js";
import { ask } from "../workers/ask.js";

const roomy = matchMedia("(min-width: 1000px)");

/** For the hint and the map: the `match` last asked about, and then its `answer` or `error`. */
const asked = { hint: {}, map: {} };
/** What each of the two shows. Drawing it again would lose the reader's place. */
const drawn = {};

export function togglePanel(name) {
  const wasOpen = state.panels.has(name);
  const panels = new Set(roomy.matches ? state.panels : []);
  if (wasOpen) panels.delete(name);
  else panels.add(name);
  set({ panels });
  if (!wasOpen && name !== "hint") $(`panel-${name}`).focus();
}

/** An answer counts as help only if it is shown: the panel is open, on the same position. */
async function consult(name, path, onShown) {
  const request = (asked[name] = { match: state.match });
  try {
    request.answer = await ask(path, { record: request.match.record });
  } catch (error) {
    request.error = failure(error, () => {
      consult(name, path, onShown);
      set();
    });
  }
  if (request !== asked[name]) return;
  if (request.match !== state.match || !state.panels.has(name)) asked[name] = {};
  else if (request.answer) {
    markAssisted(request.match.record);
    onShown?.(request.answer);
  }
  set();
}

export function toggleHint() {
  if (state.panels.has("hint")) {
    state.hint = null;
    return togglePanel("hint");
  }
  if (state.busy || !state.table) return;
  state.hint = null;
  consult("hint", "hint", (hint) => {
    state.hint = hint;
    announce(`Hint: ${hint.moves[0].label}. ${hint.moves[0].reason}`);
  });
  togglePanel("hint");
}

function draw(name, key, content) {
  if (drawn[name] !== key) fill($(`${name}-body`), content());
  drawn[name] = key;
}

function renderHint() {
  const { answer, error } = asked.hint;
  const thinking = () => h("p.thinking", { role: "status" }, "Playing out your best moves…");
  draw("hint", answer ?? error ?? asked.hint, () =>
    answer ? hintList(answer) : (error ?? thinking()),
  );
}

/** The last turn's chances are never shown for this one, nor while moves are being played. */
function renderMap() {
  const { match, table, busy } = state;
  if (!busy && asked.map.match !== match) consult("map", "beliefs");
  const { answer, error } =
    asked.map.match === match && table === state.reply.table ? asked.map : {};
  draw("map", answer ?? error ?? table, () => error ?? beliefMap(answer?.chances, table));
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
  const { table, match, reply, panels, busy } = state;
  const hint = asked.hint.match === match && (state.hint || !asked.hint.answer);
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
  if (panels.has("hint")) renderHint();
  if (table) fill($("history-body"), discardHistory(table));
  if (panels.has("map")) renderMap();
  else draw("map", null, () => []);
}

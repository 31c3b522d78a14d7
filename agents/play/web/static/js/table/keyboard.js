// Arrows for the hand, and a letter for each command.

import { set, state } from "../state.js";
import { saved } from "../storage/store.js";
import { runCommand } from "../ui/commands.js";
import { $ } from "../ui/dom.js";
import { moveCard, orderedCards, slotOf } from "./hand.js";

const LETTERS = {
  d: "draw",
  t: "take",
  p: "pass",
  k: "knock",
  b: "bigGin",
  h: "hint",
  m: "map",
  l: "history",
  s: "sort",
  u: "undo",
  n: "nextRound",
  r: "review",
};

function alongTheHand({ key, shiftKey }) {
  const cards = orderedCards();
  const current = state.selected ?? document.activeElement.dataset.card;
  const from = cards.indexOf(current ?? state.table.just_drawn ?? cards.at(-1));
  const stride = current ? 1 : 0;
  const wanted = { ArrowLeft: from - stride, ArrowRight: from + stride, Home: 0, End: -1 }[key];
  if (wanted === undefined) return false;
  const place = (wanted + cards.length) % cards.length;
  const card = cards[shiftKey ? from : place];
  if (shiftKey) moveCard(card, place);
  set({ selected: card, objection: null });
  slotOf(card).focus();
  return true;
}

export function listenToKeyboard() {
  addEventListener("keydown", (event) => {
    // A held Enter must not run on through the buttons that appear under it.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if ($("room").hidden || document.querySelector("dialog[open]")) return;
    const command = saved().settings.shortcuts && !event.repeat && LETTERS[event.key.toLowerCase()];
    if (event.key === "Escape") set({ selected: null, hint: null, panels: new Set() });
    else if (command) runCommand(command);
    else if (!state.table || !alongTheHand(event)) return;
    event.preventDefault();
  });
}

// Arrows for the hand, and a letter for each command.

import { currentScreen, set, shownTable, state } from "../state.js";
import { saved } from "../storage/store.js";
import { runCommand } from "../ui/commands.js";
import { openDialogs } from "../ui/dialogs.js";
import { $, targetOf } from "../ui/dom.js";
import { moveCard, orderedCards, slotOf } from "./hand.js";

/** @type {Record<string, string>} These letters run a command, which says why if it cannot. */
const MOVES = { d: "draw", t: "take", p: "pass", k: "knock", b: "bigGin", s: "sort" };
/** @type {Record<string, string>} These letters press a button, if it is on offer. */
const BUTTONS = {
  h: "tool-hint",
  m: "tool-map",
  l: "tool-history",
  u: "undo",
  n: "next-round",
  r: "review-round",
};

/**
 * Choose or move a card by an arrow, Home or End. It returns whether the key was one of those.
 * @param {KeyboardEvent} event
 */
function alongTheHand(event) {
  const cards = orderedCards();
  const current = state.selected ?? targetOf(event, ".slot")?.dataset.card;
  const from = cards.indexOf(current ?? shownTable().just_drawn ?? cards[cards.length - 1]);
  const stride = current ? 1 : 0;
  const steps = { ArrowLeft: from - stride, ArrowRight: from + stride, Home: 0, End: -1 };
  const wanted = Object.entries(steps).find(([key]) => key === event.key)?.[1];
  if (wanted === undefined) return false;
  const place = (wanted + cards.length) % cards.length;
  const card = cards[event.shiftKey ? from : place];
  if (event.shiftKey) moveCard(card, place);
  set({ selected: card, objection: null });
  slotOf(card).focus();
  return true;
}

/**
 * Act on a letter. It returns whether the letter is a shortcut on this screen.
 * @param {string} letter
 */
function shortcut(letter) {
  const button = BUTTONS[letter] && $(BUTTONS[letter]);
  if (button && !button.closest("[hidden]")) button.click();
  else if (MOVES[letter] && currentScreen() === "table") runCommand(MOVES[letter]);
  else return false;
  return true;
}

export function listenToKeyboard() {
  addEventListener("keydown", (event) => {
    // A held Enter must not run on through the buttons that appear under it.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if ($("room").hidden || openDialogs().length) return;
    if (event.key === "Escape") return set({ selected: null, hint: null, panels: new Set() });
    const isShortcut =
      saved().settings.shortcuts && !event.repeat && shortcut(event.key.toLowerCase());
    if (isShortcut || (currentScreen() === "table" && alongTheHand(event))) event.preventDefault();
  });
}

// Pass-and-play's screen between turns. It shows only what both players have seen.

import { currentScreen, nameAt, set, shownTable, state } from "../state.js";
import { announceTurn } from "../table/playback.js";
import { withChips } from "../ui/cards.js";
import { $, all, fill, refill } from "../ui/dom.js";
import { distance, lastPress, SAME_SPOT_PX } from "../ui/guard.js";
import { lastTurn } from "../ui/words.js";

/** The elements that can tell of the last player's hand, to the eye or to a screen reader. */
const PRIVATE = "#hand > *, #deadwood, #prompt, #discard, #knock, #announcer";

/**
 * The button stands where the rival's cards were, far from the hand and the move's buttons. If the
 * turn ended with a tap near there, it moves down, so that more taps on one spot never show a hand.
 */
function standClear() {
  const press = lastPress();
  $("handover").classList.remove("low");
  const isNear = press !== null && distance($("handover-show"), press) < SAME_SPOT_PX;
  $("handover").classList.toggle("low", isNear);
}

/** @param {string} [before] The screen that was on show. */
export function renderHandover(before) {
  const { seat, history } = shownTable();
  const turn = lastTurn(history, 1 - seat);
  for (const element of all(PRIVATE)) fill(element);
  refill($("handover-title"), `Pass the device to ${nameAt(seat)}`);
  refill(
    $("handover-news"),
    turn ? withChips(`${nameAt(1 - seat)} ${turn}.`) : "The cards are dealt.",
  );
  refill($("handover-show"), `I am ${nameAt(seat)}: show my cards`);
  if (before !== "handover") standClear();
}

export function hideCards() {
  if (state.reply?.friend && currentScreen() === "table") set({ holder: null, selected: null });
}

export function showCards() {
  if (state.busy) return;
  set({ holder: shownTable().seat });
  announceTurn(shownTable());
}

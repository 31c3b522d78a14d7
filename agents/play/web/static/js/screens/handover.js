// Pass-and-play's screen between turns. It shows only what both players have seen.

import { nameAt, set, shownTable, state } from "../state.js";
import { announceTurn } from "../table/playback.js";
import { withChips } from "../ui/cards.js";
import { $, all, fill } from "../ui/dom.js";
import { lastTurn } from "../ui/words.js";

/** All that has said something of the last player's hand, to the eye or to a screen reader. */
const PRIVATE = "#hand > *, #deadwood, #prompt, #discard, #knock, #announcer";

export function renderHandover() {
  const { seat, history } = shownTable();
  const turn = lastTurn(history, 1 - seat);
  for (const element of all(PRIVATE)) fill(element);
  fill($("handover-title"), `Pass the device to ${nameAt(seat)}`);
  fill(
    $("handover-news"),
    turn ? withChips(`${nameAt(1 - seat)} ${turn}.`) : "The cards are dealt.",
  );
  fill($("handover-show"), `I am ${nameAt(seat)}: show my cards`);
}

export function showCards() {
  if (state.busy) return;
  set({ holder: shownTable().seat });
  announceTurn(shownTable());
}

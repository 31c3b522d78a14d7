// The screens for study and for the player's records. The page opens without this module and all
// that only it imports, and loads them when one of them is first wanted.

import { openLink } from "./links/open.js";
import { addRecordControls } from "./records/controls.js";
import { addStudyControls } from "./review/controls.js";
import { itsCardsButton, openFair, playItsCards } from "./screens/fair.js";
import { set, shown, state } from "./state.js";
import { addCommands } from "./ui/commands.js";
import { h } from "./ui/dom.js";
import { addTo } from "./ui/places.js";

function deckLinks() {
  const check = h("button.link", { "data-command": "fair" }, "See the deck");
  const round = shown().reply.standing.rounds.length - 1;
  return !state.exercise && h("p.links", {}, check, itsCardsButton(round));
}

addRecordControls();
addStudyControls();
addTo("result", deckLinks);
addCommands({
  fair: openFair,
  playItsCards: (button) => playItsCards(Number(button?.dataset.round)),
  openLink,
});
// The listeners that have just been added have yet to see the state.
set();

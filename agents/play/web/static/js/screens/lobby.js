// The screen before a match.

import { state } from "../state.js";
import { saved } from "../storage/store.js";
import { picture } from "../ui/cards.js";
import { addCommands } from "../ui/commands.js";
import { $, fill, refill } from "../ui/dom.js";
import { playDaily, todaysNews } from "./daily.js";
import { levelOffer } from "./next-match.js";

export function buildLobby() {
  addCommands({ daily: playDaily });
  fill($("lobby-fan"), ["9s", "Td", "Jc", "Qh", "Ks"].map(picture));
}

export function renderLobby() {
  const { match, results, past } = saved();
  const isFirstVisit = !match && !results.length && !past.length;
  $("lobby").classList.toggle("first-visit", isFirstVisit);
  refill(
    $("lobby-guide").children[1],
    isFirstVisit ? "New to Gin Rummy? Learn it in a minute" : "Learn the game in a minute",
  );
  refill($("lobby-daily").children[1], todaysNews());
  refill($("lobby-level"), levelOffer());
  $("lobby-back").hidden = !state.reply;
  $("lobby-warning").hidden = !match || match.standing?.over || match.standing?.begun === false;
}

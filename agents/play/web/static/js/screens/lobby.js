// The screen before a match.

import { state } from "../state.js";
import { todaysDeal, unfinishedDaily } from "../storage/deals.js";
import { saved } from "../storage/store.js";
import { picture } from "../ui/cards.js";
import { $, fill } from "../ui/dom.js";
import { addedTo } from "../ui/places.js";
import { dateText, RIVAL, YOU } from "../ui/words.js";
import { levelOffer } from "./next-match.js";

export function buildLobby() {
  fill($("lobby-fan"), ["9s", "Td", "Jc", "Qh", "Ks"].map(picture));
  fill($("lobby-offers"), [...$("lobby-offers").children], addedTo("lobby"));
}

function todaysNews() {
  if (unfinishedDaily(saved())) return "Go on with today's match";
  const { past } = saved();
  const { standing } =
    past.find((each) => each.deal === todaysDeal() && !each.swapped && each.standing?.over) ?? {};
  if (!standing) return `${dateText(Date.now())} · the same for all`;
  const { winner, scores } = standing;
  return `You ${winner === null ? "drew" : ["won", "lost"][winner]} it, ${scores[YOU]} to ${scores[RIVAL]}`;
}

export function renderLobby() {
  const { match, results, past } = saved();
  const isFirstVisit = !match && !results.length && !past.length;
  $("lobby").classList.toggle("first-visit", isFirstVisit);
  fill(
    $("lobby-guide").children[1],
    isFirstVisit ? "New to Gin Rummy? Learn it in a minute" : "Learn the game in a minute",
  );
  fill($("lobby-daily").children[1], todaysNews());
  const offer = levelOffer();
  if ($("lobby-level").textContent !== (offer?.textContent ?? "")) fill($("lobby-level"), offer);
  $("lobby-back").hidden = !state.reply;
  $("lobby-warning").hidden = !match || match.standing?.over || match.standing?.begun === false;
}

// The screen before a match.

import { state } from "../state.js";
import { todaysDeal } from "../storage/deals.js";
import { saved } from "../storage/store.js";
import { picture } from "../ui/cards.js";
import { $, fill } from "../ui/dom.js";
import { addedTo } from "../ui/places.js";
import { dateText, RIVAL, YOU } from "../ui/words.js";

export function buildLobby() {
  fill($("lobby-fan"), ["9s", "Td", "Jc", "Qh", "Ks"].map(picture));
  $("lobby-offers").append(...fill(document.createElement("div"), addedTo("lobby")).children);
}

function todaysNews({ past }) {
  const { standing } = past.find((each) => each.deal === todaysDeal() && each.standing?.over) ?? {};
  if (!standing) return `${dateText(Date.now())} · the same cards for everyone`;
  const { winner, scores } = standing;
  return `You ${["won", "lost"][winner] ?? "drew"} it, ${scores[YOU]} to ${scores[RIVAL]}`;
}

export function renderLobby() {
  const { match, results, past } = saved();
  const isFirstVisit = !match && !results.length && !past.length;
  $("lobby").classList.toggle("first-visit", isFirstVisit);
  fill(
    $("lobby-guide").lastElementChild,
    isFirstVisit ? "New to Gin Rummy? Learn it in a minute" : "Learn the game in a minute",
  );
  fill($("lobby-daily").lastElementChild, todaysNews(saved()));
  $("lobby-back").hidden = !state.reply;
  $("lobby-warning").hidden = !match || match.standing?.over || match.standing?.begun === false;
}

// The player's hand: its order, and its cards as buttons.

import { discardOption, set, state } from "../state.js";
import { saved, update } from "../storage/store.js";
import { byRank, bySuit, cardName, chip, meldKind, picture } from "../ui/cards.js";
import { $, fill, h } from "../ui/dom.js";
import { glide } from "../ui/motion.js";
import { announce } from "../ui/notices.js";

import { advice } from "./aids.js";

const SORTS = {
  melds: () => 0,
  rank: (a, b) => byRank(a, b) || bySuit(a, b),
  suit: (a, b) => bySuit(a, b) || byRank(a, b),
};

/** What holds the order that the player has dragged the cards into. */
const arranged = (data) => state.exercise ?? data.match ?? {};
const ownOrder = () => arranged(saved()).order;
const sortInForce = () => (ownOrder() ? null : saved().settings.sort);

export const slotOf = (card) => $("hand").querySelector(`[data-card="${card}"]`);
export const handCard = (card) => slotOf(card).querySelector(".card");

/** Left to right. */
export function orderedCards() {
  const { melds, unmelded } = state.table.hand;
  const cards = [...melds.flat(), ...unmelded];
  if (!ownOrder()) return cards.sort(SORTS[sortInForce()]);
  return [...new Set([...ownOrder().filter((card) => cards.includes(card)), ...cards])];
}

/** A `card` about to join the hand goes where it was dropped, or on the right of an arranged hand. */
export function keepOrder(holder, card, place) {
  if (!holder.order && place === undefined) return;
  holder.order = orderedCards();
  holder.order.splice(place ?? holder.order.length, 0, card);
}

export function forgetOrder(holder) {
  holder.order = null;
}

export function sortBy(sort) {
  update((data) => {
    data.settings.sort = sort;
    arranged(data).order = null;
  });
  set();
  announce(`Sorted by ${sort}.`);
}

export function nextSort() {
  const sorts = Object.keys(SORTS);
  sortBy(sorts[(sorts.indexOf(sortInForce()) + 1) % sorts.length]);
}

export function moveCard(card, place) {
  const before = orderedCards();
  if (!before.includes(card) || before.indexOf(card) === place) return;
  const order = before.filter((other) => other !== card);
  order.splice(place, 0, card);
  update((data) => (arranged(data).order = order));
  set();
  announce(`${cardName(card)} moved to place ${place + 1}.`);
}

function dress(slot, card, previous, next) {
  const { hand, just_drawn: drawn, just_taken: taken } = state.table;
  const groupOf = (each) => hand.melds.findIndex((meld) => meld.includes(each));
  const group = groupOf(card);
  const kind = group < 0 ? "Deadwood" : meldKind(hand.melds[group]);
  const grouped = sortInForce() === "melds";
  slot.dataset.meld = group;
  slot.classList.toggle("group-end", grouped && groupOf(next) !== group);
  slot.classList.toggle("drawn", card === drawn);
  slot.classList.toggle("locked", card === taken);
  slot.classList.toggle("advised", card === advice().card);
  slot.setAttribute("aria-pressed", card === state.selected);
  const opensGroup = grouped && (!previous || groupOf(previous) !== group);
  slot.lastChild.textContent = opensGroup && group >= 0 ? kind : "";
  const notes = [
    cardName(card),
    group < 0 ? "deadwood" : `in a ${kind.toLowerCase()}`,
    card === drawn && (card === taken ? "just taken, cannot go back this turn" : "just drawn"),
    discardOption(card) && `discarding leaves ${discardOption(card).hand.deadwood}`,
  ];
  slot.setAttribute("aria-label", notes.filter(Boolean).join(", "));
}

/** With eleven cards, what counts is the deadwood that a discard leaves. */
function renderDeadwood() {
  const { hand, discards, legal, knock_limit: limit } = state.table;
  const chosen = discardOption(state.selected);
  const option = chosen ?? (legal.includes("big-gin") ? null : discards[0]);
  const { deadwood } = option?.hand ?? hand;
  const after = option && (chosen ? ["without ", chip(chosen.card), " · "] : "at best · ");
  $("deadwood").classList.toggle("low", deadwood <= limit);
  fill(
    $("deadwood"),
    "Deadwood ",
    h("b", {}, deadwood),
    h("small", {}, " ", after, limit ? `knock at ${limit}` : "gin only"),
  );
}

export function renderHand() {
  const cards = orderedCards();
  const old = new Map([...$("hand").children].map((slot) => [slot.dataset.card, slot]));
  const places = new Map(
    [...old].map(([card, slot]) => [card, slot.firstChild.getBoundingClientRect()]),
  );
  const focused = document.activeElement;
  const tabStop = [state.selected, state.table.just_drawn].find(Boolean) ?? cards.at(-1);
  const slots = cards.map((card, place) => {
    const slot =
      old.get(card) ?? h("button.slot", { "data-card": card }, picture(card), h("span.bracket"));
    dress(slot, card, cards[place - 1], cards[place + 1]);
    slot.tabIndex = card === tabStop ? 0 : -1;
    return slot;
  });
  if (cards.join() !== [...old.keys()].join()) {
    fill($("hand"), slots);
    if (slots.includes(focused)) focused.focus({ preventScroll: true });
    for (const card of cards) if (places.has(card)) glide(handCard(card), places.get(card));
  }
  for (const button of $("sorts").children) {
    button.setAttribute("aria-pressed", button.dataset.sort === sortInForce());
  }
  renderDeadwood();
}

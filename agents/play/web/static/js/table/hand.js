// The player's hand: its cards as buttons, and the order that the player has put them in.

import { discardOption, ownSeat, set, shownTable, state } from "../state.js";
import { saved, update } from "../storage/store.js";
import { cardName, chip, meldKind, picture } from "../ui/cards.js";
import { $, all, fill, h, refill } from "../ui/dom.js";
import { glide } from "../ui/motion.js";
import { announce } from "../ui/notices.js";
import { YOU } from "../ui/words.js";
import { advice } from "./aids.js";
import { firstRowLength, inOrder, placed, sorted } from "./arrangement.js";

/**
 * @import { Card } from "../engine/types.js"
 * @typedef {{order?: Card[] | null}} Ordered
 * @typedef {Ordered & {friend?: Ordered | null}} Holder A saved match, or an exercise.
 */

const SORTS = ["melds", "rank", "suit"];
/** Outside the Melds order the first row keeps its length, so that a draw moves no card over. */
const FIRST_ROW = 6;

/**
 * The object whose `order` is the one that the player at the table has dragged the cards into.
 * @param {Holder | null} holder
 * @returns {Ordered}
 */
const keeperIn = (holder) => (ownSeat() === YOU ? holder : holder?.friend) ?? {};
const keeper = (data = saved()) => keeperIn(state.exercise ?? data.match);
const sortInForce = () => (keeper().order ? "own" : saved().settings.sort);

export const slots = () => all(".slot", $("hand"));
/** @param {Card} card */
export const slotOf = (card) => all(`[data-card="${card}"]`, $("hand"))[0];
/** @param {Card} card */
export const handCard = (card) => slotOf(card).children[0];

/** The cards of the hand as they are shown, from left to right. */
export function orderedCards() {
  return inOrder(sorted(shownTable().hand, saved().settings.sort), keeper().order ?? []);
}

/**
 * A card about to join the hand goes where it was dropped, or on the right of an arranged hand.
 * @param {Holder} holder
 * @param {Card} card
 * @param {number} [place]
 */
export function keepOrder(holder, card, place) {
  const kept = keeperIn(holder);
  if (kept.order || place !== undefined) {
    kept.order = placed(kept.order ?? [], orderedCards(), card, place);
  }
}

/** @param {Holder} holder */
export function forgetOrder(holder) {
  holder.order = null;
  if (holder.friend) holder.friend.order = null;
}

/** Sort the hand. Without a `sort`, it takes the next one in turn. */
export function sortBy(sort = SORTS[(SORTS.indexOf(sortInForce()) + 1) % SORTS.length]) {
  update((data) => {
    data.settings.sort = sort;
    keeper(data).order = null;
  });
  set();
  announce(`Sorted by ${sort}.`);
}

/**
 * @param {Card} card
 * @param {number} place
 */
export function moveCard(card, place) {
  const cards = orderedCards();
  if (!cards.includes(card) || cards.indexOf(card) === place) return;
  update((data) => {
    keeper(data).order = placed(keeper(data).order ?? [], cards, card, place);
  });
  set();
  announce(`${cardName(card)} moved to place ${place + 1}.`);
}

/**
 * @param {HTMLElement} slot
 * @param {Card} card
 * @param {Card[]} cards The whole hand, in order.
 */
function dress(slot, card, cards) {
  const { hand, just_drawn: drawn, just_taken: taken } = shownTable();
  const place = cards.indexOf(card);
  /** @param {number} at */
  const meldAt = (at) => hand.melds.findIndex((meld) => meld.includes(cards[at]));
  const meld = meldAt(place);
  const kind = meld >= 0 && meldKind(hand.melds[meld]);
  const isGrouped = sortInForce() === "melds";
  slot.dataset.meld = String(meld);
  slot.classList.toggle("group-end", isGrouped && meldAt(place + 1) !== meld);
  slot.classList.toggle("drawn", card === drawn);
  slot.classList.toggle("locked", card === taken);
  slot.classList.toggle("advised", advice().cards.includes(card));
  slot.setAttribute("aria-pressed", String(card === state.selected));
  refill(slot.children[1], isGrouped && meldAt(place - 1) !== meld && kind);
  const option = discardOption(card);
  const notes = [
    cardName(card),
    kind ? `in a ${kind.toLowerCase()}` : "deadwood",
    card === drawn && (card === taken ? "just taken, cannot go back this turn" : "just drawn"),
    option && `discarding leaves ${option.hand.deadwood}`,
  ];
  slot.setAttribute("aria-label", notes.filter(Boolean).join(", "));
}

/** With eleven cards, what counts is the deadwood that a discard leaves. */
function renderDeadwood() {
  const { hand, discards, legal, knock_limit: limit } = shownTable();
  const chosen = discardOption(state.selected);
  const option = chosen ?? (legal.includes("big-gin") ? null : discards[0]);
  const { deadwood } = option?.hand ?? hand;
  const after = option && (chosen ? ["without ", chip(chosen.card), " · "] : "at best · ");
  $("deadwood").classList.toggle("low", deadwood <= limit);
  refill(
    $("deadwood"),
    "Deadwood ",
    h("b", {}, deadwood),
    h("small", {}, " ", after, limit ? `knock at ${limit}` : "gin only"),
  );
}

/**
 * Put the slots into the hand's two rows. On a wide screen, CSS joins the rows into one.
 * @param {HTMLElement[][]} rows
 */
function layOut(rows) {
  const focused = document.activeElement;
  rows.forEach((row, index) => {
    const element = $("hand").children[index];
    const isSame = row.length === element.children.length;
    if (!isSame || row.some((slot, place) => slot !== element.children[place])) fill(element, row);
    const gaps = row.slice(0, -1).filter((slot) => slot.classList.contains("group-end")).length;
    $("hand").style.setProperty(`--groups-${index}`, String(gaps + 1));
    $("hand").style.setProperty(`--covered-${index}`, String(row.length - gaps - 1));
  });
  rows
    .flat()
    .find((slot) => slot === focused)
    ?.focus({ preventScroll: true });
}

export function renderHand() {
  const [cards, table] = [orderedCards(), shownTable()];
  const old = new Map(slots().map((slot) => [slot.dataset.card, slot]));
  const isNewOrder = cards.join() !== [...old.keys()].join();
  const kept = isNewOrder ? cards.filter((card) => old.has(card)) : [];
  const places = kept.map((card) => handCard(card).getBoundingClientRect());
  const tabStop = state.selected ?? table.just_drawn ?? cards.at(-1);
  const dressed = cards.map((card) => {
    const slot =
      old.get(card) ?? h("button.slot", { "data-card": card }, picture(card), h("span.bracket"));
    dress(slot, card, cards);
    slot.tabIndex = card === tabStop ? 0 : -1;
    return slot;
  });
  const first = sortInForce() === "melds" ? firstRowLength(cards, table.hand.melds) : FIRST_ROW;
  layOut([dressed.slice(0, first), dressed.slice(first)]);
  for (const [index, card] of kept.entries()) glide(handCard(card), places[index]);
  for (const button of all("button", $("sorts"))) {
    button.setAttribute("aria-pressed", String(button.dataset.sort === sortInForce()));
  }
  renderDeadwood();
}

// The table during a round: the rival, the piles, the prompt and the buttons.

import { canPlay, rivalName, shown, shownTable, state } from "../state.js";
import { cardName, chip, picture, withChips } from "../ui/cards.js";
import { $, enable, fill, h, refill } from "../ui/dom.js";
import { guardIfTapped } from "../ui/guard.js";
import { lineOf } from "../ui/rivals.js";
import { capitalised, counted, lastTurn, rivalOf } from "../ui/words.js";
import { advice, remindsPlayer } from "./aids.js";
import { renderHand } from "./hand.js";
import { chosenEnding } from "./moves.js";
import { FEW_DRAWS, promptFor } from "./prompt.js";

/** @import { Card, Table } from "../engine/types.js" */

const PILE_CARDS_SHOWN = 3;

/** @type {Record<string, string>} What each part of the table last showed. */
const drawn = {};

/**
 * @param {string} part
 * @param {unknown} content
 */
function hasChanged(part, content) {
  const before = drawn[part];
  drawn[part] = JSON.stringify(content);
  return drawn[part] !== before;
}

/**
 * Redraw only on a real change, so that a card in flight or under a finger stays the same node.
 * @param {string} id
 * @param {(Card | null)[]} cards
 */
function stack(id, cards) {
  if (!hasChanged(id, cards)) return;
  const pictures = cards.map(picture);
  for (const [place, card] of pictures.entries()) {
    card.style.setProperty("--offset", String(place - (cards.length - 1) / 2));
  }
  fill($(id), pictures);
}

/** @param {Table} table */
function renderRival({ seat, rival_cards: count, rival_known: known, history }) {
  stack("rival-hand", Array(count).fill(null));
  $("rival-hand").setAttribute("aria-label", `${rivalName()} holds ${count} cards`);
  const { friend, record } = shown().reply;
  const turn = lastTurn(history, 1 - seat);
  refill($("rival-said"), turn ? withChips(capitalised(turn)) : !friend && lineOf(rivalOf(record)));
  refill($("rival-known"), remindsPlayer() && known.length > 0 && ["Holds ", known.map(chip)]);
}

/**
 * Where the upcard sets the knock limit or doubles the points, a sign beside the piles says so.
 * @param {Table} table
 */
function renderTerms({ knock_limit: limit, doubled }) {
  $("terms").hidden = !doubled && !shown().reply.standing.rule_values.upcard_sets_limit;
  refill(
    $("terms"),
    limit ? ["Knock at ", h("b", {}, limit)] : [h("b", {}, "Gin"), " only"],
    doubled && h("em", {}, " Points ×2"),
  );
}

/** @param {Table} table */
function renderPiles({ stock, draws_left: left, pile, phase }) {
  const low = left <= FEW_DRAWS;
  const stockText = low ? `${counted(left, "draw")} left` : `Stock · ${stock}`;
  stack("stock", Array(Math.min(stock, 1 + Math.ceil(stock / 8))).fill(null));
  $("stock").setAttribute("aria-label", `Stock, ${stock} cards, ${counted(left, "draw")} left`);
  refill($("stock-label"), stockText).classList.toggle("warning", low);

  const top = pile.at(-1);
  const cards = pile.slice(-PILE_CARDS_SHOWN);
  stack("pile", remindsPlayer() ? cards : cards.map((card) => (card === top ? card : null)));
  $("pile").setAttribute(
    "aria-label",
    `Discard pile, ${top ? `${cardName(top)} on top` : "empty"}`,
  );
  refill($("pile-label"), phase.endsWith("offer") ? "Upcard" : "Discards");

  enable($("stock"), canPlay("draw"));
  enable($("pile"), canPlay("take") || canPlay(`discard ${state.selected}`));
  $("stock").classList.toggle("advised", advice().verbs.includes("draw"));
  $("pile").classList.toggle("advised", advice().verbs.includes("take"));
}

/**
 * The buttons that are tapped every turn.
 * @param {Table} table
 */
function renderActions({ legal, phase, pile, to_move: mover, discards }) {
  const chosen = legal.includes(`discard ${state.selected}`) ? state.selected : null;
  for (const button of $("actions").querySelectorAll("button")) {
    const isDiscard = button.id === "discard";
    button.hidden = isDiscard ? !discards.length : !legal.includes(button.id);
    button.classList.toggle("advised", advice().verbs.includes(button.id));
    enable(button, !state.busy && (!isDiscard || Boolean(chosen)));
  }
  refill($("take"), "Take ", pile.slice(-1).map(chip));
  refill($("discard"), "Discard ", chosen && chip(chosen));
  // A tap on these meant something else a moment ago.
  if (hasChanged("turn", [phase, mover]))
    for (const id of ["actions", "pile"]) guardIfTapped($(id));
}

/**
 * The button that ends the round. It has a place of its own, on the other side of the hand.
 * @param {Table} table
 */
function renderEnding({ discards, knock_limit: limit }) {
  const ending = chosenEnding();
  const shownId = ending?.name === "big gin" ? "big-gin" : "knock";
  for (const id of ["knock", "big-gin"]) {
    $(id).hidden = !discards.length || id !== shownId;
    $(id).classList.toggle("advised", advice().verbs.includes(id));
    enable($(id), Boolean(ending) && !state.busy);
  }
  refill($("knock"), ending?.name === "gin" || !limit ? "Gin" : "Knock");
}

export function renderTable() {
  const [table, { waiting, objection }] = [shownTable(), state];
  const [headline, detail] = waiting ? ["Thinking…", "One moment, please."] : promptFor(table);
  $("table").dataset.turn = table.to_move === table.seat ? "you" : "rival";
  refill(
    $("prompt"),
    h("strong", {}, headline),
    " ",
    h("span", { class: objection && "objection" }, withChips(objection ?? detail)),
  );
  renderRival(table);
  renderTerms(table);
  renderPiles(table);
  renderActions(table);
  renderEnding(table);
  renderHand();
}

// The table during a round: the rival, the piles, the prompt and the buttons.

import { canPlay, rivalName, state } from "../state.js";
import { dayOf } from "../storage/deals.js";
import { saved } from "../storage/store.js";
import { cardName, chip, picture, withChips } from "../ui/cards.js";
import { $, enable, fill, h } from "../ui/dom.js";
import { capitalised, counted, deed, presetName, RIVAL, YOU } from "../ui/words.js";
import { advice } from "./aids.js";
import { renderHand } from "./hand.js";
import { knockOption } from "./moves.js";
import { FEW_DRAWS, promptFor } from "./prompt.js";

const PILE_CARDS_SHOWN = 3;

/** Redraw only on a real change, so that a card in flight or under a finger stays the same node. */
function stack(element, cards) {
  const key = JSON.stringify(cards);
  if (element.stacked === key) return;
  element.stacked = key;
  fill(element, cards.map(picture));
  [...element.children].forEach((card, place) => {
    card.style.setProperty("--offset", place - (cards.length - 1) / 2);
  });
}

function lastRivalTurn(history) {
  const end = history.findLastIndex(({ seat }) => seat === RIVAL) + 1;
  const start = history.slice(0, end).findLastIndex(({ seat }) => seat === YOU) + 1;
  return history.slice(start, end);
}

function renderRival({ rival_cards: count, rival_known: known, history }) {
  stack($("rival-hand"), Array(count).fill(null));
  $("rival-hand").setAttribute("aria-label", `${rivalName()} holds ${count} cards`);
  const turn = lastRivalTurn(history).map(deed).join(", ");
  fill($("rival-said"), withChips(capitalised(turn)));
  fill($("rival-known"), known.length > 0 && ["Holds ", known.map(chip)]);
}

/** Under some rules these change from round to round, so they stand beside the piles. */
function renderTerms({ knock_limit: limit, doubled }) {
  $("terms").hidden = state.reply.standing.rules === "standard";
  fill(
    $("terms"),
    limit ? ["Knock at ", h("b", {}, limit)] : [h("b", {}, "Gin"), " only"],
    doubled && h("em", {}, " Points ×2"),
  );
}

function renderPiles({ stock, draws_left: left, pile, phase }, advised) {
  const low = left <= FEW_DRAWS;
  const stockText = low ? `${counted(left, "draw")} left` : `Stock · ${stock}`;
  stack($("stock"), Array(Math.min(stock, 1 + Math.ceil(stock / 8))).fill(null));
  $("stock").setAttribute("aria-label", `Stock, ${stock} cards, ${counted(left, "draw")} left`);
  fill($("stock-label"), stockText).classList.toggle("warning", low);

  stack($("pile"), pile.slice(-PILE_CARDS_SHOWN));
  const top = pile.length ? `${cardName(pile.at(-1))} on top` : "empty";
  $("pile").setAttribute("aria-label", `Discard pile, ${top}`);
  fill($("pile-label"), phase.endsWith("offer") ? "Upcard" : "Discards");

  enable($("stock"), canPlay("draw"));
  enable($("pile"), canPlay("take") || canPlay(`discard ${state.selected}`));
  $("stock").classList.toggle("advised", advised === "draw");
  $("pile").classList.toggle("advised", advised === "take");
}

function renderActions({ legal, phase, pile, to_move: mover, knock_limit: limit }, advised) {
  const discarding = mover === YOU && phase === "discard";
  const option = knockOption();
  const canDiscard = legal.includes(`discard ${state.selected}`);
  const plain = (move) => [move, legal.includes(move), true];
  const buttons = [
    ...["pass", "draw", "take", "big-gin"].map(plain),
    ["discard", discarding, canDiscard],
    ["knock", discarding, Boolean(option)],
  ];
  for (const [id, shown, possible] of buttons) {
    $(id).hidden = !shown;
    $(id).classList.toggle("advised", id === advised);
    enable($(id), possible && !state.busy);
  }
  fill($("take"), "Take ", pile.length > 0 && chip(pile.at(-1)));
  fill($("discard"), "Discard ", canDiscard && chip(state.selected));
  fill($("knock"), option?.ending === "gin" || !limit ? "Gin" : "Knock");
}

export function renderScoreboard() {
  const { standing, record } = state.reply;
  for (const seat of [YOU, RIVAL]) {
    const element = $(`seat-${seat}`);
    fill(element.querySelector(".name"), seat === YOU ? "You" : rivalName());
    fill(element.querySelector("b"), standing.scores[seat]);
    element.style.setProperty("--share", Math.min(1, standing.scores[seat] / standing.target));
    element.classList.toggle("to-move", state.table?.to_move === seat);
  }
  const rules = standing.rules === "standard" ? "" : `${presetName(standing.rules)} · `;
  const goal = h("small", {}, ` ${rules}to ${standing.target}`);
  const isDaily = !state.exercise && dayOf(saved().match?.deal);
  fill($("round-label"), isDaily && "Daily · ", `Round ${record.rounds.length}`, goal);
}

export function renderTable() {
  const { table, waiting, objection } = state;
  const [headline, detail] = waiting ? ["Thinking…", "One moment, please."] : promptFor(table);
  $("table").dataset.turn = table.to_move === YOU ? "you" : "rival";
  fill(
    $("prompt"),
    h("strong", {}, headline),
    " ",
    h(objection ? "span.objection" : "span", {}, withChips(objection ?? detail)),
  );
  renderRival(table);
  renderTerms(table);
  renderPiles(table, advice().verb);
  renderActions(table, advice().verb);
  renderHand();
}

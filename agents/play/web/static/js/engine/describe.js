// What the page shows of a game, as JSON. Every rule is a compiled call.

import { RIVAL, seatOrNull, YOU } from "./game.js";
import { copy } from "./memory.js";
import { C, call, data, once, zeros } from "./module.js";
import { narrate, narrateMatch, narrateMove, narrateTally } from "./narration.js";
import { bit, cardIds, cardName, cardNames, moveName } from "./notation.js";
import { presetOf } from "./record.js";

/** @import { Bitboard, GameState, TableState, View } from "./data.js" */
/** @import { Game } from "./game.js" */
/** @import * as Json from "./types.js" */

const mask = once(() => zeros("int8", C.ACTIONS));
const scratch = once(() => zeros("TABLE"));

/** @param {number} card */
const nameOf = (card) => data.cards[card];
/** @param {number} card */
const rank = (card) => card % C.RANKS;
/** @param {number[]} cards */
const setOf = (cards) => cards.reduce((all, card) => all | bit(card), 0n);

/**
 * Cards in order, cut wherever one does not go with the one before it.
 * @param {number[]} cards @param {(before: number, card: number) => boolean} goesWith
 */
function grouped(cards, goesWith) {
  /** @type {number[][]} */
  const groups = [];
  cards.forEach((card, place) => {
    if (place && goesWith(cards[place - 1], card)) groups[groups.length - 1].push(card);
    else groups.push([card]);
  });
  return groups;
}

/** @param {Bitboard} cards */
const byRank = (cards) => cardIds(cards).sort((a, b) => rank(a) - rank(b));

/** @param {Bitboard} hand @param {Bitboard} sets */
function meldsOf(hand, sets) {
  const runs = cardIds(call.run_cards(hand ^ sets));
  return [
    ...grouped(byRank(sets), (a, b) => rank(a) === rank(b)),
    ...grouped(runs, (a, b) => bit(b) === bit(a) << 1n),
  ];
}

/** @param {Bitboard} hand @returns {Json.Hand} */
export function arrangement(hand, sets = call.best_sets(hand)) {
  const loose = call.unmelded_beside(hand, sets);
  return {
    melds: meldsOf(hand, sets).map((meld) => meld.map(nameOf)),
    unmelded: byRank(loose).map(nameOf),
    deadwood: Number(call.points(loose)),
  };
}

/** @param {GameState | View} state @returns {Json.MoveEvent[]} The round's moves. */
export function history({ log, table }) {
  return Array.from({ length: table.moves }, (_, move) => {
    const row = log.subarray(3 * move);
    const [seat, action, card] = [C.LOG_SEAT, C.LOG_ACTION, C.LOG_CARD].map((at) => row[at]);
    return { seat, move: moveName(action), card: cardName(card) };
  });
}

/** @param {TableState} table */
const pileOf = ({ pile, pile_size: size }) => [...pile.subarray(0, size)].map(nameOf);

/** @param {View} view */
function legalActions({ table, hand, seat }) {
  if (table.to_move !== seat) return [];
  call.write_mask(table, hand, mask());
  return [...mask().keys()].filter((action) => mask()[action]);
}

/**
 * Each card that may be thrown and the hand that it leaves, least deadwood first.
 * @param {View} view @param {number[]} legal
 * @returns {Json.DiscardOption[]}
 */
function discards({ hand }, legal) {
  return cardIds(hand)
    .filter((card) => legal.includes(C.DISCARD + card))
    .sort((a, b) => Number(call.points(bit(b)) - call.points(bit(a))))
    .map((card) => {
      const left = arrangement(hand ^ bit(card));
      /** @type {"knock" | "gin"} */
      const ending = left.deadwood ? "knock" : "gin";
      const ends = legal.includes(C.KNOCK + card);
      return { card: nameOf(card), hand: left, ending: ends ? ending : null };
    })
    .sort((a, b) => a.hand.deadwood - b.hand.deadwood);
}

/** @param {TableState} shown @param {number} discard */
function discardVoids(shown, discard) {
  copy(scratch(), shown);
  call.advance_table(scratch(), discard);
  return scratch().phase === C.ROUND_OVER;
}

/**
 * A round in play, from a seat's view, which cannot reach a hidden card.
 * @param {View} view
 * @returns {Json.Table}
 */
export function table(view) {
  const { table: shown, seat } = view;
  const [legal, events] = [legalActions(view), history(view)];
  const holdingEleven = shown.phase === C.DISCARDING ? shown.to_move : null;
  return {
    seat,
    phase: data.phases[shown.phase],
    to_move: shown.to_move,
    hand: arrangement(view.hand),
    legal: legal.map(moveName),
    discards: discards(view, legal),
    discard_voids: holdingEleven === seat && discardVoids(shown, legal[0]),
    doubled: call.multiplier(shown) > 1,
    just_drawn: holdingEleven === seat ? events[events.length - 1].card : null,
    just_taken: cardName(shown.taken),
    knock_limit: shown.knock_limit,
    pile: pileOf(shown),
    upcard: nameOf(shown.upcard),
    stock: shown.stock,
    draws_left: shown.stock - shown.rules.stock_reserve,
    rival_cards: C.HAND_SIZE + Number(holdingEleven === 1 - seat),
    rival_known: cardNames(shown.known[1 - seat]),
    history: events,
  };
}

/**
 * Runs come last and choose first: a chain may need a card that would also fit a set.
 * @param {number[][]} melds @param {Bitboard} layoffs
 */
function placeLayoffs(melds, layoffs) {
  /** @param {Bitboard} meld */
  const place = (meld) => {
    const laid = call.layable(call.set_cards(meld), call.run_cards(meld), layoffs);
    layoffs ^= laid;
    return cardNames(laid);
  };
  return melds.map(setOf).reverse().map(place).reverse();
}

/**
 * The round that has just ended, with both hands face up.
 * @param {Game} game
 * @returns {Json.Outcome}
 */
function outcome({ state, results }) {
  const { knocker_sets: sets, layoffs } = state.result;
  const knocker = seatOrNull(state.result.knocker);
  /** @param {Bitboard} hand @param {Json.Seat} seat */
  const laidOut = (hand, seat) =>
    seat === knocker ? arrangement(hand, sets) : arrangement(hand & ~layoffs);
  return {
    ...results[results.length - 1],
    knocker,
    hands: [...state.hands].map(laidOut),
    layoffs_by_meld:
      knocker === null ? [] : placeLayoffs(meldsOf(state.hands[knocker], sets), layoffs),
    multiplier: Number(call.multiplier(state.table)),
  };
}

/** @param {Game} game @returns {Json.RoundResult} */
export function result(game) {
  const { rules, players } = game.record;
  const ended = outcome(game);
  return { ...ended, ...narrate(ended, rules, players), last_moves: history(game.state).slice(-2) };
}

/** @param {Game} game @returns {Json.Standing} */
export function standing(game) {
  const { rules, players } = game.record;
  const [scores, winner] = [[...game.state.table.scores], seatOrNull(game.state.winner)];
  const columns = [YOU, RIVAL].map((seat) => call.tally(game.state, seat).map(Number));
  return {
    rules: presetOf(rules) ?? "custom",
    rule_values: rules,
    target: rules.target_score,
    scores,
    rounds: game.results,
    is_over: game.isOver,
    winner,
    verdict: game.isOver ? narrateMatch(scores, winner, players) : null,
    final_scores: game.isOver ? columns.map((parts) => parts.reduce((a, b) => a + b)) : null,
    tally: game.isOver ? narrateTally(columns) : null,
  };
}

/**
 * Play a move, and describe it with both hands as they were before it.
 * @param {Game} game @param {number} action
 * @returns {Json.PlayedMove}
 */
export function playedStep(game, action) {
  const { hands, table: shown } = game.state;
  const before = {
    hands: [...hands].map((hand) => arrangement(hand)),
    pile: pileOf(shown),
    stock_size: shown.stock,
  };
  game.play(action);
  const [event] = history(game.state).slice(-1);
  return { ...event, text: narrateMove(event, game.record.players), ...before };
}

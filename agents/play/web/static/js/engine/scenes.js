// What the page shows, as JSON: the same as web/scenes.py gives. Every rule is a compiled call.

import { RIVAL, seatOrNull, YOU } from "./game.js";
import { bytesOf } from "./memory.js";
import { C, call, data, once, zeros } from "./module.js";
import { narrate, narrateMatch, narrateMove, narrateTally } from "./narration.js";
import { bit, cardIds, cardName, cardNames, moveName } from "./notation.js";
import { presetOf } from "./record.js";

const mask = once(() => zeros("int8", C.ACTIONS));
const scratch = once(() => zeros("TABLE"));

const rank = (card) => card % C.RANKS;
const setOf = (cards) => cards.reduce((all, card) => all | bit(card), 0n);

/** Cards in order, cut wherever one does not go with the one before it. */
function grouped(cards, goesWith) {
  const groups = [];
  cards.forEach((card, place) => {
    if (place && goesWith(cards[place - 1], card)) groups.at(-1).push(card);
    else groups.push([card]);
  });
  return groups;
}

const byRank = (cards) => cardIds(cards).sort((a, b) => rank(a) - rank(b));

function meldsOf(hand, sets) {
  const runs = cardIds(call.run_cards(hand ^ sets));
  return [
    ...grouped(byRank(sets), (a, b) => rank(a) === rank(b)),
    ...grouped(runs, (a, b) => bit(b) === bit(a) << 1n),
  ];
}

export function arrangement(hand, sets = call.best_sets(hand)) {
  const loose = call.unmelded_beside(hand, sets);
  return {
    melds: meldsOf(hand, sets).map((meld) => meld.map(cardName)),
    unmelded: byRank(loose).map(cardName),
    deadwood: Number(call.points(loose)),
  };
}

/** The round's moves, from a GAME or a VIEW. */
export function history({ log, table }) {
  return Array.from({ length: table.moves }, (_, move) => {
    const row = log.subarray(3 * move);
    const [seat, action, card] = [C.LOG_SEAT, C.LOG_ACTION, C.LOG_CARD].map((at) => row[at]);
    return { seat, move: moveName(action), card: cardName(card) };
  });
}

const pileOf = ({ pile, pile_size: size }) => [...pile.subarray(0, size)].map(cardName);

export function legalActions({ table, hand, seat }) {
  if (table.to_move !== seat) return [];
  call.write_mask(table, hand, mask());
  return [...mask().keys()].filter((action) => mask()[action]);
}

/** Each card that may be thrown and the hand that it leaves, least deadwood first. */
function discards({ hand }, legal) {
  return cardIds(hand)
    .filter((card) => legal.includes(C.DISCARD + card))
    .sort((a, b) => Number(call.points(bit(b)) - call.points(bit(a))))
    .map((card) => {
      const left = arrangement(hand ^ bit(card));
      const ending = left.deadwood ? "knock" : "gin";
      const ends = legal.includes(C.KNOCK + card);
      return { card: cardName(card), hand: left, ending: ends ? ending : null };
    })
    .sort((a, b) => a.hand.deadwood - b.hand.deadwood);
}

function discardVoids(shown, discard) {
  bytesOf(scratch()).set(bytesOf(shown));
  call.advance_table(scratch(), discard);
  return scratch().phase === C.ROUND_OVER;
}

/** A round in play, from the player's view, which cannot reach a hidden card. */
export function table(view) {
  const { table: shown } = view;
  const [legal, events] = [legalActions(view), history(view)];
  const holdingEleven = shown.phase === C.DISCARDING ? shown.to_move : null;
  return {
    phase: data.phases[shown.phase],
    to_move: shown.to_move,
    hand: arrangement(view.hand),
    legal: legal.map(moveName),
    discards: discards(view, legal),
    discard_voids: holdingEleven === YOU && discardVoids(shown, legal[0]),
    doubled: call.multiplier(shown) > 1,
    just_drawn: holdingEleven === YOU ? events.at(-1).card : null,
    just_taken: cardName(shown.taken),
    knock_limit: shown.knock_limit,
    pile: pileOf(shown),
    upcard: cardName(shown.upcard),
    stock: shown.stock,
    draws_left: shown.stock - shown.rules.stock_reserve,
    rival_cards: C.HAND_SIZE + (holdingEleven === RIVAL),
    rival_known: cardNames(shown.known[RIVAL]),
    history: events,
  };
}

/** Runs come last and choose first: a chain may need a card that would also fit a set. */
function placeLayoffs(melds, layoffs) {
  const place = (meld) => {
    const laid = call.layable(call.set_cards(meld), call.run_cards(meld), layoffs);
    layoffs ^= laid;
    return cardNames(laid);
  };
  return melds.map(setOf).reverse().map(place).reverse();
}

/** The round that has just ended, with both hands face up. */
export function outcome({ state, results }) {
  const { knocker_sets: sets, layoffs } = state.result;
  const knocker = seatOrNull(state.result.knocker);
  const laidOut = (hand, seat) =>
    seat === knocker ? arrangement(hand, sets) : arrangement(hand & ~layoffs);
  return {
    ...results.at(-1),
    knocker,
    hands: [...state.hands].map(laidOut),
    layoffs_by_meld:
      knocker === null ? [] : placeLayoffs(meldsOf(state.hands[knocker], sets), layoffs),
    multiplier: Number(call.multiplier(state.table)),
  };
}

export function result(game) {
  const { rules, players } = game.record;
  const ended = outcome(game);
  return { ...ended, ...narrate(ended, rules, players), last_moves: history(game.state).slice(-2) };
}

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

/** Play a move, and describe it with both hands as they were before it. */
export function playedStep(game, action) {
  const { hands, table: shown } = game.state;
  const before = {
    hands: [...hands].map((hand) => arrangement(hand)),
    pile: pileOf(shown),
    stock_size: shown.stock,
  };
  game.play(action);
  const event = history(game.state).at(-1);
  return { ...event, text: narrateMove(event, game.record.players), ...before };
}

// A position from a real table, to and from the view that the coach prices.

import { cardText, fill, nth, phrase } from "./advice.js";
import { table } from "./describe.js";
import { setRules } from "./game.js";
import { C, call, data, once, zeros } from "./module.js";
import { bit, cardNames, parseCard } from "./notation.js";
import { parseRules } from "./record.js";
import { refuse } from "./refusal.js";

/** @import { View } from "./data.js" */
/** @import { Card, Position } from "./types.js" */

const buffers = once(() => ({
  typed: zeros("POSITION"),
  game: zeros("GAME"),
  view: zeros("VIEW"),
}));

/** @param {Card[]} cards */
const setOf = (cards) => cards.reduce((all, card) => all | bit(parseCard(card)), 0n);
/** @param {Card | null} card */
const idOf = (card) => (card ? parseCard(card) : C.NO_CARD);

/**
 * The player's `view`, unless there is a `problem`.
 * @param {Position} position
 */
export function layOut({ hand, pile, rival_took, just_took, upcard, scores, rules: named }) {
  const [{ typed, game, view }, rules] = [buffers(), parseRules(named)];
  if (pile.length > C.CARDS) refuse("request", `a pile cannot hold ${pile.length} cards`);
  Object.assign(typed, {
    hand: setOf(hand),
    rival_took: setOf(rival_took),
    pile_size: pile.length,
    just_took: idOf(just_took),
    upcard: idOf(upcard),
  });
  typed.pile.set(pile.map(parseCard));
  typed.scores.set(scores.map((score) => ((score | 0) === score ? score : -1)));
  setRules(typed.rules, rules);
  const fault = Number(call.build_position(typed, game, view));
  const figures = { card: cardText(typed.culprit), count: typed.count, limit: typed.limit };
  const problem = fault ? fill(nth(data.coach.problems, fault).entry, figures) : null;
  const isSupposed = !fault && !upcard && (rules.upcard_sets_limit || rules.spades_double);
  const opening = { card: cardText(view.table.upcard), limit: view.table.knock_limit };
  return { view, problem, supposed: isSupposed ? phrase("supposed_upcard", opening) : null };
}

/** @param {View} view @param {Position["rules"]} rules @returns {Position} */
export function positionOf(view, rules) {
  const { seat, pile, rival_known, just_taken, upcard } = table(view);
  return {
    hand: cardNames(view.hand),
    pile,
    rival_took: rival_known,
    just_took: just_taken,
    upcard,
    scores: [seat, 1 - seat].map((each) => view.table.scores[each]),
    rules,
  };
}

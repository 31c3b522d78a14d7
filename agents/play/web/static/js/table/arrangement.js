// The order of a hand's cards, and where it breaks into two rows. There is no DOM here.

import { byRank, bySuit, RANKS } from "../ui/cards.js";

/** @import { Card, Hand } from "../engine/types.js" */

/** More than this in a row would leave a card on a phone less than a finger's width. */
const LONGEST_ROW = 7;

/**
 * How much two cards belong side by side: 0 unless one more card would meld them.
 * Neighbours in a suit come first, since a run can keep
 * growing; then a pair; then two of a suit with a gap, which only one card fills.
 * @type {(a: Card, b: Card) => number}
 */
function affinity(a, b) {
  const gap = Math.abs(RANKS.indexOf(a[0]) - RANKS.indexOf(b[0]));
  if (a[1] !== b[1]) return gap === 0 ? 2 : 0;
  return { 1: 3, 2: 1 }[gap] ?? 0;
}

/**
 * Deadwood with its near-melds side by side, the low ones first, and then the lone cards.
 * @param {Card[]} cards
 */
export function nearMeldsTogether(cards) {
  const sorted = [...cards].sort(SORTS.rank);
  const links = sorted
    .flatMap((a, place) => sorted.slice(place + 1).map((b) => ({ a, b, pull: affinity(a, b) })))
    .filter(({ pull }) => pull > 0)
    .sort((x, y) => y.pull - x.pull);
  let chains = sorted.map((card) => [card]);
  /** @param {Card} card */
  const endingIn = (card) =>
    chains.flatMap((chain) => [chain, [...chain].reverse()]).find((way) => way.at(-1) === card);
  for (const { a, b } of links) {
    const [left, right] = [endingIn(a), endingIn(b)];
    if (!left || !right || left.includes(b)) continue;
    const others = chains.filter((chain) => !chain.includes(a) && !chain.includes(b));
    chains = [...others, [...left, ...right.reverse()]];
  }
  return chains
    .map((chain) => (byRank(chain[0], chain[chain.length - 1]) > 0 ? chain.reverse() : chain))
    .sort((x, y) => Number(x.length < 2) - Number(y.length < 2) || SORTS.rank(x[0], y[0]))
    .flat();
}

/** @type {Record<string, (a: Card, b: Card) => number>} */
const SORTS = {
  rank: (a, b) => byRank(a, b) || bySuit(a, b),
  suit: (a, b) => bySuit(a, b) || byRank(a, b),
};

/**
 * @param {Hand} hand
 * @param {string} sort "melds", "rank" or "suit"
 */
export function sorted({ melds, unmelded }, sort) {
  if (sort === "melds") return [...melds.flat(), ...nearMeldsTogether(unmelded)];
  return [...melds.flat(), ...unmelded].sort(SORTS[sort]);
}

/**
 * The cards in the player's own order. Those that it lacks go last.
 * @type {(cards: Card[], order: Card[]) => Card[]}
 */
export const inOrder = (cards, order) =>
  [...new Set([...order, ...cards])].filter((card) => cards.includes(card));

/**
 * `order`, with `card` at `place` among `cards`, or last. An order also lists the cards that have
 * left the hand, so that any number of undos bring each back to where it was.
 * @param {Card[]} order
 * @param {Card[]} cards
 * @param {Card} card
 * @param {number} [place]
 */
export function placed(order, cards, card, place = cards.length) {
  const others = [...new Set([...order, ...cards])].filter((other) => other !== card);
  const next = others.filter((other) => cards.includes(other))[place];
  others.splice(next ? others.indexOf(next) : others.length, 0, card);
  return others;
}

/**
 * How many cards go in the first of two rows: about half, parting no meld or near-meld if it can.
 * @param {Card[]} cards
 * @param {Card[][]} melds
 */
export function firstRowLength(cards, melds) {
  /** @param {number} length */
  function cost(length) {
    const pair = [cards[length - 1], cards[length]];
    const held = melds.filter((meld) => pair.some((card) => meld.includes(card)));
    const partsMeld = held.some((meld) => pair.every((card) => meld.includes(card)));
    const partsNearMeld = !held.length && affinity(pair[0], pair[1]) > 0;
    const longer = Math.max(length, cards.length - length);
    return longer + (partsMeld ? 10 : 0) + (partsNearMeld ? 1.5 : 0);
  }
  let best = LONGEST_ROW;
  for (let length = best - 1; length >= cards.length - LONGEST_ROW; length--) {
    if (cost(length) < cost(best)) best = length;
  }
  return best;
}

// Cards as pictures, as small chips inside a sentence, and as words for a screen reader.

import { h, sprite } from "./dom.js";

/** @import { Card } from "../engine/types.js" */

export const RANKS = "A23456789TJQK";
export const SUITS = "cdhs";
const SYMBOLS = "♣♦♥♠";
/** @type {Record<string, string>} */
const SUIT_WORDS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
/** @type {Record<string, string>} */
const RANK_WORDS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const MENTION = /((?:10|[2-9AJQK])[♣♦♥♠])/;

/** @param {string} rank */
export const rankText = (rank) => rank.replace("T", "10");
/** @param {string} suit */
export const suitName = (suit) => SUIT_WORDS[suit];
/** @param {Card} card */
export const cardName = ([rank, suit]) => `${RANK_WORDS[rank] ?? rank} of ${suitName(suit)}`;

/**
 * A card as sentences write it: `10♦`.
 * @param {Card} card
 */
export const pretty = ([rank, suit]) => rankText(rank) + SYMBOLS[SUITS.indexOf(suit)];

/** @param {string} text */
const fromMention = (text) => text[0].replace("1", "T") + SUITS[SYMBOLS.indexOf(text.slice(-1))];

/** @param {string} suit */
export const pip = (suit) => sprite(`#pip-${suit}`, "-500 -520 1000 1040");

/**
 * A card's face, or its back if `card` is null. Its parent labels it for screen readers.
 * @param {Card | null} card
 */
export function picture(card) {
  if (!card) return h("span.card.back");
  const face = sprite(`#${card}`, "-120 -168 240 336");
  return h("span.card", { "data-suit": card[1], "data-face": card }, face);
}

/** @param {Card} card */
export function chip(card) {
  const attributes = { "data-suit": card[1], role: "img", "aria-label": cardName(card) };
  return h("span.chip", attributes, rankText(card[0]), pip(card[1]));
}

/**
 * @template T
 * @param {string} text
 * @param {(card: Card) => T} convert
 */
const mapMentions = (text, convert) =>
  text.split(MENTION).map((part, index) => (index % 2 ? convert(fromMention(part)) : part));

/** @param {string} text */
export const withChips = (text) => mapMentions(text, chip);
/** @param {string} text */
export const spoken = (text) => mapMentions(text, cardName).join("");

/** @param {Card[]} meld */
export const meldKind = (meld) => (meld[0][0] === meld[1][0] ? "Set" : "Run");
/** @type {(a: Card, b: Card) => number} */
export const byRank = (a, b) => RANKS.indexOf(a[0]) - RANKS.indexOf(b[0]);

/**
 * Black and red alternate, so that neighbouring suits are easy to tell apart.
 * @type {(a: Card, b: Card) => number}
 */
export const bySuit = (a, b) => "cdsh".indexOf(a[1]) - "cdsh".indexOf(b[1]);

// Cards and moves as text, from the tables of gin_env/game/notation.py.

import { C, data, once } from "./module.js";
import { quote, refuse } from "./refusal.js";

const RUN_TOGETHER = [/(10|[2-9atjqk])[cdhs]/g, /[cdhs](10|[2-9atjqk])/g];

const spellings = once(() => new Map(Object.entries(data.spellings)));
const separators = once(() => new RegExp(data.separators));
const bits = once(() => C.BIT_PLACES.map((place) => 1n << BigInt(place)));

/** @param {string} text */
const words = (text) => text.split(separators()).filter(Boolean);
/** @param {unknown} value @param {number} count @returns {value is number} */
const isId = (value, count) =>
  typeof value === "number" && Number.isInteger(value) && value >= 0 && value < count;

/** @param {number} card @returns {string | null} */
export const cardName = (card) => data.cards[card] ?? null;
/** @param {number} action */
export const moveName = (action) => data.moves[action];
/** @param {string} name */
export const prettyCard = (name) => data.pretty_cards[data.cards.indexOf(name)];
/** @param {number} card */
export const bit = (card) => bits()[card];

/** @param {bigint} cards A bitboard, whose ids are given lowest first. */
export const cardIds = (cards) => [...bits().keys()].filter((card) => cards & bit(card));
/** @param {bigint} cards */
export const cardNames = (cards) => cardIds(cards).map((card) => data.cards[card]);

/** @param {unknown} card */
export function parseCard(card) {
  if (isId(card, C.CARDS)) return card;
  return (
    spellings().get(typeof card === "string" ? words(plain(card)).join("") : "") ??
    refuse("request", `${quote(card)} is not a card; write a rank and a suit, like As or 10d`)
  );
}

/** @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/./g, (char) => data.plain_suits[char] ?? char);

/** @param {string} text Cards may also be joined by dashes or slashes, or run together: A♠2♠3♠. */
const cardWords = (text) =>
  words(text.replace(/[/+·]/g, " ")).flatMap((group) => {
    const parts = group.split(/[-‐‑–—]/).filter(Boolean);
    const [low = NaN, high = NaN] = parts.map((part) => spellings().get(plain(part)));
    const isOneSuit = Math.floor(low / C.RANKS) === Math.floor(high / C.RANKS);
    if (parts.length === 2 && isOneSuit && Math.abs(high - low) > 1) {
      refuse("request", `${quote(group)} may be a run or two cards; write each card`);
    }
    return parts.flatMap((part) => {
      const splits = RUN_TOGETHER.map((card) => [...(plain(part).match(card) ?? [])]);
      return splits.find((cards) => cards.join("") === plain(part)) ?? [part];
    });
  });

/** @param {string | unknown[]} deck @returns {number[]} */
export function parseDeck(deck) {
  const ids = new Set();
  for (const card of (typeof deck === "string" ? cardWords(deck) : deck).map(parseCard)) {
    if (ids.has(card)) refuse("request", `duplicate card ${cardName(card)}`);
    ids.add(card);
  }
  if (ids.size < C.CARDS) {
    const missing = quote(data.cards.filter((_, card) => !ids.has(card)).join(" "));
    refuse("request", `a deck needs ${C.CARDS} cards, not ${ids.size}; missing ${missing}`);
  }
  return [...ids];
}

/** @param {unknown} move Text or an id. @returns {number} Its action id. */
export function parseMove(move) {
  if (isId(move, C.ACTIONS)) return move;
  const text = typeof move === "string" ? move.normalize("NFKC").toLowerCase().trimEnd() : "";
  const [verb, ...rest] = words(text.replace(/\.$/, ""));
  const name =
    ["discard", "knock"].includes(verb) && rest.length
      ? `${verb} ${cardName(parseCard(rest.join(" ")))}`
      : [verb, ...rest].join("").replace(/[_-]/g, "").replace("biggin", "big-gin");
  if (data.moves.includes(name)) return data.moves.indexOf(name);
  const moves = "draw, take, pass, discard CARD, knock CARD or big-gin";
  return refuse("move", `${quote(move)} is not a move; use ${moves}`);
}

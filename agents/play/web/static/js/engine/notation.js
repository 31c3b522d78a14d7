// Cards and moves as text, from the tables of gin_env/game/notation.py.

import { C, data, once } from "./module.js";
import { quote, refuse } from "./refusal.js";

const spellings = once(() => new Map(Object.entries(data.spellings)));
const separators = once(() => new RegExp(data.separators));
const bits = once(() => C.BIT_PLACES.map((place) => 1n << BigInt(place)));

const words = (text) => text.split(separators()).filter(Boolean);
const isId = (value, count) => Number.isInteger(value) && value >= 0 && value < count;

export const cardName = (card) => data.cards[card] ?? null;
export const moveName = (action) => data.moves[action];
export const prettyCard = (name) => data.pretty_cards[data.cards.indexOf(name)];
export const bit = (card) => bits()[card];

/** The ids in a bitboard, lowest first. */
export const cardIds = (cards) => [...bits().keys()].filter((card) => cards & bit(card));
export const cardNames = (cards) => cardIds(cards).map(cardName);

function parseCard(card) {
  if (isId(card, C.CARDS)) return card;
  const plain = typeof card === "string" ? words(card.normalize("NFKC").toLowerCase()) : [];
  return (
    spellings().get(plain.join("").replace(/./g, (char) => data.plain_suits[char] ?? char)) ??
    refuse("request", `${quote(card)} is not a card; write a rank and a suit, like As or 10d`)
  );
}

export function parseDeck(deck) {
  const ids = new Set();
  for (const card of (typeof deck === "string" ? words(deck) : deck).map(parseCard)) {
    if (ids.has(card)) refuse("request", `duplicate card ${cardName(card)}`);
    ids.add(card);
  }
  if (ids.size < C.CARDS) {
    const missing = quote(data.cards.filter((_, card) => !ids.has(card)).join(" "));
    refuse("request", `a deck needs ${C.CARDS} cards, not ${ids.size}; missing ${missing}`);
  }
  return [...ids];
}

/** The action id of a move given as text or as an id. */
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

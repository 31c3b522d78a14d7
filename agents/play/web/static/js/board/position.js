// The analysis board's position: moving its cards, and its part of a link.

import { LinkError, rulesAsFields, rulesFromFields } from "../links/format.js";

/** @import { Card, Position } from "../engine/types.js" */
/** @typedef {"hand" | "pile" | "rival_took"} Zone */

/** @type {Zone[]} */
export const ZONES = ["hand", "pile", "rival_took"];

/** @param {Position["rules"]} rules @returns {Position} */
export const emptyPosition = (rules) => ({
  hand: [],
  pile: [],
  rival_took: [],
  just_took: null,
  upcard: null,
  scores: [0, 0],
  rules,
});

/** @param {Position} position @param {Card} card */
export const zoneOf = (position, card) => ZONES.find((zone) => position[zone].includes(card));

/**
 * The position with `card` put in `zone` from wherever it was, or taken out if it was there.
 * @param {Position} position @param {Card} card @param {Zone} zone
 * @returns {Position}
 */
export function withCardMoved(position, card, zone) {
  const next = { ...position };
  for (const each of ZONES) next[each] = position[each].filter((other) => other !== card);
  if (!position[zone].includes(card)) next[zone].push(card);
  if (next.hand.length <= 10 || !next.hand.includes(next.just_took ?? "")) next.just_took = null;
  if (!zoneOf(next, next.upcard ?? "")) next.upcard = null;
  return next;
}

/** @param {Position} position @returns {Record<string, string>} */
export const positionAsFields = ({ hand, pile, rival_took, just_took, upcard, scores, rules }) => ({
  board: hand.join(""),
  pile: pile.join(""),
  ...(rival_took.length > 0 && { took: rival_took.join("") }),
  ...(just_took && { just: just_took }),
  ...(upcard && { upcard }),
  scores: scores.join("-"),
  ...rulesAsFields(rules),
});

/** @param {string} text In lower case. @param {string} name @param {number} most */
function cardsIn(text, name, most = 52) {
  const cards = text.match(/[2-9tjqka][cdhs]/g) ?? [];
  if (cards.join("") !== text || cards.length > most)
    throw new LinkError(`its ${name} cannot be read`);
  if (new Set(cards).size < cards.length) throw new LinkError(`its ${name} has a card twice`);
  return cards.map(([rank, suit]) => rank.toUpperCase() + suit);
}

/**
 * Only its form is checked. Whether it could arise is for the coach to say.
 * @param {Record<string, string>} fields
 * @returns {Position}
 */
export function positionFromFields(fields) {
  const { board, pile = "", took = "", just = "", upcard = "", scores = "0-0", ...rules } = fields;
  if (!/^\d{1,6}-\d{1,6}$/.test(scores)) throw new LinkError("its scores cannot be read");
  return {
    hand: cardsIn(board, "hand"),
    pile: cardsIn(pile, "pile"),
    rival_took: cardsIn(took, "list of the rival's pickups"),
    just_took: cardsIn(just, "card just taken", 1)[0] ?? null,
    upcard: cardsIn(upcard, "upcard", 1)[0] ?? null,
    scores: scores.split("-").map(Number),
    rules: rulesFromFields(rules),
  };
}

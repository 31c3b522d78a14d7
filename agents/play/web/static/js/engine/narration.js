// Moves and endings in words, from the catalogue that agents/narration.py reads too.

import { data } from "./module.js";
import { prettyCard } from "./notation.js";

/** @import { Card, MoveEvent, Outcome, Rules, Seat } from "./types.js" */

/**
 * A player, as a sentence's `{name}`, `{name:object}` or `{name:VERB}`.
 * @param {string} name
 * @returns {(form?: string) => string}
 */
export function person(name) {
  const isYou = name.trim().toLowerCase() === "you";
  const isWord = /^[a-z][\p{L}\p{N}_ ]*$/u.test(name);
  const subject = isYou ? "You" : isWord ? name[0].toUpperCase() + name.slice(1) : name;
  return (form) => {
    if (!form) return subject;
    if (form === "object") return isYou ? "you" : subject;
    return isYou ? form : (data.narration.verbs[form] ?? `${form}s`);
  };
}

/**
 * Python's `str.format`, for plain values and people.
 * @param {string} template @param {Record<string, unknown>} values
 */
export const format = (template, values) =>
  template.replace(/\{(\w+)(?::(\w+))?\}/g, (_, name, form) =>
    typeof values[name] === "function" ? values[name](form) : values[name],
  );

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
/** @param {Card[]} cards */
export const cardList = (cards) => cards.map(prettyCard).join(" ");

/** @param {MoveEvent} event @param {string[]} names */
export function narrateMove({ seat, move, card }, names) {
  const [verb] = move.split(" ");
  const template = data.narration.moves[verb === "draw" && !card ? "unseen draw" : verb];
  return format(template, { mover: person(names[seat]), card: card && prettyCard(card) });
}

/** @param {Outcome} outcome @param {Rules} rules @param {string[]} names */
export function narrate(outcome, rules, names) {
  const [{ kind, multiplier }, knocker] = [outcome, outcome.knocker ?? 0];
  const [own, other] = [knocker, 1 - knocker].map((seat) => outcome.hands[seat].deadwood);
  const { endings, layoffs, totals } = data.narration;
  const laid = outcome.layoffs_by_meld.flat();
  /** @type {Record<string, unknown>} */
  const values = {
    ...rules,
    knocker: person(names[knocker]),
    defender: person(names[1 - knocker]),
    own,
    other,
    points: counted(outcome.points, "point"),
    undoubled: outcome.points / multiplier,
    cards: cardList(laid),
    held: data.sizes.hand_size + 1,
  };
  values.layoffs = format(layoffs[laid.length ? "some" : "none"], values);
  values.total = format(totals[multiplier > 1 ? "doubled" : "plain"], values);
  const templates = (own === other && endings[`${kind} tie`]) || endings[kind];
  const [headline, ...details] = templates.map((template) => format(template, values));
  return { headline, details };
}

/** @param {number[]} scores @param {Seat | null} winner @param {string[]} names */
export function narrateMatch(scores, winner, names) {
  const seat = winner ?? 0;
  const values = { winner: person(names[seat]), own: scores[seat], other: scores[1 - seat] };
  return format(data.narration.match[winner === null ? "cut off" : "won"], values);
}

/**
 * The rows of the final tally, from each seat's parts of it. An empty bonus is left out.
 * @param {number[][]} parts
 */
export function narrateTally(parts) {
  return data.narration.tally
    .map((label, row) => ({ label, points: parts.map((seat) => seat[row]) }))
    .filter(({ points }, row) => !row || points.some(Boolean));
}

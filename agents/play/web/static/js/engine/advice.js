// The compiled coach's records in words, from the catalogue that Python reads too.

import { data } from "./module.js";
import { cardList, format } from "./narration.js";
import { cardNames, moveName } from "./notation.js";

/** @import { Habit, PricedMove, Sentence, Step, Template } from "./compiled.js" */
/** @import { Advice, Comparison, Hint } from "./types.js" */

/** @param {Template} template @param {Record<string, unknown>} values */
export const fill = (template, values) =>
  format(Array.isArray(template) ? template[Number(values.count !== 1)] : template, values);

/**
 * A record names a text by its place in one part of the catalogue.
 * @type {<T>(part: Record<string, T>, index: number) => {key: string, entry: T}}
 */
export function nth(part, index) {
  const [key, entry] = Object.entries(part)[index];
  return { key, entry };
}

/** @param {number} id */
export const cardText = (id) => data.pretty_cards[id] ?? "";
/** @param {string} name @param {Record<string, unknown>} values */
export const phrase = (name, values = {}) => fill(data.coach.phrases[name], values);
/** @param {string} text */
export const lowerFirst = (text) =>
  text.replace(/^[A-Z](?![♣♦♥♠])/, (letter) => letter.toLowerCase());

/**
 * As Python rounds: an exact half goes to the even digit, where `toFixed` would round it up.
 * @param {number} number
 */
export function rounded(number, digits = 5) {
  const [isHalf, scale] = [Math.abs(number * 2 ** (digits + 1)) % 2 === 1, 10 ** digits];
  return isHalf ? (2 * Math.round((number * scale) / 2)) / scale : Number(number.toFixed(digits));
}

/** @param {number} number */
export const fixed = (number, digits = 1) => rounded(number, digits).toFixed(digits);
/** @param {number} number */
const signed = (number) => fixed(number).replace(/^\d/, "+$&");
/** @param {number} share */
export const percent = (share) => fixed(100 * share);

/** @param {Sentence} sentence */
function say({ fact, against, count, versus, card, other, cards }) {
  const named = { card: cardText(card), other: cardText(other), cards: cardList(cardNames(cards)) };
  const { entry } = nth(data.coach.facts, fact);
  return fill(entry[against ? "against" : "for"], { ...named, count, versus });
}

/** @param {Sentence[]} sentences */
export const tell = (...sentences) =>
  sentences
    .filter(({ fact }) => fact)
    .map(say)
    .join(" ");

/** @param {PricedMove} move */
export const label = (move) =>
  fill(nth(data.coach.labels, move.label).entry, { card: cardText(move.card) });

/** @param {Habit} habit @param {"you" | "rival"} whose */
export const habitText = (habit, whose) =>
  fill(nth(data.coach.habits, habit.kind).entry[whose], habit);

/** @param {PricedMove} move */
export function price(move) {
  const figures = {
    win_chance: rounded(move.win_chance),
    win_margin: rounded(move.win_margin),
    points: rounded(move.points),
    points_margin: rounded(move.points_margin),
    win_cost: rounded(move.win_cost),
    win_cost_margin: rounded(move.win_cost_margin),
    deals: move.deals,
  };
  const shown = Object.fromEntries(Object.entries(figures).map(([name, n]) => [name, percent(n)]));
  const text = phrase("price", { ...shown, points: signed(figures.points) });
  const gap = phrase(figures.win_cost > figures.win_cost_margin ? "behind" : "level", shown);
  return { ...figures, text, gap };
}

/** @param {PricedMove} move @returns {Advice} */
function advice(move) {
  const [favours, givesUp] = [tell(move.favour, move.support), tell(move.drawback)];
  const but = givesUp && phrase("but", { clause: lowerFirst(givesUp) });
  const { text, ...figures } = price(move);
  return {
    move: moveName(move.action),
    probability: rounded(move.probability, 4),
    reason: favours ? `${favours} ${but}`.trim() : givesUp,
    label: label(move),
    favours,
    gives_up: givesUp,
    ...figures,
    price: text,
  };
}

/** @param {PricedMove[]} priced Best first. @returns {Hint} */
export function hintOf(priced, shown = priced) {
  const [best, equal] = [priced[0], priced.filter((move) => move.equal)];
  const cards = equal.slice(1).map(({ card }) => cardText(card));
  const sentence = phrase(cards.length ? "hint_equal" : "hint", {
    move: label(best),
    reason: lowerFirst(tell(best.favour)),
    cards: cards.join(" or "),
  });
  return {
    moves: shown.map(advice),
    sentence,
    equal: equal.map(({ action }) => moveName(action)),
    tip: "",
  };
}

/** @param {Step} step A move that was not the coach's. @returns {Comparison} */
export function comparison({ played, coach, grade: index, sure, fault, detail }) {
  const { key: grade, entry: name } = nth(data.coach.grades, index);
  const cost = rounded(played.win_cost);
  const sentences = [
    phrase(cost >= 0 ? "cost" : "gain", {
      grade: name,
      win_cost: percent(Math.abs(cost)),
      win_cost_margin: percent(played.win_cost_margin),
      points: signed(-rounded(played.points_cost, 1)),
    }),
    !sure && grade !== "close" && phrase("unsure"),
    phrase("coach_move", { move: lowerFirst(label(coach)) }),
  ];
  return {
    verdict: ["better", "close"].includes(grade) ? grade : "mistake",
    grade,
    grade_name: name,
    sure,
    win_cost: cost,
    text: sentences.filter(Boolean).join(" "),
    reason: tell(fault, detail),
  };
}

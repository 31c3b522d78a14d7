// The compiled coach's records in words, from the catalogue that Python reads too.

import { data } from "./module.js";
import { cardList, format } from "./narration.js";
import { cardNames, moveName } from "./notation.js";

/** @import { Habit, PricedMove, Sentence, Step, Template } from "./data.js" */
/** @import { Advice, Comparison, Hint } from "./types.js" */

// The members of `Unit` in Python's kernels/records.py, and the least chance that shows as 0.1%.
const [NO_UNIT, IN_POINTS] = [0, 2];
const VISIBLE_CHANCE = 0.0005;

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

/** One of a fact's templates, filled. @param {Sentence} sentence @param {string} voice */
function inVoice({ fact, count, versus, card, other, cards }, voice) {
  const named = { card: cardText(card), other: cardText(other), cards: cardList(cardNames(cards)) };
  return fill(nth(data.coach.facts, fact).entry[voice], { ...named, count, versus });
}

/** @param {Sentence} sentence */
const sideOf = ({ against }) => (against ? "against" : "for");

/** In full, with their figures. @param {Sentence[]} sentences */
const tell = (...sentences) =>
  sentences
    .filter(({ fact }) => fact)
    .map((sentence) => inVoice(sentence, sideOf(sentence)))
    .join(" ");

/** Without figures. A fact that has none has no plain form of its own. @param {Sentence} sentence */
export function tellPlainly(sentence) {
  const voice = `plain_${sideOf(sentence)}`;
  return voice in nth(data.coach.facts, sentence.fact).entry
    ? inVoice(sentence, voice)
    : tell(sentence);
}

/** @param {string} favours @param {string} givesUp */
const bothSides = (favours, givesUp) =>
  favours && givesUp
    ? `${favours} ${phrase("but", { clause: lowerFirst(givesUp) })}`
    : favours || givesUp;

/** @param {PricedMove} move */
export const label = (move) =>
  fill(nth(data.coach.labels, move.label).entry, { card: cardText(move.card) });

/** A habit of the rival's, as a clause. @param {Habit} habit */
export const habitText = (habit) => fill(nth(data.coach.habits, habit.kind).entry.rival, habit);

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
  const behind = figures.win_cost > VISIBLE_CHANCE ? "behind" : "barely_behind";
  const gap = phrase(figures.win_cost > figures.win_cost_margin ? behind : "level", shown);
  return { ...figures, text, gap };
}

/** @param {PricedMove} move @returns {Advice} */
function advice(move) {
  const [favours, givesUp] = [tell(move.favour, move.support), tell(move.drawback)];
  const { text, ...figures } = price(move);
  return {
    move: moveName(move.action),
    probability: rounded(move.probability, 4),
    reason: bothSides(favours, givesUp),
    plain: bothSides(tellPlainly(move.favour), tellPlainly(move.drawback)),
    label: label(move),
    favours,
    gives_up: givesUp,
    ...figures,
    price: text,
  };
}

/** @param {PricedMove[]} equal The best move first. @param {Sentence[]} reason For several. */
function hintSentence([best, ...others], [first, second]) {
  const named = { move: label(best), cards: others.map(({ card }) => cardText(card)).join(" or ") };
  if (!others.length)
    return phrase("hint", { ...named, reason: lowerFirst(tellPlainly(best.favour)) });
  if (!second.fact)
    return phrase("hint_equal", { ...named, reason: `${inVoice(first, "shared")}.` });
  const sides = { first: inVoice(first, "trade"), second: inVoice(second, "trade") };
  return phrase("hint_trade", { ...named, ...sides });
}

/**
 * @param {PricedMove[]} priced Best first.
 * @param {Sentence[]} equals The reason to give if several of them are equally good.
 * @returns {Hint}
 */
export function hintOf(priced, equals, shown = priced) {
  const equal = priced.filter((move) => move.equal);
  return {
    moves: shown.map(advice),
    sentence: hintSentence(equal, equals),
    equal: equal.map(({ action }) => moveName(action)),
    tip: "",
  };
}

/** @param {Step} step */
function costInFigures({ played, grade, unit, sure }) {
  const { key, entry: name } = nth(data.coach.grades, grade);
  const inChance = played.win_cost > 0 ? "cost" : "gain";
  const told = phrase({ [NO_UNIT]: "no_cost", [IN_POINTS]: "cost_in_points" }[unit] ?? inChance, {
    grade: name,
    win_cost: percent(Math.abs(played.win_cost)),
    win_cost_margin: percent(played.win_cost_margin),
    points: signed(-played.points_cost),
    points_cost: fixed(played.points_cost),
    points_cost_margin: fixed(played.points_cost_margin),
  });
  return sure || key === "close" ? told : `${told} ${phrase("unsure")}`;
}

/** The verdict as a tag of a word or two, and as a sentence. @param {Step} step */
function costInWords({ played, grade, unit, sure, fault }) {
  const { key, entry: name } = nth(data.coach.grades, grade);
  if (unit === IN_POINTS) {
    const size = phrase("some_points", { count: rounded(played.points_cost, 0) });
    return [phrase("tag_points"), phrase("plain_cost_in_points", { size })];
  }
  if (key === "better") return [name, phrase("plain_gain", { grade: name })];
  if (key === "close" && fault.against) return [name, phrase("plain_close")];
  if (key === "close") return [phrase("tag_level"), phrase("plain_no_cost")];
  const size = phrase("some_chance", { count: rounded(100 * played.win_cost, 0) });
  const values = { grade: name, kind: lowerFirst(name), size };
  return [name, phrase(sure ? "plain_cost" : "plain_unsure", values)];
}

/** @param {Step} step A move that was not the coach's. @returns {Comparison} */
export function comparison(step) {
  const { played, coach, sure, fault, detail } = step;
  const grade = nth(data.coach.grades, step.grade).key;
  const [tag, verdict] = costInWords(step);
  const coachMove = phrase("coach_move", { move: lowerFirst(label(coach)) });
  return {
    verdict: ["better", "close"].includes(grade) ? grade : "mistake",
    grade,
    tag,
    sure,
    win_cost: rounded(played.win_cost),
    text: `${costInFigures(step)} ${coachMove}`,
    reason: tell(fault, detail),
    plain: `${verdict} ${tellPlainly(fault)} ${coachMove}`,
  };
}

// The compiled coach's records in words, from the catalogue that Python reads too.

import { data } from "./module.js";
import { cardList, format } from "./narration.js";
import { cardNames, moveName } from "./notation.js";

/** @import { Habit, PricedMove, Sentence, Step, TableState, Template } from "./data.js" */
/** @import { Advice, Comparison, Hint } from "./types.js" */

// The members of `Unit` in Python's kernels/records.py, and the least costs not shown as 0.0.
const [NO_UNIT, IN_POINTS] = [0, 2];
const [VISIBLE_CHANCE, VISIBLE_TALLY] = [0.0005, 0.05];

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

/**
 * A phrase about a cost. Each has a second form, for points of a final tally.
 * @param {string} name @param {PricedMove} move @param {Record<string, unknown>} values
 */
const costPhrase = (name, { has_tally }, values) =>
  phrase(has_tally ? `tally_${name}` : name, values);

/** @param {number} cost @param {number} margin @param {PricedMove} move */
function costFigures(cost, margin, { has_tally }) {
  const shown = has_tally ? fixed : percent;
  return { cost: shown(cost), cost_margin: shown(margin) };
}

/**
 * The sentence that names the rules which lie outside the coach's training, or else "".
 * @param {TableState["rules"]} rules
 */
export function caution(rules) {
  const values = /** @type {Record<string, number | boolean>} */ (rules);
  const named = data.rule_fields.flatMap(({ name, kind, label: title }) => {
    const [value, [least, most] = []] = [Number(values[name]), data.trained[name]];
    if (least === undefined || most === undefined || (least <= value && value <= most)) return [];
    const range = least < most ? phrase("untrained_range", { least, most }) : least;
    const [set, known] =
      kind === "bool" ? [value ? "on" : "off", least ? "it on" : "it off"] : [value, range];
    return phrase("untrained_rule", { rule: `${title}: ${set}`, known });
  });
  return named.length ? phrase("untrained", { count: named.length, rules: named.join("; ") }) : "";
}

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
  const tally = {
    tally: rounded(move.worth),
    tally_margin: rounded(move.worth_margin),
    tally_cost_margin: rounded(move.worth_cost_margin),
    ...tallyCost(move),
  };
  const text = costPhrase("price", move, {
    win_chance: percent(figures.win_chance),
    win_margin: percent(figures.win_margin),
    tally: signed(tally.tally),
    tally_margin: fixed(tally.tally_margin),
    points: signed(figures.points),
  });
  const [cost, margin] = [rounded(move.worth_cost), rounded(move.worth_cost_margin)];
  const isVisible = cost > (move.has_tally ? VISIBLE_TALLY : VISIBLE_CHANCE);
  const behind = isVisible ? "behind" : "barely_behind";
  const gap =
    cost > margin ? costPhrase(behind, move, costFigures(cost, margin, move)) : phrase("level");
  return { ...figures, ...(move.has_tally ? tally : {}), text, gap };
}

/** @param {PricedMove} move */
const tallyCost = ({ worth_cost: cost, match_worth: whole }) => ({
  tally_cost: rounded(cost),
  share: rounded(cost / whole),
});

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
  const inWorth = played.worth_cost > 0 ? "cost" : "gain";
  const form = { [NO_UNIT]: "no_cost", [IN_POINTS]: "cost_in_points" }[unit] ?? inWorth;
  const told = costPhrase(form, played, {
    grade: name,
    ...costFigures(Math.abs(played.worth_cost), played.worth_cost_margin, played),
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
  const size = played.has_tally
    ? phrase("some_points", { count: rounded(played.worth_cost, 0) })
    : phrase("some_chance", { count: rounded(100 * played.worth_cost, 0) });
  const values = { grade: name, kind: lowerFirst(name), size };
  return [name, costPhrase(sure ? "plain_cost" : "plain_unsure", played, values)];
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
    ...(played.has_tally ? tallyCost(played) : {}),
    text: `${costInFigures(step)} ${coachMove}`,
    reason: tell(fault, detail),
    plain: `${verdict} ${tellPlainly(fault)} ${coachMove}`,
  };
}

// The compiled coach's records in words, from the catalogue that agents/coach/words.py reads too.

import { data } from "./module.js";
import { cardList, format } from "./narration.js";
import { cardName, cardNames, moveName, prettyCard } from "./notation.js";

/** A template that is a list has the singular, and then the plural. */
const fill = (template, values) =>
  format(Array.isArray(template) ? template[Number(values.count !== 1)] : template, values);
const nth = (part, index) => Object.entries(data.coach[part])[index];
const card = (id) => prettyCard(cardName(id)) ?? "";

export const phrase = (name, values = {}) => fill(data.coach.phrases[name], values);
export const lowerFirst = (text) => text.charAt(0).toLowerCase() + text.slice(1);

/** As Python rounds: an exact half goes to the even digit, where `toFixed` would round it up. */
export function rounded(number, digits = 5) {
  const [isHalf, scale] = [Math.abs(number * 2 ** (digits + 1)) % 2 === 1, 10 ** digits];
  return isHalf ? (2 * Math.round((number * scale) / 2)) / scale : Number(number.toFixed(digits));
}

const tenths = (number) => rounded(number, 1).toFixed(1);
const signed = (number) => tenths(number).replace(/^\d/, "+$&");
export const percent = (share) => tenths(100 * share);

function sentence({ fact, against, count, versus, ...named }) {
  const cards = cardList(cardNames(named.cards));
  const values = { card: card(named.card), other: card(named.other), cards, count, versus };
  return fill(nth("facts", fact)[1][against ? "against" : "for"], values);
}

const tell = (...sentences) =>
  sentences
    .filter(({ fact }) => fact)
    .map(sentence)
    .join(" ");
export const label = (move) => fill(nth("labels", move.label)[1], { card: card(move.card) });

export function price(move) {
  const figures = Object.fromEntries(data.price_fields.map((name) => [name, rounded(move[name])]));
  const shown = Object.fromEntries(Object.entries(figures).map(([name, n]) => [name, percent(n)]));
  const text = phrase("price", { ...shown, points: signed(figures.points) });
  const gap = phrase(figures.win_cost > figures.win_cost_margin ? "behind" : "level", shown);
  return { ...figures, text, gap };
}

export function advice(move) {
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
    margin: figures.win_margin,
    price: text,
  };
}

/** A move that was not the coach's, against the coach's. */
export function comparison({ played, coach, grade: index, sure, fault, detail }) {
  const [grade, name] = nth("grades", index);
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

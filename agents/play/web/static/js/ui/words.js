// Names for what the engine sends as ids.

import { pretty } from "./cards.js";

/** @import { Move, MoveEvent } from "../engine/types.js" */

export const YOU = 0;
export const RIVAL = 1;

/** @type {Record<string, string>} Each level's line about how it plays, the weakest first. */
export const LEVELS = {
  beginner: "Overlooks things, as new players do.",
  easy: "Never misses a meld, but has no plan.",
  medium: "Sound play, with gaps to find.",
  hard: "Punishes loose discards.",
  champion: "Strong play, on instinct alone.",
  grandmaster: "Thinks ahead, and is the strongest.",
};

/** @type {Record<string, string>} */
const PRESET_NAMES = { eaai: "EAAI", custom: "House rules" };

/** @type {Record<string, string>} */
export const ENDINGS = {
  knock: "Knock",
  undercut: "Undercut",
  gin: "Gin",
  "big-gin": "Big gin",
  void: "Void",
};

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
/**
 * A player's name with a capital. A path or a command keeps its own case.
 * @param {string} player
 */
export const nameOf = (player) => (/^[\w -]*$/.test(player) ? capitalised(player) : player);
/** @param {{players?: readonly unknown[]}} record */
export const rivalOf = ({ players }) => String(players?.[RIVAL] || "rival");
/** @param {number | Date} time */
export const dateText = (time) =>
  new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
/** @param {string} name */
export const presetName = (name) => PRESET_NAMES[name] ?? capitalised(name);

/**
 * A share as a whole percentage, which is never rounded down to 0% or up to 100%.
 * @param {number} share
 */
export function percent(share) {
  const rounded = Math.round(share * 100);
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, rounded)) : rounded}%`;
}

/**
 * A share as a percentage with one decimal, for small chances and small differences.
 * @param {number} share
 */
export const finePercent = (share) => `${(share * 100).toFixed(1)}%`;

/** @param {Move} move */
export function splitMove(move) {
  const [verb, card = null] = move.split(" ");
  return { verb, card };
}

/**
 * A move as advice: "Discard 10♦".
 * @param {Move} move
 */
export function moveLabel(move) {
  const { verb, card } = splitMove(move);
  if (card) return `${verb === "knock" ? "Knock, throwing" : "Discard"} ${pretty(card)}`;
  return { draw: "Draw from the stock", take: "Take the discard", pass: "Pass" }[verb] ?? "Big gin";
}

/**
 * An event of the round's history, without its subject: "took 7♥".
 * @param {MoveEvent} event
 */
export function deed({ move, card }) {
  const { verb } = splitMove(move);
  if (verb === "big-gin") return "laid down all eleven cards";
  if (!card) return "drew from the stock";
  const did = { draw: "drew", take: "took", pass: "passed on", discard: "threw" }[verb];
  return `${did ?? "went out, throwing"} ${pretty(card)}`;
}

/**
 * What a seat did in its latest turn: "took 7♥, threw K♠".
 * @param {MoveEvent[]} history
 * @param {number} seat
 */
export function lastTurn(history, seat) {
  const end = history.findLastIndex((event) => event.seat === seat) + 1;
  const start = history.slice(0, end).findLastIndex((event) => event.seat !== seat) + 1;
  return history.slice(start, end).map(deed).join(", ");
}

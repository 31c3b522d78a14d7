// A saved match in words, for lists and questions.

import { counted, nameOf, RIVAL, rivalOf, YOU } from "../ui/words.js";

/** @import { SavedMatch } from "./saved.js" */

/**
 * The two players, unless the first of them is the owner of this browser.
 * @param {SavedMatch} match
 */
export function otherPlayers({ record, names, friend, practice }) {
  const first = friend ? record.players?.[YOU] : practice ? (names?.[YOU] ?? "seat 0") : "you";
  const isOwn = !friend && first.trim().toLowerCase() === "you";
  return isOwn ? null : [nameOf(String(first)), nameOf(rivalOf(record))];
}

/** @param {number[]} scores */
export const scoreText = (scores) => `${scores[YOU]} : ${scores[RIVAL]}`;

/** @param {SavedMatch} match As in "round 3, after 12 moves". */
export function progressText({ record, standing }) {
  const rounds = [record.rounds].flat();
  if (standing?.over) return `finished after ${counted(rounds.length, "round")}`;
  return `round ${rounds.length}, after ${counted(rounds.at(-1)?.moves?.length ?? 0, "move")}`;
}

/** @param {number} time */
export const timeText = (time) =>
  new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

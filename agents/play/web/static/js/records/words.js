// Saved matches, and the player's luck over all of them, in words.

import { h } from "../ui/dom.js";
import { counted, nameOf, RIVAL, rivalOf, YOU } from "../ui/words.js";

/** @import { Graded, Result } from "../storage/saved.js" */
/** @import { SavedMatch } from "../storage/saved.js" */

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

const Z_95 = 1.96;
/** With fewer rounds than this, the spread of luck cannot be estimated. */
const FEWEST_ROUNDS = 10;

/**
 * A round's luck is a change in the chance of winning its match, so the total is in matches won.
 * With a fair deal, each round's luck has mean zero whatever came before. The total's variance is
 * then the sum of the squares, and `usual` is the half-width of its 95% range.
 * @param {Result[]} results @param {Graded[]} graded Rounds of unfinished matches count too.
 */
export function totalLuck(results, graded) {
  const finished = new Set(results.map(({ id }) => id));
  const rounds = [
    ...results.flatMap(({ luck }) => luck.filter((share) => share !== null)),
    ...graded.filter(({ match }) => !finished.has(match)).map(({ luck }) => luck),
  ];
  const matches = rounds.reduce((sum, luck) => sum + luck, 0);
  const usual = Z_95 * Math.sqrt(rounds.reduce((sum, luck) => sum + luck * luck, 0));
  return { rounds: rounds.length, matches, usual };
}

/** @param {ReturnType<typeof totalLuck>} luck */
export function luckText({ rounds, matches, usual }) {
  if (!rounds) return "The coach measures it in each round that you finish.";
  const size = Math.abs(matches).toFixed(1);
  const worth = Number(size)
    ? `have been worth ${size} wins to ${matches > 0 ? "you" : "your rivals"}`
    : "have favoured neither side";
  const told = `Over ${counted(rounds, "reviewed round")}, the cards ${worth}.`;
  if (rounds < FEWEST_ROUNDS) return `${told} So few rounds can go any way.`;
  const range = `${Math.abs(matches) > usual ? "That is unusual: a" : "That is ordinary: a"} fair deal`;
  return `${told} ${range} stays within ${usual.toFixed(1)} either way, 19 times in 20.`;
}

/** @param {Result[]} results @param {Graded[]} graded */
export const luckReport = (results, graded) => [
  h("h3", {}, "Your luck"),
  h("p.luck", {}, luckText(totalLuck(results, graded))),
];

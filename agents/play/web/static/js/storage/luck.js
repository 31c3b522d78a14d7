// The player's luck over all matches.

import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";

/** @import { Graded, Result } from "./saved.js" */

const Z_95 = 1.96;
/** With fewer, the rounds say too little about how widely luck runs. */
const FEWEST_ROUNDS = 10;

/**
 * Luck is in chances of winning a match, so its sum is in matches. With a fair deal it averages
 * zero in each round, whatever came before, so its variance is the sum of its squares.
 * @param {Result[]} results @param {Graded[]} graded Those of other matches count too.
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

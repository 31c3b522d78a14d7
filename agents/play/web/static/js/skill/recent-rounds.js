// Which graded rounds say how well the player plays now, and which make a point of the chart.

/** @import { Graded } from "../storage/saved.js" */

/** About eight matches: enough to tell neighbouring levels apart, and few enough to show progress. */
const RECENT_ROUNDS = 50;
const POINTS_SHOWN = 30;
/** With fewer matches than this, each round is a point. */
const FEW_MATCHES = 4;

/** The latest rounds without help, or while there are none, the latest with it. @param {Graded[]} rounds */
export function currentForm(rounds) {
  const alone = rounds.filter(({ assisted }) => !assisted);
  return (alone.length ? alone : rounds).slice(-RECENT_ROUNDS);
}

/** @param {Graded[]} rounds Oldest first, as are the groups. */
export function chartGroups(rounds) {
  /** @type {Map<string, Graded[]>} */
  const matches = new Map();
  for (const round of rounds)
    matches.set(round.match, [...(matches.get(round.match) ?? []), round]);
  const groups =
    matches.size < FEW_MATCHES ? rounds.map((round) => [round]) : [...matches.values()];
  return groups.slice(-POINTS_SHOWN);
}

// Which level to offer after a run of wins or losses. There is no DOM here.

import { LEVELS, YOU } from "../ui/words.js";

const RUN = 3;

/**
 * The level above after three wins in a row against `rival`, or the one below after three losses.
 * @param {{rival: string, winner: number | null}[]} results Oldest first.
 * @param {string} rival
 */
export function levelToOffer(results, rival) {
  const levels = Object.keys(LEVELS);
  const run = results.filter((result) => result.rival === rival).slice(-RUN);
  const winner = run[0]?.winner ?? null;
  const isRun = run.length === RUN && run.every((result) => result.winner === winner);
  if (!isRun || winner === null || results.at(-1) !== run.at(-1) || !levels.includes(rival)) {
    return null;
  }
  const won = winner === YOU;
  const level = levels[levels.indexOf(rival) + (won ? 1 : -1)];
  return level ? { level, won } : null;
}

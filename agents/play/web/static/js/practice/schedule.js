// Which puzzles are kept, which answers are right, and when a puzzle comes back.

/** @import { Hint, Move } from "../engine/types.js" */
/** @import { Puzzle } from "../storage/saved.js" */

const DAY_MS = 86_400_000;
/** A solved puzzle comes back after each of these waits, and is then learnt. */
const DAYS_AWAY = [1, 4];
/** As a share of what the match is worth. A cheaper error is a close call, and no fair puzzle. */
const LEAST_COST = 0.01;
const COSTLIEST_KEPT = 40;
const DRILL_LENGTH = 5;
/** A move that wins back this share of what the mistake cost is as good as the best. */
const GOOD_ENOUGH = 0.75;

/** @param {Puzzle} puzzle */
export const isLearnt = ({ solved }) => solved > DAYS_AWAY.length;
/** @param {Puzzle} puzzle @param {number} now */
export const isDue = (puzzle, now) => !isLearnt(puzzle) && puzzle.due <= now;
/** @param {{cost: number}} puzzle */
export const isCostly = ({ cost }) => cost >= LEAST_COST;

/** @param {Puzzle[]} puzzles */
const byWorth = (puzzles) =>
  [...puzzles].sort((a, b) => Number(isLearnt(a)) - Number(isLearnt(b)) || b.cost - a.cost);

/** The costliest few, and only clear mistakes. @param {Puzzle[]} puzzles */
export const drillFrom = (puzzles) => byWorth(puzzles.filter(isCostly)).slice(0, DRILL_LENGTH);

/** @param {Puzzle[]} puzzles @param {string} leak */
export const drillOf = (puzzles, leak) =>
  drillFrom(puzzles.filter((puzzle) => puzzle.leak === leak));

/** The costliest puzzles, and a drill of each kind. @param {Puzzle[]} puzzles */
export function worthKeeping(puzzles) {
  const leaks = new Set(puzzles.flatMap(({ leak }) => leak ?? []));
  const costliest = byWorth(puzzles.filter(isCostly)).slice(0, COSTLIEST_KEPT);
  return [...new Set([...costliest, ...[...leaks].flatMap((leak) => drillOf(puzzles, leak))])];
}

/** @param {Puzzle} puzzle @param {Move} answer @param {Hint} prices */
export function isRight(puzzle, answer, { moves, equal }) {
  const chosen = moves.find(({ move }) => move === answer);
  if (!chosen) return false;
  if (chosen === moves[0] || answer === puzzle.best || equal.includes(answer)) return true;
  return (
    answer !== puzzle.move && (chosen.share ?? chosen.win_cost) <= (1 - GOOD_ENOUGH) * puzzle.cost
  );
}

/**
 * Only the first answer to a puzzle that is due counts, since every answer shows the solution.
 * @param {Puzzle} puzzle @param {boolean} isSolved @param {number} now
 */
export function schedule(puzzle, isSolved, now) {
  if (!isDue(puzzle, now)) return;
  const days = isSolved ? (DAYS_AWAY[puzzle.solved] ?? 0) : DAYS_AWAY[0];
  puzzle.solved = isSolved ? puzzle.solved + 1 : 0;
  puzzle.due = now + days * DAY_MS;
  puzzle.tried = now;
}

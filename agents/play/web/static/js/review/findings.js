// What is saved of a round's review: the player's errors in sum, and positions worth another try.

import { isCostly, worthKeeping } from "../practice/schedule.js";
import { continues, everyMatch, isCounted } from "../storage/copies.js";
import { digest } from "../storage/saved.js";
import { RIVAL, YOU } from "../ui/words.js";
import { cutAt } from "./variations.js";

/** @import { RecordJson, RoundReview } from "../engine/types.js" */
/** @import { Puzzle, Saved, SavedMatch } from "../storage/saved.js" */

/** @param {SavedMatch} match @param {number} round */
export const gradeId = (match, round) => `${match.id} ${round}`;

/**
 * The player's clear mistakes: those that were costly, and by more than the margin.
 * @param {RecordJson} record @param {RoundReview} review @returns {Puzzle[]}
 */
export function puzzlesIn(record, { round_index: round, steps }) {
  return steps.flatMap(({ seat, move, coach_move: best, comparison, leak }, index) => {
    const cost = comparison?.share ?? comparison?.win_cost ?? 0;
    if (seat !== YOU || !best || !comparison?.sure || !isCostly({ cost })) return [];
    const position = cutAt(record, round, index);
    const id = digest(JSON.stringify(position.rounds[round]));
    return { id, record: position, move, best, cost, leak, solved: 0, due: 0, tried: 0 };
  });
}

/**
 * The player's own match that has this round, if the round has no grade yet. Only the first time
 * that a round is played counts, and neither an imported record nor a friends' match does.
 * @param {Saved} data @param {RecordJson} record @param {number} round
 */
export function matchToGrade(data, record, round) {
  const played = cutAt(record, round);
  return everyMatch(data).find(
    (match) =>
      isCounted(match) &&
      continues(match.record, played) &&
      !data.graded.some(({ id }) => id === gradeId(match, round)),
  );
}

/**
 * @param {Saved} data @param {RecordJson} record @param {RoundReview} review
 * @param {boolean} [assisted] As the round ended, if that is known.
 */
export function addFindings(data, record, review, assisted) {
  const { round_index: round, tallies, luck } = review;
  const match = matchToGrade(data, record, round);
  if (!match) return;
  data.graded.push({
    id: gradeId(match, round),
    match: match.id,
    time: match.played,
    assisted: assisted ?? match.assisted,
    luck: luck[YOU] - luck[RIVAL],
    tally: tallies[YOU],
  });
  for (const puzzle of puzzlesIn(record, review)) {
    const known = data.puzzles.find(({ id }) => id === puzzle.id);
    if (known) known.leak ??= puzzle.leak;
    else data.puzzles.push(puzzle);
  }
  data.puzzles = worthKeeping(data.puzzles);
}

// The player's own costly positions, laid out again on the table as puzzles.

import { makeFigures, signedPoints } from "../advice/coaching.js";
import { standing } from "../advice/price-list.js";
import { setup, state } from "../state.js";
import { awaited, beginExercise, showStoredMatch, whenIdle } from "../storage/session.js";
import { update } from "../storage/store.js";
import { withChips } from "../ui/cards.js";
import { runCommand } from "../ui/commands.js";
import { closeDialogs, confirm } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { notify } from "../ui/notices.js";
import { finePercent, percent } from "../ui/words.js";
import { consult, Refusal } from "../workers/ask.js";
import { isRight, schedule } from "./schedule.js";

/** @import { Answer, Move } from "../engine/types.js" */
/** @import { Exercise } from "../state.js" */
/** @import { Puzzle } from "../storage/saved.js" */

const MOVES_SHOWN = 3;

/** @param {Answer} answer @param {Move} chosen @param {Puzzle} puzzle @param {boolean} isSolved */
function answerSheet(answer, chosen, puzzle, isSolved) {
  const { moves, fault } = answer;
  /** @param {Move} move */
  const noteOn = (move) =>
    [move === chosen && "your answer", move === puzzle.move && "in the match"]
      .filter(Boolean)
      .join(", ");
  const rows = moves
    .filter(({ move }, rank) => rank < MOVES_SHOWN || noteOn(move))
    .map(({ move, label, win_chance: chance, tally }) => {
      const named = [withChips(label), " ", h("small.aside", {}, noteOn(move))];
      const worth = tally === undefined ? finePercent(chance) : signedPoints(tally);
      return sheetRow(named, [worth], { "aria-current": move === chosen });
    });
  /** @param {string} id @param {string} label @param {string} reason */
  const told = (id, label, reason) =>
    h("p", { id }, h("b", {}, withChips(`${label}. `)), withChips(reason));
  const [best, own] = [moves[0], moves.find(({ move }) => move === chosen)];
  const worth = best.tally === undefined ? "Chance of winning" : "Final tally";
  return [
    !isSolved &&
      own &&
      told("puzzle-fault", `Yours: ${own.label} (${standing(own, answer).toLowerCase()})`, fault),
    told("puzzle-best", `Best: ${best.label}`, best.plain),
    makeFigures()(h("table.sheet.answers", {}, sheetHead(["Move", worth]), h("tbody", {}, rows))),
  ];
}

/**
 * The verdict on an answer, unless the player has left the puzzle by the time that it is ready.
 * @param {Puzzle} puzzle @param {Move} chosen @param {string} onward The label of the way on.
 * @returns {Promise<boolean | null>} Whether to go on.
 */
async function giveVerdict(puzzle, chosen, onward) {
  const { exercise } = state;
  const answer = await awaited(consult("answer", { record: puzzle.record, move: chosen }));
  await whenIdle();
  if (state.exercise !== exercise || state.lobby) return false;
  const isSolved = isRight(puzzle, chosen, answer);
  update(({ puzzles }) => {
    const stored = puzzles.find(({ id }) => id === puzzle.id);
    if (stored) schedule(stored, isSolved, Date.now());
  });
  const title = isSolved ? "Well played" : "There is a better move";
  return confirm(title, answerSheet(answer, chosen, puzzle, isSolved), {
    yes: onward,
    no: "Look again",
  });
}

/** What the mistake cost, under the rules of its match. @param {Puzzle} puzzle */
function costOf({ cost, record: { rules } }) {
  const values = typeof rules === "string" ? setup().presets[rules] : rules;
  return values?.box_bonus || values?.game_bonus || values?.shutout_doubles
    ? "you points in the final tally"
    : `about ${percent(cost)} of your chance of winning the match`;
}

/** @param {Puzzle[]} puzzles @param {string} name @returns {Promise<unknown>} */
export async function pose(puzzles, name = "Puzzle", place = 0) {
  closeDialogs();
  if (place === puzzles.length) return showStoredMatch().then(() => runCommand("practice"));
  const [puzzle, next] = [puzzles[place], () => pose(puzzles, name, place + 1)];
  let isJudging = false;
  /** @type {Exercise} */
  const exercise = {
    kind: "puzzle",
    lesson: () => ({
      title: `${name} ${place + 1} of ${puzzles.length}`,
      text: `Your move here cost ${costOf(puzzle)}. Find a better one.`,
      action: ["Skip", () => state.busy || next()],
    }),
    async judge(move) {
      if (isJudging) return;
      isJudging = true;
      try {
        const onward = place === puzzles.length - 1 ? "Finish" : "Next puzzle";
        if (await giveVerdict(puzzle, move, onward)) await next();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        notify("refused", `That answer could not be judged: ${error.message}.`);
      } finally {
        isJudging = false;
      }
    },
  };
  return beginExercise(exercise, puzzle.record);
}

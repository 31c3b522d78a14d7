// Practice: the player's own costliest positions, laid out again as puzzles.

import { DAYS_AWAY, isLearnt, studyProgress, studyWhileOpen } from "../review/findings.js";
import { state } from "../state.js";
import { awaited, beginExercise, exclusively, showStoredMatch } from "../storage/session.js";
import { saved, update } from "../storage/store.js";
import { withChips } from "../ui/cards.js";
import { closeDialogs, confirm, makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { finePercent } from "../ui/words.js";
import { consult } from "../workers/ask.js";

const DAY_MS = 86_400_000;
/** A move that wins back this share of what the mistake cost is as good as the best. */
const GOOD_ENOUGH = 0.75;
const MOVES_SHOWN = 3;

const { dialog, body } = makeDialog("practice", "Practice");

const isDue = (puzzle) => !isLearnt(puzzle) && puzzle.due <= Date.now();

function schedule({ id }, isSolved) {
  update(({ puzzles }) => {
    const puzzle = puzzles.find((each) => each.id === id);
    if (!puzzle || (isSolved && !isDue(puzzle))) return;
    puzzle.due = Date.now() + (isSolved ? (DAYS_AWAY[puzzle.solved] ?? 0) * DAY_MS : 0);
    puzzle.solved = isSolved ? puzzle.solved + 1 : 0;
  });
}

function answerSheet(prices, chosen, puzzle) {
  const noteOn = (move) =>
    [move === chosen && "your answer", move === puzzle.move && "in the match"]
      .filter(Boolean)
      .join(", ");
  const rows = prices
    .filter(({ move }, rank) => rank < MOVES_SHOWN || noteOn(move))
    .map(({ move, label, win_chance: chance }) => {
      const named = [withChips(label), " ", h("small.aside", {}, noteOn(move))];
      return sheetRow(named, [finePercent(chance)], { "aria-current": move === chosen });
    });
  const [{ label, reason }] = prices;
  return [
    h("table.sheet.answers", {}, sheetHead(["Move", "Chance of winning"]), h("tbody", {}, rows)),
    h("p", {}, h("b", {}, withChips(`${label}. `)), withChips(reason)),
  ];
}

async function judge(puzzles, place, chosen) {
  const puzzle = puzzles[place];
  let prices;
  await exclusively(
    async () => (prices = await awaited(consult("prices", { record: state.match.record }))),
  );
  if (!prices) return;
  const lost = prices[0].win_chance - prices.find(({ move }) => move === chosen).win_chance;
  const isSolved = chosen === puzzle.best || lost <= (1 - GOOD_ENOUGH) * puzzle.cost;
  schedule(puzzle, isSolved);
  const isLast = place === puzzles.length - 1;
  const title = isSolved ? "Well played" : "There is a better move";
  const answers = { yes: isLast ? "Finish" : "Next puzzle", no: "Look again" };
  if (!(await confirm(title, answerSheet(prices, chosen, puzzle), answers))) return;
  await pose(puzzles, place + 1);
}

async function pose(puzzles, place) {
  if (place === puzzles.length) return showStoredMatch().then(openPractice);
  const lesson = () => ({
    title: `Puzzle ${place + 1} of ${puzzles.length}`,
    text: `Your move here cost ${finePercent(puzzles[place].cost)} of your chance of winning the match. Find a better one.`,
    action: ["Skip", () => state.busy || pose(puzzles, place + 1)],
  });
  await beginExercise(
    { kind: "puzzle", lesson, judge: (move) => judge(puzzles, place, move) },
    puzzles[place].record,
  );
}

function start() {
  const { puzzles } = saved();
  closeDialogs();
  pose(puzzles.some(isDue) ? puzzles.filter(isDue) : [...puzzles], 0);
}

const figures = h("div");
const startButton = h("button.button.primary", { onclick: start });
fill(
  body,
  h(
    "p",
    {},
    "The positions where your own moves cost you most come back here. Solve one on three different days, and it is learnt.",
  ),
  figures,
  h("div.buttons", {}, startButton),
);

function render() {
  const { puzzles } = saved();
  const [due, learnt] = [isDue, isLearnt].map((test) => puzzles.filter(test).length);
  const tiles = Object.entries({
    "To solve": due,
    "For another day": puzzles.length - due - learnt,
    Learnt: learnt,
  });
  fill(
    figures,
    h(
      "dl.tiles",
      {},
      tiles.map(([label, count]) => h("div", {}, h("dt", {}, label), h("dd", {}, count))),
    ),
    studyProgress() ||
      (!puzzles.length &&
        h(
          "p.aside",
          {},
          "No puzzles yet. Finish a match, or review a round, and your costly moves will be here.",
        )),
  );
  fill(startButton, due ? "Start" : "Go through them again").hidden = !puzzles.length;
}

export function openPractice() {
  dialog.showModal();
  return studyWhileOpen(dialog, render);
}

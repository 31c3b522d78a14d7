// The Practice screen: the puzzles that are due, a drill of the costliest leak, and the board.

import { backlogNote, whileReviewing } from "../review/background.js";
import { leakDrill } from "../skill/report.js";
import { saved } from "../storage/store.js";
import { makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { pose } from "./puzzles.js";
import { isCostly, isDue, isLearnt } from "./schedule.js";

const INTRODUCTION =
  "The positions where your own moves cost you most come back here. Solve one at the first try on three different days, and it is learnt.";

const { dialog, body } = makeDialog("practice", "Practice");

const costly = () => saved().puzzles.filter(isCostly);
const due = () => costly().filter((puzzle) => isDue(puzzle, Date.now()));

const [figures, drill] = [h("div"), h("div")];
const start = h("button.button.primary", { onclick: () => pose(due().length ? due() : costly()) });
const board = h("button.button", { "data-command": "board" }, "Analysis board");
fill(body, h("p", {}, INTRODUCTION), figures, h("div.buttons", {}, start, board), drill);

function render() {
  const [all, waiting, learnt] = [costly(), due(), costly().filter(isLearnt)].map(
    ({ length }) => length,
  );
  const counts = { "To solve": waiting, "For another day": all - waiting - learnt, Learnt: learnt };
  const tiles = Object.entries(counts).map(([label, count]) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, count)),
  );
  const none = h(
    "p.aside",
    {},
    "No puzzles yet. Finish a round, and your costly moves will be here.",
  );
  fill(figures, h("dl.tiles", {}, tiles), backlogNote() || (!all && none));
  fill(start, waiting ? "Start" : "Go through them again").hidden = !all;
  if (!backlogNote()) fill(drill, leakDrill());
}

export function openPractice() {
  dialog.showModal();
  return whileReviewing(dialog, render);
}

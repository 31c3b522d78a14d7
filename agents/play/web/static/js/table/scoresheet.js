// The score sheet: each round, the total, and the final tally.

import { nameAt, shown, state } from "../state.js";
import { sameJson } from "../storage/merging.js";
import { saved } from "../storage/store.js";
import { $, fill, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { ENDINGS, RIVAL, YOU } from "../ui/words.js";

/** @import { RoundEnd, Standing } from "../engine/types.js" */

/** @type {unknown} */
let drawn;

/**
 * @param {RoundEnd} round
 * @param {number} index
 */
function roundRow({ kind, winner, points }, index) {
  const review = h(
    "button.link",
    {
      "data-command": "review",
      "data-round": index,
      "aria-label": `Round ${index + 1}, ${ENDINGS[kind]}: review`,
    },
    ENDINGS[kind],
  );
  return sheetRow(
    [h("span", {}, index + 1), " ", review],
    [YOU, RIVAL].map((seat) => (seat === winner ? points : "–")),
  );
}

/**
 * Only bonuses make the final tally differ from the score.
 * @param {Standing} standing
 */
export const hasBonuses = ({ scores, final_scores: final }) =>
  Boolean(final) && !sameJson(final, scores);

/** @param {Standing} standing */
function totals(standing) {
  if (!hasBonuses(standing)) return sheetRow("Total", standing.scores);
  const rows = standing.tally?.map(({ label, points }) =>
    sheetRow(
      label,
      points.map((each) => each || "–"),
    ),
  );
  return [rows, sheetRow("Final tally", standing.final_scores ?? [])];
}

function howItCounts() {
  const { match, results } = saved();
  if (state.exercise) return "This is practice, and is not counted.";
  if (shown().reply.friend) return "A match between friends is not counted in the statistics.";
  if (match?.practice) return "An imported record is not counted in the statistics.";
  const result = results.find(({ id }) => id === match?.id);
  if (result && !shown().reply.standing.is_over) return "This match has been counted already.";
  return (result ?? match)?.assisted
    ? "Played with help, so counted apart in the statistics."
    : "The coach and undo mark a match as played with help.";
}

export function renderScoreSheet() {
  const { standing, friend } = shown().reply;
  const names = [YOU, RIVAL].map(nameAt);
  const canShare = !state.exercise && !friend && Number.isInteger(saved().match?.deal);
  const content = [standing, names, howItCounts(), canShare];
  if (sameJson(content, drawn)) return; // A redraw would lose the focus and the scrolling.
  drawn = content;
  const head = sheetHead(["Round", ...names]);
  fill(
    $("scores-body"),
    h(
      "table.sheet",
      {},
      head,
      h("tbody", {}, standing.rounds.map(roundRow)),
      h("tfoot", {}, totals(standing)),
    ),
    h(
      "p.aside",
      {},
      howItCounts(),
      " ",
      canShare && h("button.link", { "data-command": "share" }, "Share this deal"),
    ),
  );
}

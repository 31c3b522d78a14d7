// The score sheet: each round, the total, and the final tally.

import { openReview } from "../review/round-review.js";
import { rivalName, state } from "../state.js";
import { sameJson } from "../storage/merging.js";
import { saved } from "../storage/store.js";
import { $, fill, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { ENDINGS, RIVAL, YOU } from "../ui/words.js";

let shown = null;

function roundRow({ kind, winner, points }, index) {
  const onclick = () => openReview(state.match.record, index);
  const review = h(
    "button.link",
    { onclick, "aria-label": `Round ${index + 1}, ${ENDINGS[kind]}: review` },
    ENDINGS[kind],
  );
  return sheetRow(
    [h("span", {}, index + 1), " ", review],
    [YOU, RIVAL].map((seat) => (seat === winner ? points : "–")),
  );
}

/** Only bonuses make the final tally differ from the score. */
export const hasBonuses = ({ scores, final_scores: final }) =>
  Boolean(final) && !sameJson(final, scores);

function totals(standing) {
  if (!hasBonuses(standing)) return sheetRow("Total", standing.scores);
  const rows = standing.tally.map(({ label, points }) =>
    sheetRow(
      label,
      points.map((each) => each || "–"),
    ),
  );
  return [rows, sheetRow("Final tally", standing.final_scores)];
}

function howItCounts() {
  const { match, results } = saved();
  if (state.exercise) return "This is practice, and is not counted.";
  if (match?.practice) return "An imported record is not counted in the statistics.";
  const result = results.find(({ id }) => id === match?.id);
  if (result && !state.reply.standing.is_over) return "This match has been counted already.";
  return (result ?? match)?.assisted
    ? "Played with help, so counted apart in the statistics."
    : "The coach and undo mark a match as played with help.";
}

export function renderScoreSheet() {
  const { standing } = state.reply;
  const canShare = !state.exercise && Number.isInteger(saved().match?.deal);
  const content = [standing, rivalName(), howItCounts(), canShare];
  if (sameJson(content, shown)) return; // A redraw would lose the focus and the scrolling.
  shown = content;
  const head = sheetHead(["Round", "You", rivalName()]);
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

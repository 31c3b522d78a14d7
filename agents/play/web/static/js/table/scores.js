// The scoreboard above the table, and the score sheet of rounds, totals and the final tally.

import { dayOf } from "../records/deals.js";
import { nameAt, shown, state } from "../state.js";
import { sameJson } from "../storage/merging.js";
import { saved } from "../storage/store.js";
import { $, h, refill } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { faceOf } from "../ui/rivals.js";
import { ENDINGS, RIVAL, rivalOf, YOU } from "../ui/words.js";

/** @import { RoundEnd, Standing } from "../engine/types.js" */

/** The seat that dealt the round on show. */
export const dealer = () => 1 - (shown().reply.record.rounds.at(-1)?.first ?? YOU);

/** @param {number} seat */
function renderSeat(seat) {
  const { standing, record, friend } = shown().reply;
  const element = $(`seat-${seat}`);
  const [rival, score] = [seat === YOU || friend ? null : rivalOf(record), standing.scores[seat]];
  const badge = seat === dealer() && h("span.dealer", {}, "Dealer");
  const name = h("span.name", {}, nameAt(seat));
  refill(element, faceOf(rival), name, " ", h("b", {}, score), " ", badge);
  element.style.setProperty("--share", String(Math.min(1, score / standing.target)));
  element.classList.toggle("to-move", state.table?.to_move === seat);
}

export function renderScoreboard() {
  const { standing, record } = shown().reply;
  for (const seat of [YOU, RIVAL]) renderSeat(seat);
  const isDaily = !state.exercise && Boolean(dayOf(saved().match?.deal ?? null));
  const goal = h("small", {}, " ", isDaily && "Daily · ", `to ${standing.target}`);
  refill($("round-label"), `Round ${record.rounds.length}`, goal);
}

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
  const head = sheetHead(["Round", ...names]);
  refill(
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

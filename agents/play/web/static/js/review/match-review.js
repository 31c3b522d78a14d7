// The review of a match: the chance of winning, luck told from skill, and the costliest moves.

import { cautionOnce, makeFigures, signedPoints, swing } from "../advice/coaching.js";
import { matchVerdict, rateLine } from "../skill/report.js";
import { withChips } from "../ui/cards.js";
import { fill, h } from "../ui/dom.js";
import { sheetRow } from "../ui/figures.js";
import { capitalised, nameOf, YOU } from "../ui/words.js";
import { ask, consult } from "../workers/ask.js";
import { rivalNoticed } from "./noticed.js";
import { focusSwitch, makeReviewDialog, playerSwitch } from "./review-dialog.js";
import { openReview } from "./round-review.js";
import { chancePlot } from "./win-chart.js";

/** @import { MatchReview, Place, RecordJson, RoundReview, Seat } from "../engine/types.js" */

const { body, load } = makeReviewDialog("match-review", "Match review");

/** @param {MatchReview} match @param {string[]} players */
function luckAndSkill({ has_tally, luck, cost, cost_margin: margins, labels }, players) {
  const [shown, scale] = has_tally ? [signedPoints, 1] : [swing, 100];
  const heads = players.map((name) => h("th", { scope: "col" }, capitalised(name)));
  const costs = cost.map((lost, seat) => [
    shown(-lost),
    h("small", {}, ` ± ${(scale * margins[seat]).toFixed(1)}`),
  ]);
  return h(
    "table.sheet",
    { id: "luck-and-skill" },
    h("thead", {}, h("tr", {}, h("td"), heads)),
    h("tbody", {}, sheetRow(labels.luck, luck.map(shown)), sheetRow(labels.skill, costs)),
  );
}

/** @param {RecordJson} record @param {RoundReview[]} reviews @param {MatchReview[]} bySeat @param {Seat} seat */
function present(record, reviews, bySeat, seat) {
  const match = bySeat[seat];
  const whose = record.pass_and_play ? `${nameOf(record.players[seat])}'s` : "Your";
  /** @param {number} round @param {number} [move] */
  const open = (round, move) => openReview(record, round, { move, seat });
  /** @param {Place} place */
  function costly({ round, move }) {
    const { label, comparison } = reviews[round].steps[move];
    const heading = h("span.advice", {}, h("b", {}, `Round ${round + 1}: `, withChips(label)));
    const reason = h("span.aside", {}, withChips(comparison?.plain ?? ""));
    return h("li", {}, h("button", { onclick: () => open(round, move) }, heading, reason));
  }
  const chances = reviews.map((review) => review.chances.map((p) => (seat === YOU ? p : 1 - p)));
  fill(
    body,
    playerSwitch(record, seat, (other) => {
      present(record, reviews, bySeat, other);
      focusSwitch(body);
    }),
    h(
      "div",
      {},
      h("p", { id: "match-summary" }, match.summary),
      matchVerdict(record, async () => reviews, seat, { withAdvice: true }),
      rivalNoticed(record),
      cautionOnce(reviews[0].caution),
      h("h3", {}, `${whose} chance of winning`),
      chancePlot(chances, match.costliest, open),
      h("p.aside", {}, "By round, with both hands seen. Tap a round to go through it."),
    ),
    h(
      "div",
      {},
      h("h3", {}, `${whose} costliest moves`),
      match.costliest.length
        ? h("ol", { id: "costliest" }, match.costliest.map(costly))
        : h("p.agreed", {}, "None cost anything to speak of."),
      makeFigures()(
        luckAndSkill(match, reviews[0].players),
        h(
          "p.aside",
          {},
          match.has_tally
            ? "In points of the final tally."
            : "In each player's own chance of winning the match.",
        ),
        rateLine(reviews.map(({ tallies }) => tallies[seat])),
      ),
    ),
  );
}

/** Review all the record's finished rounds. @param {RecordJson} record @param {{seat?: Seat}} whose */
export function openMatchReview(record, { seat = YOU } = {}) {
  const rounds = async () => (await ask("finished-rounds", { record })).rounds;
  return load(record, rounds, async (reviews, signal) => {
    const sums = record.players.map((_, each) => consult("sum-up", { reviews, seat: each }));
    const bySeat = await Promise.all(sums);
    if (!signal.aborted) present(record, reviews, bySeat, seat);
  });
}

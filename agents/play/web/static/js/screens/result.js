// The end of a round, and of a match. The cards show the deadwood, so the words do not repeat it.

import { nameAt, shown, state } from "../state.js";
import { hasBonuses } from "../table/scores.js";
import { withChips } from "../ui/cards.js";
import { loadStudy } from "../ui/commands.js";
import { $, fill, h } from "../ui/dom.js";
import { addedTo } from "../ui/places.js";
import { spread } from "../ui/spread.js";
import { lastTurn, RIVAL, YOU } from "../ui/words.js";
import { levelOffer } from "./next-match.js";

/** @import { RoundResult } from "../engine/types.js" */

/** @type {RoundResult | null} */
let drawn = null;

/** @param {number[]} scores */
function finalTally(scores) {
  const parts = scores.map((score, seat) => `${nameAt(seat).replace(/^You$/, "you")} ${score}`);
  return h("p.tally", {}, `Final tally: ${parts.join(", ")}`);
}

/**
 * @param {RoundResult} result
 * @param {number} seat
 */
function laidOut(result, seat) {
  const owner = nameAt(seat);
  const layoffs = seat === result.knocker ? result.layoffs_by_meld : [];
  const { seat: last } = result.last_moves[result.last_moves.length - 1];
  const turn = seat === last && withChips(` ${lastTurn(result.last_moves, seat)}`);
  const heading = h("p.owner", {}, h("b", {}, owner), turn);
  return h("div.laid-out", {}, heading, spread(result.hands[seat], { owner, layoffs }));
}

export function renderResult() {
  const { result, standing, friend } = shown().reply;
  if (!result || result === drawn) return;
  drawn = result;
  const { winner } = standing.is_over ? standing : result;
  const endsMatch = standing.is_over && !state.exercise;
  const more = h("div", { id: "result-more" });
  $("result").dataset.ending = result.kind;
  $("result").dataset.winner =
    winner === null ? "nobody" : winner === YOU || friend ? "you" : "rival";
  $("result").classList.toggle("final", standing.is_over);
  $("next-round").hidden = standing.is_over || Boolean(state.exercise);
  $("rematch").hidden = $("review-match").hidden = !endsMatch;
  fill(
    $("result-body"),
    h(
      "div.banner",
      {},
      h("h2", { id: "result-title", tabindex: -1 }, standing.verdict ?? result.headline),
      standing.is_over && h("p", {}, result.headline),
      hasBonuses(standing) && finalTally(standing.final_scores ?? []),
      endsMatch && !friend && levelOffer(),
    ),
    laidOut(result, RIVAL),
    laidOut(result, YOU),
    h("p.arithmetic", { id: "result-sum" }, result.details.at(-1)),
    more,
  );
  loadStudy().then(() => state.reply?.result === result && fill(more, addedTo("result")));
}

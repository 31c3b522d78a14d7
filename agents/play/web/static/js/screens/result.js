// The end of a round, and of a match.

import { rivalName, state } from "../state.js";
import { hasBonuses } from "../table/scoresheet.js";
import { withChips } from "../ui/cards.js";
import { $, fill, h } from "../ui/dom.js";
import { addedTo } from "../ui/places.js";
import { spread } from "../ui/spread.js";
import { deed, ENDINGS, RIVAL, YOU } from "../ui/words.js";

let shown = null;

const nameAt = (seat) => (seat === YOU ? "You" : rivalName());

function lastTurn({ last_moves: moves }) {
  return `${nameAt(moves.at(-1).seat)} ${moves.map(deed).join(" and ")}.`;
}

function finalTally({ final_scores: final }) {
  return h("p.tally", {}, `Final tally: you ${final[YOU]}, ${rivalName()} ${final[RIVAL]}`);
}

function laidOut(result, seat) {
  const name = nameAt(seat);
  const layoffs = seat === result.knocker ? result.layoffs_by_meld : [];
  const hand = result.hands[seat];
  return h(
    "div.laid-out",
    {},
    h(
      "p.owner",
      {},
      h("b", {}, name),
      ` ${hand.deadwood} deadwood `,
      seat === result.winner && h("span.points", {}, `+${result.points}`),
    ),
    spread(hand, { owner: name, layoffs }),
  );
}

export function renderResult() {
  const { result, standing } = state.reply;
  if (result === shown) return;
  shown = result;
  const winner = standing.is_over ? standing.winner : result.winner;
  $("result").dataset.ending = result.kind;
  $("result").dataset.winner = ["you", "rival"][winner] ?? "nobody";
  $("result").classList.toggle("final", standing.is_over);
  $("next-round").hidden = standing.is_over || Boolean(state.exercise);
  $("rematch").hidden = $("review-match").hidden = !standing.is_over || Boolean(state.exercise);
  const sentences = standing.is_over ? [result.headline, ...result.details] : result.details;
  fill(
    $("result-body"),
    h(
      "div.banner",
      {},
      h("p.eyebrow", {}, standing.is_over ? "Match over" : ENDINGS[result.kind]),
      h("h2", { id: "result-title", tabindex: -1 }, standing.verdict ?? result.headline),
      hasBonuses(standing) && finalTally(standing),
    ),
    laidOut(result, RIVAL),
    laidOut(result, YOU),
    h("p.story", {}, withChips([lastTurn(result), ...sentences.slice(0, -1)].join(" "))),
  );
  fill($("result-sum"), sentences.at(-1));
  fill($("result-more"), addedTo("result"));
}

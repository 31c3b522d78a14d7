// The end of a round, and of a match.

import { withChips } from "./cards.js";
import { $, fill, h } from "./dom.js";
import { spread } from "./spread.js";
import { rivalName, state } from "./state.js";
import { ENDINGS, RIVAL, YOU } from "./words.js";

let shown = null;

function laidOut(result, seat) {
  const name = seat === YOU ? "You" : rivalName();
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
  $("next-round").hidden = standing.is_over;
  $("rematch").hidden = !standing.is_over;
  const sentences = standing.is_over ? [result.headline, ...result.details] : result.details;
  fill(
    $("result-body"),
    h(
      "div.banner",
      {},
      h("p.eyebrow", {}, standing.is_over ? "Match over" : ENDINGS[result.kind]),
      h("h2", { id: "result-title", tabindex: -1 }, standing.verdict ?? result.headline),
    ),
    laidOut(result, RIVAL),
    laidOut(result, YOU),
    h(
      "p.arithmetic",
      {},
      withChips(`${sentences.slice(0, -1).join(" ")} `),
      h("strong", {}, sentences.at(-1)),
    ),
  );
}

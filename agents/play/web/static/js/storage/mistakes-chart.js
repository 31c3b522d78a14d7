// The chart of what the player's mistakes have cost, match by match.

import { h } from "../ui/dom.js";
import { dateText, finePercent, nameOf } from "../ui/words.js";

const MATCHES_SHOWN = 30;
const RECENT = 5;

const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const isReviewed = ({ costs, rounds }) =>
  rounds > 0 && costs.length === rounds && !costs.includes(null);
const costARound = (results) => mean(results.flatMap(({ costs }) => costs));

function trend(results) {
  const [earlier, recent] = [results.slice(0, -RECENT), results.slice(-RECENT)];
  const cost = (some) => finePercent(costARound(some));
  if (!earlier.length)
    return `Your mistakes cost ${cost(recent)} of your chance of winning in an average round.`;
  return `In your last ${RECENT} matches, mistakes cost ${cost(recent)} of your chance of winning in an average round. Before that, ${cost(earlier)}.`;
}

/** `results` are oldest first. Only matches with every round reviewed are drawn. */
export function mistakesChart(results) {
  const shown = results.filter(isReviewed).slice(-MATCHES_SHOWN);
  if (!shown.length) return null;
  const top = Math.max(
    0.01,
    Math.ceil(Math.max(...shown.map((each) => costARound([each]))) * 100) / 100,
  );
  const bars = shown.map((result) => {
    const cost = costARound([result]);
    const title = `${dateText(result.ended)}, against ${nameOf(result.rival)}: ${finePercent(cost)}`;
    return h(
      "li",
      { title, "--share": cost / top, "data-assisted": result.assisted },
      h("span.unseen", {}, title),
    );
  });
  const dates = new Set([shown[0], shown.at(-1)].map(({ ended }) => dateText(ended)));
  return h(
    "figure.chart",
    {},
    h("span.aside", { "aria-hidden": true }, `${finePercent(top)} a round`),
    h("ol", { "aria-label": "The cost of mistakes in an average round of each match" }, bars),
    h(
      "p.aside",
      { "aria-hidden": true },
      [...dates].map((date) => h("span", {}, date)),
    ),
    h(
      "figcaption",
      {},
      trend(shown),
      h("span.aside", {}, " A bar is a match, hollow if played with help. Lower is better."),
    ),
  );
}

// The review of a match: the chance of winning, luck told from skill, and the costliest moves.

import { withChips } from "../ui/cards.js";
import { makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { capitalised } from "../ui/words.js";
import { ask } from "../workers/ask.js";
import { failure, glossary, reviewsInto, swing } from "./coaching.js";
import { openReview } from "./round-review.js";
import { chancePlot } from "./win-chart.js";

const { dialog, body } = makeDialog("match-review", "Match review");
const load = reviewsInto(dialog, body);

function luckAndSkill({ luck, cost, cost_margin: margins, labels }, players) {
  const row = (label, cells) => h("tr", {}, h("th", { scope: "row" }, label), cells);
  const heads = players.map((name) => h("th", { scope: "col" }, capitalised(name)));
  const doubt = (seat) => h("small", {}, ` ± ${(100 * margins[seat]).toFixed(1)}`);
  return h(
    "table.sheet",
    { id: "luck-and-skill" },
    h("thead", {}, h("tr", {}, h("td"), heads)),
    h(
      "tbody",
      {},
      row(
        labels.luck,
        luck.map((share) => h("td", {}, swing(share))),
      ),
      row(
        labels.skill,
        cost.map((share, seat) => h("td", {}, swing(-share), doubt(seat))),
      ),
    ),
  );
}

function present(record, reviews, match) {
  const open = (round, move) => openReview(record, round, move);
  function costly({ round, move }) {
    const { label, comparison } = reviews[round].steps[move];
    const heading = h(
      "span.advice",
      {},
      h("b", {}, `Round ${round + 1}: `, withChips(label)),
      h("b.cost", {}, swing(-comparison.win_cost)),
    );
    const reason = h("span.aside", {}, withChips(comparison.reason));
    return h("li", {}, h("button", { onclick: () => open(round, move) }, heading, reason));
  }
  fill(
    body,
    h(
      "div",
      {},
      h("p", { id: "match-summary" }, match.summary),
      h("h3", {}, "Your chance of winning"),
      chancePlot(
        reviews.map(({ chances }) => chances),
        match.costliest,
        open,
      ),
      h("p.aside", {}, "By round, with both hands seen. Tap a round to go through it."),
    ),
    h(
      "div",
      {},
      luckAndSkill(match, reviews[0].players),
      h("p.aside", {}, "In each player's own chance of winning the match."),
      h("h3", {}, "Your costliest moves"),
      match.costliest.length
        ? h("ol", { id: "costliest" }, match.costliest.map(costly))
        : h("p.agreed", {}, "None of your moves cost anything to speak of."),
      glossary(),
    ),
  );
}

/** Of all the record's finished rounds. */
export async function openMatchReview(record) {
  try {
    const { rounds } = await ask("finished-rounds", { record });
    await load(record, rounds, async (reviews, signal) => {
      const match = await ask("sum-up", { reviews });
      if (!signal.aborted) present(record, reviews, match);
    });
  } catch (error) {
    fill(
      body,
      h(
        "div.waiting",
        {},
        failure(error, () => openMatchReview(record)),
      ),
    );
    if (!dialog.open) dialog.showModal();
  }
}

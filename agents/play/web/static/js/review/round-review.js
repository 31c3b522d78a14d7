// The review of a finished round: every move with all cards up, and what each choice cost.

import { withChips } from "../ui/cards.js";
import { makeDialog } from "../ui/dialogs.js";
import { $, fill, h } from "../ui/dom.js";
import { glossary, reviewsInto, swing } from "./coaching.js";
import { openMatchReview } from "./match-review.js";
import { frameTable } from "./position.js";
import { makeStepper } from "./stepper.js";

export { reviewQuietly } from "./cache.js";
export { openMatchReview };

const { dialog, body } = makeDialog("review", "Review");
const load = reviewsInto(dialog, body);

function note({ text, comparison, price, coach_move: advised }, count) {
  const played = h("p", {}, h("span.aside", {}, `${count} `), h("b", {}, withChips(text)));
  if (!advised) return played;
  const priced = h("p.price", {}, price.text);
  if (!comparison) return [played, priced, h("p.agreed", {}, "The coach would do the same.")];
  return [
    played,
    priced,
    h("p", {}, withChips(comparison.reason)),
    h("p", {}, withChips(comparison.text)),
  ];
}

/** It opens on `move`, or else on the costliest mistake. */
function present(record, { steps, players, summary }, move) {
  const departures = [...steps.keys()]
    .filter((place) => steps[place].comparison)
    .map((place) => ({ ...steps[place].comparison, label: steps[place].label, place }))
    .sort((a, b) => b.win_cost - a.win_cost);
  const flags = departures.map(({ label, verdict, grade_name: grade, win_cost: cost, place }) =>
    h(
      "button.flag",
      { "data-verdict": verdict, onclick: () => stepper.goTo(place) },
      withChips(label),
      " ",
      h("b", {}, `${grade} ${swing(-cost)}`),
    ),
  );
  const marks = departures.map(({ verdict, place }) =>
    h("i", { "data-verdict": verdict, "--at": place / (steps.length - 1) }),
  );
  const cards = h("div", { id: "review-cards" });
  const words = h("div", { id: "review-note", "aria-live": "polite" });
  function show(place) {
    fill(cards, frameTable(steps[place], players));
    fill(words, note(steps[place], `Move ${place + 1} of ${steps.length}`));
    words.dataset.verdict = steps[place].comparison?.verdict ?? "";
    flags.forEach((flag, n) => flag.setAttribute("aria-current", departures[n].place === place));
  }
  const track = h("div", { id: "review-marks", "aria-hidden": true }, marks);
  const stepper = makeStepper(dialog, steps.length, show, track);
  const onclick = () => {
    dialog.close();
    openMatchReview(record);
  };
  fill(
    body,
    h("p", { id: "review-summary" }, withChips(summary)),
    h("div", { id: "review-board" }, cards, stepper.element),
    h(
      "div",
      {},
      words,
      h(
        "div",
        { id: "review-flags", role: "group", "aria-label": "Moves unlike the coach's" },
        flags,
      ),
      h("div.review-more", {}, glossary(), h("button.button", { onclick }, "Whole match")),
    ),
  );
  stepper.goTo(move ?? departures.find(({ verdict }) => verdict === "mistake")?.place ?? 0);
  stepper.focus();
}

/** `round` and `move` count from 0. */
export function openReview(record, round, move) {
  fill($("review-title"), `Review of round ${round + 1}`);
  return load(record, [round], ([review]) => present(record, review, move));
}

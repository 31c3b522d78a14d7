// The review of a finished round: every move with all cards up, and what each choice cost.

import { cautionOnce, makeFigures } from "../advice/coaching.js";
import { rateLine } from "../skill/report.js";
import { withChips } from "../ui/cards.js";
import { $, enable, fill, h, targetOf } from "../ui/dom.js";
import { YOU } from "../ui/words.js";
import { faceUp } from "./face-up.js";
import { focusSwitch, makeReviewDialog, playerSwitch } from "./review-dialog.js";
import { makeStepper } from "./stepper.js";
import { discardAt, pickupAt } from "./variations.js";
import { whatIf } from "./what-if.js";

/** @import { Move, RecordJson, ReviewedMove, RoundReview, Seat } from "../engine/types.js" */

const { dialog, body, load } = makeReviewDialog("review", "Review");

/** @type {{record: RecordJson, seat: Seat} | null} */
let reviewed = null;

/** @param {ReviewedMove} step @param {string} count @param {boolean} isOwn */
function note({ text, comparison, price }, count, isOwn) {
  const played = h("p", {}, h("span.aside", {}, `${count} `), h("b", {}, withChips(text)));
  if (!isOwn || !price) return played;
  const verdict = comparison
    ? h("p", {}, withChips(comparison.plain))
    : h("p.agreed", {}, "The coach would do the same.");
  return [played, verdict];
}

/** @param {ReviewedMove} step One of the reviewed player's. */
const figuresOf = ({ price, comparison }) => [
  price && h("p.price", {}, price.text),
  comparison && h("p", {}, withChips(`${comparison.text} ${comparison.reason}`)),
];

/** A seat's moves that were not the coach's, costliest first. @param {ReviewedMove[]} steps @param {Seat} seat */
const departuresOf = (steps, seat) =>
  steps
    .flatMap(({ seat: mover, comparison, label }, place) =>
      mover === seat && comparison ? { ...comparison, label, place } : [],
    )
    .sort((a, b) => (b.share ?? b.win_cost) - (a.share ?? a.win_cost));

/**
 * It opens on `move`, or else on the costliest mistake.
 * @param {RecordJson} record @param {RoundReview} review @param {Seat} seat @param {number} [move]
 */
function present(record, review, seat, move) {
  reviewed = { record, seat };
  const { round_index: round, steps, players, summaries, tallies } = review;
  const departures = departuresOf(steps, seat);
  const flags = departures.map(({ label, verdict, tag, place }) =>
    h(
      "button.flag",
      { "data-verdict": verdict, onclick: () => stepper.goTo(place) },
      withChips(label),
      " ",
      h("b", {}, tag),
    ),
  );
  const marks = departures.map(({ verdict, place }) =>
    h("i", { "data-verdict": verdict, "--at": place / (steps.length - 1) }),
  );
  const cards = h("div", { id: "review-cards", onclick: askAboutTap });
  const words = h("div", { id: "review-note", "aria-live": "polite" });
  const prices = h("div");
  const [figures, rate] = [makeFigures(), rateLine([tallies[seat]])];
  const toggle = () => (prices.firstChild ? show(stepper.place()) : askAbout(stepper.place(), []));
  const howToAsk = h("span.aside");
  const asking = h("button.button", { id: "what-if-button", onclick: toggle }, "What if?");

  /** @param {number} place @param {Move} [marked] */
  const drawCards = (place, marked) =>
    fill(cards, faceUp(steps[place], players, { near: seat, marked }));

  /** @param {number} place */
  function show(place) {
    const isOwn = steps[place].seat === seat;
    drawCards(place);
    fill(words, note(steps[place], `Move ${place + 1} of ${steps.length}`, isOwn));
    words.dataset.verdict = (isOwn && steps[place].comparison?.verdict) || "";
    flags.forEach((flag, n) => {
      flag.setAttribute("aria-current", String(departures[n].place === place));
    });
    fill(prices);
    figures(isOwn && figuresOf(steps[place]), rate);
    enable(asking, isOwn);
    fill(howToAsk, isOwn ? "Or tap one of your cards." : "Only at your own moves.");
    asking.setAttribute("aria-expanded", "false");
  }

  /**
   * The coach's prices and reasons speak to the mover, so the other seat's moves are not offered.
   * @param {number} place @param {Move[]} wanted
   */
  function askAbout(place, wanted) {
    if (steps[place]?.seat !== seat) return;
    stepper.goTo(place);
    const back = () => openReview(record, round, { move: place, seat });
    const question = { record, round, move: place, seat, back };
    fill(
      prices,
      whatIf(question, wanted, (marked) => drawCards(place, marked)),
    );
    asking.setAttribute("aria-expanded", "true");
  }

  /** @param {Event} event */
  function askAboutTap(event) {
    const pickup = targetOf(event, "[data-heap]")?.dataset.heap;
    const card = targetOf(event, '[data-near="true"] [data-face]')?.dataset.face;
    if (pickup) return askAbout(pickupAt(steps, stepper.place()), [pickup]);
    if (card)
      askAbout(discardAt(steps, stepper.place(), card, seat), [`discard ${card}`, `knock ${card}`]);
  }

  const track = h("div", { id: "review-marks", "aria-hidden": true }, marks);
  const stepper = makeStepper(dialog, steps.length, show, track);
  const offer = h("div.ask", {}, asking, howToAsk);
  const flagged = { id: "review-flags", role: "group", "aria-label": "Moves unlike the coach's" };
  const whole = h("button.button", { "data-command": "wholeMatch" }, "Whole match");
  fill(
    body,
    playerSwitch(record, seat, (other) => {
      present(record, review, other);
      focusSwitch(body);
    }),
    h(
      "div",
      {},
      h("p", { id: "review-summary" }, withChips(summaries[seat])),
      cautionOnce(review.caution),
    ),
    h("div", { id: "review-board" }, cards, stepper.element),
    h(
      "div",
      {},
      offer,
      words,
      prices,
      h("div", flagged, flags),
      h("div.review-more", {}, figures(), whole),
    ),
  );
  stepper.goTo(move ?? departures.find(({ verdict }) => verdict === "mistake")?.place ?? 0);
  stepper.focus();
}

/**
 * @param {RecordJson} record @param {number} round From 0, as is `move`.
 * @param {{move?: number, seat?: Seat}} where
 */
export function openReview(record, round, { move, seat = YOU } = {}) {
  fill($("review-title"), `Review of round ${round + 1}`);
  return load(
    record,
    () => [round],
    ([review]) => present(record, review, seat, move),
  );
}

/** Close the review, and say whose it was. */
export function leaveReview() {
  dialog.close();
  return reviewed;
}

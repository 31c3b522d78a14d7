// The review of the round just played: every move with all cards up, and what each departure cost.

import { Refusal, stream } from "./api.js";
import { cardName, picture, withChips } from "./cards.js";
import { $, enable, fill, h } from "./dom.js";
import { markAssisted } from "./session.js";
import { spread } from "./spread.js";
import { set, state } from "./state.js";
import { RIVAL, YOU, capitalised, counted, moveLabel } from "./words.js";

const VERDICTS = { mistake: "Mistake", close: "Close call", better: "Better than the coach" };

/** The last review, and the position that it is of. */
let latest = { match: null, review: null };
let place = 0;
let request = new AbortController();

function reviewTable({ hands, pile, stock_size: stock, seat, move, card }) {
  const hand = (each) => {
    const owner = capitalised(latest.review.players[each]);
    return h(
      "div.laid-out",
      {},
      h("p.owner", {}, h("b", {}, owner), ` ${hands[each].deadwood} deadwood`),
      spread(hands[each], { owner, marked: each === seat ? card : null }),
    );
  };
  const heap = (top, caption, isMarked, face = top && picture(top)) => {
    const label = top ? `${caption}, ${cardName(top)} on top` : caption;
    const attributes = { role: "img", "aria-label": label, "data-mark": isMarked ? "move" : null };
    return h("div.heap", attributes, h("span.slot", {}, face), h("span.caption", {}, caption));
  };
  const drawn = move === "draw" ? card : null;
  const piles = [
    heap(drawn, `Stock · ${stock}`, drawn, picture(drawn)),
    heap(pile.at(-1), "Discards", move === "take"),
  ];
  return [hand(RIVAL), h("div.heaps", {}, piles), hand(YOU)];
}

function note({ text, comparison, coach_move: advised }) {
  const count = h("span.aside", {}, `Move ${place + 1} of ${latest.review.steps.length} `);
  const played = h("p", {}, count, h("b", {}, withChips(text)));
  if (!comparison) return [played, advised && h("p.agreed", {}, "The coach would do the same.")];
  return [
    played,
    h("p", {}, withChips(comparison.text)),
    h("p.aside", {}, withChips(comparison.reason)),
    h(
      "p.aside",
      {},
      `Both moves were played out on the same ${comparison.samples} possible deals.`,
    ),
  ];
}

function goTo(wanted) {
  const { steps } = latest.review;
  place = Math.max(0, Math.min(steps.length - 1, wanted));
  $("review-place").value = place;
  $("review-place").setAttribute("aria-valuetext", `${place + 1} of ${steps.length}`);
  enable($("review-back"), place > 0);
  enable($("review-forward"), place < steps.length - 1);
  fill($("review-table"), reviewTable(steps[place]));
  fill($("review-note"), note(steps[place])).dataset.verdict =
    steps[place].comparison?.verdict ?? "";
  for (const flag of $("review-flags").children) {
    flag.setAttribute("aria-current", Number(flag.dataset.place) === place);
  }
}

function flag({ move, comparison: { verdict, cost }, index }) {
  const attributes = { "data-verdict": verdict, "data-place": index, onclick: () => goTo(index) };
  const swing = `${cost > 0 ? "−" : "+"}${Math.abs(cost).toFixed(1)}`;
  const judged = verdict === "close" ? VERDICTS.close : `${VERDICTS[verdict]} ${swing}`;
  return h("button.flag", attributes, withChips(moveLabel(move)), " ", h("b", {}, judged));
}

function present() {
  const { steps, summary } = latest.review;
  const departures = steps.map((step, index) => ({ ...step, index })).filter((s) => s.comparison);
  const mark = ({ comparison, index }) =>
    h("i", { "data-verdict": comparison.verdict, "--at": index / (steps.length - 1) });
  $("review-wait").hidden = true;
  $("review-body").hidden = false;
  $("review-place").max = steps.length - 1;
  fill($("review-summary"), withChips(summary));
  fill($("review-marks"), departures.map(mark));
  fill($("review-flags"), departures.map(flag));
  goTo(departures.find(({ comparison }) => comparison.verdict === "mistake")?.index ?? 0);
  $("review-forward").focus({ preventScroll: true });
}

function report(status, { failed = false } = {}) {
  if ($("review-status").textContent !== status) fill($("review-status"), status);
  $("review-progress").hidden = failed;
  $("review-retry").hidden = !failed;
}

async function fetchReview({ record }, signal) {
  const round = record.rounds.length - 1;
  for await (const line of stream("review", { record, round }, signal)) {
    if (line.error) throw new Refusal(line);
    if (line.review) return line.review;
    if (line.ahead) report(`Waiting for ${counted(line.ahead, "other review")}…`);
    if ("progress" in line) {
      report("Playing out your moves and the coach's…");
      $("review-progress").value = line.progress;
    }
  }
  throw new Error("the reply was cut short");
}

export async function openReview() {
  const { match, reply, busy } = state;
  if (busy || !reply?.result) return;
  markAssisted();
  set();
  $("review").showModal();
  if (latest.match === match) return present();
  $("review-wait").hidden = false;
  $("review-body").hidden = true;
  $("review-progress").removeAttribute("value");
  report("Asking the coach…");
  request.abort();
  request = new AbortController();
  const { signal } = request;
  try {
    latest = { match, review: await fetchReview(match, signal) };
  } catch (error) {
    if (signal.aborted) return;
    const reason = error instanceof Refusal ? error.message : "the server is not answering";
    return report(`${capitalised(reason)}.`, { failed: true });
  }
  present();
}

export function listenToReview() {
  $("review").addEventListener("close", () => $("review").open || request.abort());
  $("review-back").addEventListener("click", () => goTo(place - 1));
  $("review-forward").addEventListener("click", () => goTo(place + 1));
  $("review-place").addEventListener("input", ({ target }) => goTo(target.valueAsNumber));
  $("review").addEventListener("keydown", (event) => {
    const stride = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!stride || $("review-body").hidden) return;
    event.preventDefault();
    goTo(place + stride);
  });
}

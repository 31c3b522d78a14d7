// What the hint and the reviews have in common: the glossary, and waiting for the coach.

import { set, state } from "../state.js";
import { markAssisted } from "../storage/session.js";
import { fill, h } from "../ui/dom.js";
import { capitalised } from "../ui/words.js";
import { Refusal } from "../workers/ask.js";
import { reviewRounds, verdictOf } from "./cache.js";

export function glossary() {
  const entries = Object.entries(state.setup.glossary).map(([term, meaning]) => [
    h("dt", {}, term),
    h("dd", {}, meaning),
  ]);
  return h("details.glossary", {}, h("summary", {}, "What these words mean"), h("dl", {}, entries));
}

/** A change in the chance of winning: "+2.1%". */
export function swing(share) {
  const size = Math.abs(100 * share).toFixed(1);
  return `${Number(size) ? (share < 0 ? "−" : "+") : ""}${size}%`;
}

export function failure(error, onclick) {
  if (!(error instanceof Refusal)) throw error;
  return [
    h("p", { role: "alert" }, `${capitalised(error.message)}.`),
    h("button.button", { onclick }, "Try again"),
  ];
}

/**
 * A function that fills `body` with what `present` makes of some rounds' reviews, and until then
 * with their progress. A later call, or closing the dialog, cancels an earlier one.
 */
export function reviewsInto(dialog, body) {
  let request = new AbortController();
  dialog.addEventListener("close", () => dialog.open || request.abort());
  return async function load(record, rounds, present) {
    request.abort();
    const { signal } = (request = new AbortController());
    const bar = h("progress", { id: `${dialog.id}-progress`, "aria-label": "Progress" });
    const status = h("p", { role: "status" }, "Playing out your moves and the coach's…");
    fill(body, h("div.waiting", {}, status, bar));
    if (!dialog.open) dialog.showModal();
    try {
      const onProgress = (share) => (bar.value = share);
      const reviews = await reviewRounds(record, rounds, { onProgress, signal });
      if (signal.aborted) return;
      markAssisted(record);
      set();
      for (const review of reviews) {
        document.dispatchEvent(new CustomEvent("reviewed", { detail: verdictOf(record, review) }));
      }
      await present(reviews, signal);
    } catch (error) {
      const retry = () => load(record, rounds, present);
      if (!signal.aborted) fill(body, h("div.waiting", {}, failure(error, retry)));
    }
  };
}

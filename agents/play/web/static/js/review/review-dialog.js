// What the reviews of a round and of a match share: the wait, and whose play is looked at.

import { failure } from "../advice/coaching.js";
import { makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { nameOf } from "../ui/words.js";
import { learnFrom } from "./background.js";
import { reviewRounds } from "./cache.js";

/** @import { RecordJson, RoundReview, Seat } from "../engine/types.js" */

/**
 * A dialog whose `load` gives some rounds' reviews to `present`, and until then shows their
 * progress. A later call, or closing the dialog, cancels an earlier one.
 * @param {string} id @param {string} title
 */
export function makeReviewDialog(id, title) {
  const { dialog, body } = makeDialog(id, title);
  let request = new AbortController();
  dialog.addEventListener("close", () => dialog.open || request.abort());

  /**
   * @param {RecordJson} record
   * @param {() => number[] | Promise<number[]>} rounds
   * @param {(reviews: RoundReview[], signal: AbortSignal) => unknown} present
   */
  async function load(record, rounds, present) {
    request.abort();
    request = new AbortController();
    const { signal } = request;
    const bar = h("progress", { id: `${id}-progress`, "aria-label": "Progress" });
    const status = h("p", { role: "status" }, "Playing out your moves and the coach's…");
    fill(body, h("div.waiting", {}, status, bar));
    if (!dialog.open) dialog.showModal();
    try {
      /** @param {number} share */
      const onProgress = (share) => bar.setAttribute("value", String(share));
      const wanted = await rounds();
      if (signal.aborted) return;
      const reviews = await reviewRounds(record, wanted, { onProgress, signal });
      for (const review of reviews) learnFrom(record, review);
      if (!signal.aborted) await present(reviews, signal);
    } catch (error) {
      const message = failure(error, () => load(record, rounds, present));
      if (!signal.aborted) fill(body, h("div.waiting", {}, message));
    }
  }
  return { dialog, body, load };
}

/**
 * For a match between two people, a button for each one's review.
 * @param {RecordJson} record @param {Seat} seat @param {(seat: Seat) => unknown} choose
 */
export function playerSwitch({ pass_and_play: isShared, players }, seat, choose) {
  const buttons = players.map((name, each) =>
    h("button", { "aria-pressed": each === seat, onclick: () => choose(each) }, nameOf(name)),
  );
  return isShared && h("div.segments.whose", { role: "group", "aria-label": "Player" }, buttons);
}

/** @param {HTMLElement} body After it has been drawn again for the other player. */
export const focusSwitch = (body) =>
  /** @type {HTMLElement | null} */ (body.querySelector('.whose [aria-pressed="true"]'))?.focus();

// Every legal move with its price. One at a time is opened, to show its reasons.

import { withChips } from "../ui/cards.js";
import { fill, h } from "../ui/dom.js";
import { swing } from "./coaching.js";

/** @import { Advice, Hint, Move } from "../engine/types.js" */
/** @import { Child } from "../ui/dom.js" */

/** @param {Advice} advice */
export const reasonsOf = ({ favours, reason }) =>
  h("p", {}, withChips(favours), h("span.drawback", {}, withChips(reason.slice(favours.length))));

/**
 * @param {Hint} prices
 * @param {object} options
 * @param {Move} [options.played]
 * @param {(move: Move) => Child} [options.opened] What to add to a move as it is opened.
 */
export function priceList({ moves, equal }, { played, opened } = {}) {
  const worst = Math.max(0.01, ...moves.map(({ win_cost: cost }) => cost));
  const rows = moves.map((advice, rank) => {
    const { move, label, win_cost: cost } = advice;
    const isEqual = equal.includes(move);
    const button = h(
      "button",
      { "aria-expanded": false, onclick: () => open(move) },
      h("span", {}, withChips(label), move === played && h("small", {}, " played")),
      h("b", {}, rank === 0 ? "Best" : isEqual ? "As good" : swing(-cost)),
    );
    const marks = { "data-move": move, "data-equal": isEqual, "--cost": cost / worst };
    return { advice, rank, button, item: h("li", marks, button) };
  });

  /** @param {Move} wanted */
  function open(wanted) {
    for (const { advice, rank, button, item } of rows) {
      const isOpen = advice.move === wanted;
      button.setAttribute("aria-expanded", String(isOpen));
      item.querySelector("div")?.remove();
      if (!isOpen) continue;
      const price = h("p.price", {}, advice.price, rank > 0 && `; ${advice.gap}`);
      item.append(fill(h("div"), price, reasonsOf(advice), opened?.(wanted)));
    }
  }
  const items = rows.map(({ item }) => item);
  return { element: h("ol.prices", { "aria-label": "Every move, best first" }, items), open };
}

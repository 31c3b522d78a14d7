// Every legal move with its price. One at a time is opened, to show its reasons.

import { withChips } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { makeFigures } from "./coaching.js";

/** @import { Advice, Hint, Move } from "../engine/types.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * How a move stands beside the best one, with one rounded figure at most. When the match is all
 * but decided, a poor move shows only in the round's points.
 * @param {Advice} advice @param {Hint} prices
 */
export function standing(advice, { moves, equal }) {
  const [best] = moves;
  if (advice === best) return "Best";
  if (equal.includes(advice.move)) return "As good";
  if (advice.tally_cost !== undefined) {
    const lost = Math.round(advice.tally_cost);
    return lost > 0 ? `−${counted(lost, "tally point")}` : "Close";
  }
  const [chance, points] = [100 * advice.win_cost, best.points - advice.points].map(Math.round);
  if (chance > 0) return `−${chance}%`;
  const isClear = best.points - advice.points > best.points_margin + advice.points_margin;
  // One list never mixes the two units, which would make its order look wrong.
  const isDecided = moves.every(({ win_cost: cost }) => Math.round(100 * cost) <= 0);
  return isDecided && isClear && points > 0 ? `−${counted(points, "point")}` : "Close";
}

/**
 * @param {Hint} prices
 * @param {object} options
 * @param {Move} [options.played]
 * @param {(move: Move) => Child} [options.opened] What to add to a move as it is opened.
 */
export function priceList(prices, { played, opened } = {}) {
  const [{ moves, equal }, figures] = [prices, makeFigures()];
  const worst = Math.max(0.01, ...moves.map((advice) => advice.share ?? advice.win_cost));
  const rows = moves.map((advice, rank) => {
    const { move, label, share: cost = advice.win_cost } = advice;
    const isEqual = equal.includes(move);
    const button = h(
      "button",
      { "aria-expanded": false, onclick: () => open(move) },
      h("span", {}, withChips(label), move === played && h("small", {}, " played")),
      h("b", {}, standing(advice, prices)),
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
      const [plain, reason] = [advice.plain, advice.reason].map((text) =>
        h("p", {}, withChips(text)),
      );
      item.append(h("div", {}, plain, opened?.(wanted), figures(price, reason)));
    }
  }
  const items = rows.map(({ item }) => item);
  return { element: h("ol.prices", { "aria-label": "Every move, best first" }, items), open };
}

// One move of a finished round, with every card face up.

import { cardName, picture } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { spread } from "../ui/spread.js";
import { capitalised, splitMove, YOU } from "../ui/words.js";

/** @import { Card, Move, PlayedMove, Seat } from "../engine/types.js" */

/**
 * @param {Move} move The one that a card is had from it by.
 * @param {string} caption @param {Card | null} top @param {boolean} isMarked
 */
function heap(move, caption, top, isMarked) {
  const label = top ? `${caption}, ${cardName(top)} on top` : caption;
  const marks = { "data-heap": move, "data-mark": isMarked ? "move" : null };
  return h(
    "div.heap",
    { role: "img", "aria-label": label, ...marks },
    h("span.slot", {}, (top || move === "draw") && picture(top)),
    h("span.caption", {}, caption),
  );
}

/**
 * @param {PlayedMove} step
 * @param {string[]} names By seat.
 * @param {{near?: Seat, marked?: Move}} options The seat at the bottom, and the move to point out.
 */
export function faceUp(step, names, { near = YOU, marked = step.move } = {}) {
  const { hands, pile, stock_size: stock, seat, move, card } = step;
  /** @param {Seat} each */
  function hand(each) {
    const owner = capitalised(names[each]);
    return h(
      "div.laid-out",
      { "data-near": each === near },
      h("p.owner", {}, h("b", {}, owner), ` ${hands[each].deadwood} deadwood`),
      spread(hands[each], { owner, marked: each === seat ? splitMove(marked).card : null }),
    );
  }
  const piles = [
    heap("draw", `Stock · ${stock}`, move === "draw" ? card : null, marked === "draw"),
    heap("take", "Discards", pile.at(-1) ?? null, marked === "take"),
  ];
  return h("div.frame", {}, hand(1 - near), h("div.heaps", {}, piles), hand(near));
}

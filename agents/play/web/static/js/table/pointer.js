// What a tap or a drag on the cards means.

import { canPlay, currentScreen } from "../state.js";
import { $, all, targetOf } from "../ui/dom.js";
import { distance, SAME_SPOT_PX } from "../ui/guard.js";
import { drag } from "./drag.js";
import { moveCard, slots } from "./hand.js";
import { attempt, discard, tapCard } from "./moves.js";

/** @import { Point } from "../ui/guard.js" */

/**
 * @param {string} id
 * @param {Point | null} point
 */
const isNear = (id, point, reach = SAME_SPOT_PX) =>
  point !== null && distance($(id), point) < reach;

/**
 * Whether a drop here is a discard. Near both the pile and the hand, it must be on the pile itself.
 * @param {Point | null} point
 */
const isAtPile = (point) => isNear("pile", point, isNear("hand", point) ? 0 : SAME_SPOT_PX);

/**
 * The place in the hand for a card let go at `point`, which the cards after it make room for.
 * @param {Point | null} point
 * @param {HTMLElement} [dragged]
 */
function makeRoom(point, dragged) {
  const others = slots().filter((slot) => slot !== dragged);
  const boxes = others.map((slot) => slot.getBoundingClientRect());
  const lastRow = Math.max(...boxes.map(({ top }) => top));
  /** @param {DOMRect} box */
  function isBefore({ x, width, top }) {
    if (!point) return true;
    const row = point.y < lastRow ? boxes[0].top : lastRow;
    return top === row ? x + width / 2 < point.x : top < row;
  }
  const place = boxes.filter(isBefore).length;
  for (const [index, slot] of others.entries()) {
    slot.classList.toggle("making-room", index >= place && boxes[index].top === boxes[place].top);
  }
  return place;
}

/** @param {PointerEvent} press */
function dragFromHand(press) {
  const slot = targetOf(press, ".slot");
  const card = slot?.dataset.card;
  if (!slot || !card) return;
  /** @type {number | null} */
  let place = null;
  drag(press, slot.children[0], card, {
    hover(point) {
      $("pile").classList.toggle("target", isAtPile(point) && canPlay(`discard ${card}`));
      const isArranging = isNear("hand", point) && !isAtPile(point);
      const opening = makeRoom(isArranging ? point : null, slot);
      if (point) place = isArranging ? opening : null;
    },
    async drop(point) {
      if (currentScreen() !== "table") return;
      if (isAtPile(point)) await discard(card);
      else if (place !== null) moveCard(card, place);
    },
  });
}

/**
 * Let a pile's top card be dragged to the hand. It stays where it is dropped among the cards, and
 * is sorted in as usual if it is dropped short of them.
 * @param {string} id
 * @param {"draw" | "take"} move
 */
function dragToHand(id, move) {
  $(id).addEventListener("pointerdown", (press) => {
    const top = all(".card", $(id)).at(-1);
    if (!top) return;
    /** @type {number | undefined} */
    let place;
    drag(press, top, top.dataset.face ?? null, {
      hover(point) {
        const isLegal = canPlay(move);
        $("hand").classList.toggle("target", isLegal && isNear("hand", point));
        const isAmong = isLegal && isNear("hand", point, 0);
        const opening = makeRoom(isAmong ? point : null);
        if (point) place = isAmong ? opening : undefined;
      },
      drop: (point) => isNear("hand", point) && attempt(move, place),
    });
  });
}

export function listenToPointer() {
  $("hand").addEventListener("pointerdown", dragFromHand);
  $("hand").addEventListener("click", (event) => {
    const card = targetOf(event, ".slot")?.dataset.card;
    if (card) tapCard(card);
  });
  dragToHand("stock", "draw");
  dragToHand("pile", "take");
}

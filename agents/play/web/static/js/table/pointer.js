// What a tap or a drag on the cards means.

import { canPlay, state } from "../state.js";
import { $ } from "../ui/dom.js";
import { drag } from "./drag.js";
import { moveCard, sortBy } from "./hand.js";
import { attempt, discard, tapCard } from "./moves.js";

const REACH_PX = 28;

function isNear(id, point, reach = REACH_PX) {
  const { left, right, top, bottom } = $(id).getBoundingClientRect();
  const within = (value, low, high) => value > low - reach && value < high + reach;
  return Boolean(point) && within(point.x, left, right) && within(point.y, top, bottom);
}

/** On a short screen both are within reach at once. A discard cannot be taken back, so the hand wins. */
const isAtPile = (point) => isNear("pile", point, isNear("hand", point) ? 0 : REACH_PX);

/** The place in the hand for a card let go at `point`, which the cards after it make room for. */
function makeRoom(point, dragged) {
  const others = [...$("hand").children].filter((slot) => slot !== dragged);
  const isLeft = (slot) => {
    const { x, width } = slot.getBoundingClientRect();
    return x + width / 2 < point.x;
  };
  const place = point ? others.filter(isLeft).length : others.length;
  others.forEach((slot, index) => slot.classList.toggle("making-room", index >= place));
  return place;
}

function dragFromHand(press) {
  const slot = press.target.closest(".slot");
  if (!slot) return;
  const { card } = slot.dataset;
  let place = null;
  drag(press, slot.firstChild, card, {
    hover(point) {
      $("pile").classList.toggle("target", isAtPile(point) && canPlay(`discard ${card}`));
      const isArranging = isNear("hand", point) && !isAtPile(point);
      const opening = makeRoom(isArranging && point, slot);
      if (point) place = isArranging ? opening : null;
    },
    async drop(point) {
      if (!state.table) return;
      if (isAtPile(point)) await discard(card);
      else if (place !== null) moveCard(card, place);
    },
  });
}

/** Dropped among the cards it stays there. Dropped short of them, it is sorted in as usual. */
function dragToHand(id, move) {
  $(id).addEventListener("pointerdown", (press) => {
    const top = $(id).lastElementChild;
    if (!top) return;
    let place;
    drag(press, top, top.dataset.face, {
      hover(point) {
        const isLegal = canPlay(move);
        $("hand").classList.toggle("target", isLegal && isNear("hand", point));
        const isAmong = isLegal && isNear("hand", point, 0);
        const opening = makeRoom(isAmong && point);
        if (point) place = isAmong ? opening : undefined;
      },
      drop: (point) => isNear("hand", point) && attempt(move, place),
    });
  });
}

export function listenToPointer() {
  $("hand").addEventListener("pointerdown", dragFromHand);
  $("hand").addEventListener("click", ({ target }) => {
    const card = target.closest(".slot")?.dataset.card;
    if (card) tapCard(card);
  });
  dragToHand("stock", "draw");
  dragToHand("pile", "take");
  for (const button of $("sorts").children) {
    button.addEventListener("click", () => sortBy(button.dataset.sort));
  }
}

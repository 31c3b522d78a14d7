// What a tap or a drag on the cards means.

import { $ } from "./dom.js";
import { drag } from "./drag.js";
import { moveCard, sortBy } from "./hand.js";
import { attempt, discard, tapCard } from "./moves.js";
import { canPlay, state } from "./state.js";

const REACH_PX = 28;

function isNear(id, point) {
  const { left, right, top, bottom } = $(id).getBoundingClientRect();
  const within = (value, low, high) => value > low - REACH_PX && value < high + REACH_PX;
  return Boolean(point) && within(point.x, left, right) && within(point.y, top, bottom);
}

function dragFromHand(press) {
  const slot = press.target.closest(".slot");
  if (!slot) return;
  const { card } = slot.dataset;
  const others = () => [...$("hand").children].filter((other) => other !== slot);
  const isLeftOf = (other, point) => {
    const { x, width } = other.getBoundingClientRect();
    return x + width / 2 < point.x;
  };
  drag(press, slot.firstChild, card, {
    hover(point) {
      $("pile").classList.toggle("target", isNear("pile", point) && canPlay(`discard ${card}`));
      for (const other of others()) {
        other.classList.toggle("making-room", isNear("hand", point) && !isLeftOf(other, point));
      }
    },
    async drop(point) {
      if (!state.table) return;
      if (isNear("pile", point)) await discard(card);
      else if (isNear("hand", point)) {
        moveCard(card, others().filter((other) => isLeftOf(other, point)).length);
      }
    },
  });
}

function dragToHand(id, move) {
  $(id).addEventListener("pointerdown", (press) => {
    if (!canPlay(move)) return;
    const top = $(id).lastElementChild;
    drag(press, top, top.dataset.face, {
      hover: (point) => $("hand").classList.toggle("target", isNear("hand", point)),
      drop: (point) => isNear("hand", point) && attempt(move),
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

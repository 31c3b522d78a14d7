// Dragging with a mouse, a pen or a finger. A press that travels only a little is a tap.

import { floatingCard } from "../ui/motion.js";

/**
 * @import { Card } from "../engine/types.js"
 * @import { Point } from "../ui/guard.js"
 */

/** The card follows the pointer after LIFT_PX, but the press still counts as a tap up to TAP_PX. */
const LIFT_PX = 6;
const TAP_PX = 18;

/** @type {DOMRect | undefined} */
let dropPoint;

/** Where the card of the move in progress was let go, so that its flight can start there. */
export function takeDropPoint() {
  const point = dropPoint;
  dropPoint = undefined;
  return point;
}

/** Ignore the click that a browser may send after a drag's release, until the next press. */
function swallowItsClick() {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  addEventListener("click", (event) => event.detail > 0 && event.stopPropagation(), options);
  addEventListener("pointerdown", () => listening.abort(), options);
}

/**
 * Let a card's picture follow the pointer that has just pressed it. Escape puts it back.
 * @param {PointerEvent} press
 * @param {Element} element
 * @param {Card | null} card
 * @param {object} handlers
 * @param {(point: Point | null) => void} handlers.hover It gets each point, and null at the end.
 * @param {(point: Point) => unknown} handlers.drop
 */
export function drag(press, element, card, { hover, drop }) {
  if (press.button !== 0 || !press.isPrimary) return;
  const start = element.getBoundingClientRect();
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {HTMLElement | undefined} */
  let ghost;
  let farthest = 0;

  /** @param {PointerEvent} event */
  function follow(event) {
    if (event.pointerId !== press.pointerId) return;
    const [x, y] = [event.x - press.x, event.y - press.y];
    farthest = Math.max(farthest, Math.hypot(x, y));
    if (farthest < LIFT_PX) return;
    ghost ??= floatingCard(card, start);
    ghost.style.translate = `${x}px ${y}px`;
    element.classList.add("lifted");
    if (farthest >= TAP_PX) hover(event);
  }

  function putBack() {
    listening.abort();
    ghost?.remove();
    element.classList.remove("lifted");
    hover(null);
    swallowItsClick();
  }

  /** @param {PointerEvent} event */
  async function release(event) {
    if (event.pointerId !== press.pointerId) return;
    const button = element.closest("button");
    const isPlainTap = !ghost && event.target instanceof Node && button?.contains(event.target);
    if (isPlainTap) return listening.abort();
    dropPoint = ghost?.getBoundingClientRect();
    putBack();
    await (farthest < TAP_PX ? button?.click() : drop(event));
    dropPoint = undefined;
  }

  /** @param {KeyboardEvent} event */
  function cancelOnEscape(event) {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    putBack();
  }

  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", putBack, { signal });
  addEventListener("blur", putBack, { signal });
  addEventListener("keydown", cancelOnEscape, { signal, capture: true });
}

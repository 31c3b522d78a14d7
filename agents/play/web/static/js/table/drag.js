// Dragging with a mouse, a pen or a finger. A press that travels only a little is a tap.

import { floatingCard } from "../ui/motion.js";

/** The card starts to follow the pointer after this distance, and it is a drag after the next. */
const LIFT_PX = 6;
const TAP_PX = 18;

let dropPoint = null;

/** Where the card of the move in progress was let go, so that its flight can start there. */
export function takeDropPoint() {
  const point = dropPoint;
  dropPoint = null;
  return point;
}

/** The browser may or may not follow the release with a click of its own, at once or later. */
function swallowItsClick() {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  addEventListener("click", (event) => event.detail > 0 && event.stopPropagation(), options);
  addEventListener("pointerdown", () => listening.abort(), options);
}

/**
 * Let `element`, the picture of `card`, follow the pointer that has just pressed it.
 * `hover` gets each point, and null at the end. `drop` gets the last point, and may be async.
 */
export function drag(press, element, card, { hover, drop }) {
  if (press.button !== 0 || !press.isPrimary) return;
  const start = element.getBoundingClientRect();
  const listening = new AbortController();
  const on = (type, handle) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), {
      signal: listening.signal,
    });
  let ghost = null;
  let farthest = 0;

  on("pointermove", (event) => {
    const [x, y] = [event.x - press.x, event.y - press.y];
    farthest = Math.max(farthest, Math.hypot(x, y));
    if (farthest < LIFT_PX) return;
    ghost ??= floatingCard(card, start);
    ghost.style.translate = `${x}px ${y}px`;
    element.classList.add("lifted");
    if (farthest >= TAP_PX) hover(event);
  });

  async function finish(event) {
    listening.abort();
    const button = element.closest("button");
    if (!ghost && button?.contains(event.target)) return;
    dropPoint = ghost?.getBoundingClientRect();
    ghost?.remove();
    element.classList.remove("lifted");
    hover(null);
    swallowItsClick();
    if (event.type === "pointerup") await (farthest < TAP_PX ? button?.click() : drop(event));
    dropPoint = null;
  }
  on("pointerup", finish);
  on("pointercancel", finish);
}

// Dragging with a mouse, a pen or a finger. A press that does not travel stays a click.

import { floatingCard } from "./motion.js";

const SLOP_PX = 9;

let dropPoint = null;

/** Where the card of the move in progress was let go, so that its flight can start there. */
export function takeDropPoint() {
  const point = dropPoint;
  dropPoint = null;
  return point;
}

function swallowNextClick() {
  const swallow = (event) => event.stopPropagation();
  addEventListener("click", swallow, { capture: true, once: true });
  setTimeout(() => removeEventListener("click", swallow, { capture: true }));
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

  on("pointermove", (event) => {
    const [x, y] = [event.x - press.x, event.y - press.y];
    if (!ghost && Math.hypot(x, y) < SLOP_PX) return;
    ghost ??= floatingCard(card, start);
    ghost.style.translate = `${x}px ${y}px`;
    element.classList.add("lifted");
    hover(event);
  });

  async function finish(event) {
    listening.abort();
    if (!ghost) return;
    dropPoint = ghost.getBoundingClientRect();
    ghost.remove();
    element.classList.remove("lifted");
    hover(null);
    swallowNextClick();
    if (event.type === "pointerup") await drop(event);
    dropPoint = null;
  }
  on("pointerup", finish);
  on("pointercancel", finish);
}

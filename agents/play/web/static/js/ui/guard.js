// A control that appears under a finger ignores it for a moment, so that the second half of a
// double tap cannot press it. Keys are never held back, since they do not depend on a position.

/** The second half of a double tap lands within this time of the first. */
const DOUBLE_TAP_MS = 400;
/** A finger that means to tap one spot again lands within this distance of it. */
export const SAME_SPOT_PX = 28;

/** @typedef {{x: number, y: number}} Point */

/** @type {Point | null} */
let press = null;
/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** Where the pointer last was down, unless a key has been used since. */
export const lastPress = () => press;

/**
 * How far a point is outside an element, in pixels. It is negative for a point inside.
 * @param {Element} element
 * @param {Point} point
 */
export function distance(element, { x, y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return Math.max(left - x, x - right, top - y, y - bottom);
}

/**
 * Make `element` ignore the pointer for `ms` milliseconds.
 * @param {Element} element
 */
export function guard(element, ms = DOUBLE_TAP_MS) {
  const until = Math.max(timers.get(element) ?? 0, performance.now() + ms);
  timers.set(element, until);
  element.classList.add("guarded");
  setTimeout(() => {
    if (timers.get(element) === until) element.classList.remove("guarded");
  }, until - performance.now());
}

/**
 * Guard an element that is changing if the last tap was on it, as the finger may still be there.
 * @param {Element} element
 * @param {Element} successor What will be in its place.
 */
export function guardIfTapped(element, successor = element) {
  if (press && distance(element, press) < SAME_SPOT_PX) guard(successor);
}

export function watchPresses() {
  /** @param {PointerEvent} event */
  const remember = (event) => {
    press = event;
  };
  addEventListener("pointerdown", remember, { capture: true });
  addEventListener("pointerup", remember, { capture: true });
  addEventListener(
    "keydown",
    () => {
      press = null;
    },
    { capture: true },
  );
}

// Animation, at the chosen speed. With reduced motion nothing travels, but the pauses stay.

import { saved } from "../storage/store.js";
import { picture } from "./cards.js";
import { h } from "./dom.js";

/** @import { Card } from "../engine/types.js" */

/** @type {Record<string, number>} */
const PACE = { slow: 1.7, normal: 1, fast: 0.5, instant: 0 };
const EASING = "cubic-bezier(.25, .7, .25, 1)";
const reduced = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number} ms */
const paced = (ms) => ms * PACE[saved().settings.speed];
const still = () => reduced.matches || !paced(1);

/** @param {number} ms */
export async function pause(ms) {
  if (paced(ms)) await new Promise((resume) => setTimeout(resume, paced(ms)));
}

/**
 * The CSS transform that puts an element laid out at rectangle `at` over rectangle `over`.
 * @param {DOMRect} over
 * @param {DOMRect} at
 */
function covering(over, at) {
  const x = over.x + over.width / 2 - at.x - at.width / 2;
  const y = over.y + over.height / 2 - at.y - at.height / 2;
  return `translate(${x}px, ${y}px) scale(${over.width / at.width})`;
}

/**
 * Slide an element into its place from a rectangle on the screen.
 * @param {Element} element
 * @param {DOMRect} from
 */
export function glide(element, from, ms = 220, delay = 0) {
  if (still() || !from.width) return;
  const at = element.getBoundingClientRect();
  if (Math.hypot(at.x - from.x, at.y - from.y) < 1) return;
  element.animate(
    { transform: [covering(from, at), "none"] },
    { duration: paced(ms), delay: paced(delay), easing: EASING, fill: "backwards" },
  );
}

/**
 * A copy of a card above everything else, at a rectangle on the screen.
 * @param {Card | null} card
 * @param {DOMRect} at
 */
export function floatingCard(card, { x, y, width }) {
  const place = { "--x": `${x}px`, "--y": `${y}px`, "--card": `${width}px` };
  return document.body.appendChild(h("div.floating", place, picture(card)));
}

/**
 * Fly a card from a rectangle to an element, which stays hidden until it lands.
 * @param {Card | null} card
 * @param {DOMRect} from
 * @param {Element} target
 */
export async function fly(card, from, target, ms = 360) {
  if (still()) return;
  const to = target.getBoundingClientRect();
  if (!to.width) return;
  const flier = floatingCard(card, to);
  target.animate({ opacity: [0, 0] }, paced(ms));
  glide(flier, from, ms);
  await pause(ms);
  flier.remove();
}

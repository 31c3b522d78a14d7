// What the coach's screens share: figures behind a tap, the glossary, and waiting for an answer.

import { setup } from "../state.js";
import { fill, h } from "../ui/dom.js";
import { capitalised } from "../ui/words.js";
import { Refusal } from "../workers/ask.js";

/** @import { Child } from "../ui/dom.js" */

function glossary() {
  const entries = Object.entries(setup().glossary).map(([term, meaning]) => [
    h("dt", {}, term),
    h("dd", {}, meaning),
  ]);
  return h("details.glossary", {}, h("summary", {}, "What these words mean"), h("dl", {}, entries));
}

/**
 * The "Figures" under a plain verdict. The function that this returns refills one element, which
 * therefore stays open for a player who wants them.
 */
export function makeFigures() {
  const content = h("div");
  const element = h("details.figures", {}, h("summary", {}, "Figures"), content, glossary());
  return (/** @type {Child[]} */ ...children) => {
    fill(content, children);
    return element;
  };
}

/** The cautions that have been shown since the page opened. */
const cautioned = new Set();

/** That the coach was not trained on these rules, said the first time only. @param {string} [text] */
export function cautionOnce(text) {
  if (!text || cautioned.has(text)) return null;
  cautioned.add(text);
  return h("p.aside.caution", {}, text);
}

/** A change in the final tally: "+2.1". @param {number} points */
export function signedPoints(points) {
  const size = Math.abs(points).toFixed(1);
  return `${Number(size) ? (points < 0 ? "−" : "+") : ""}${size}`;
}

/** A change in the chance of winning: "+2.1%". @param {number} share */
export const swing = (share) => `${signedPoints(100 * share)}%`;

/** @param {unknown} error @param {() => unknown} onclick */
export function failure(error, onclick) {
  if (!(error instanceof Refusal)) throw error;
  return [
    h("p", { role: "alert" }, `${capitalised(error.message).replace(/\.$/, "")}.`),
    h("button.button", { onclick }, "Try again"),
  ];
}

/**
 * Fill `element` with what `build` gives, or with why it could not and another try. An element
 * that has been replaced meanwhile is filled unseen, so a late answer never shows.
 * @template {HTMLElement} T
 * @param {T} element @param {() => Promise<Child>} build
 */
export function filledBy(element, build) {
  element.setAttribute("aria-busy", "true");
  build()
    .catch((error) => failure(error, () => filledBy(element, build)))
    .then((content) => fill(element, content).removeAttribute("aria-busy"));
  return element;
}

/** @param {string} text */
export const thinking = (text) => h("p.thinking", { role: "status" }, text);

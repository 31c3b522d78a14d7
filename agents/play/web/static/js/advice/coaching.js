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

/** A change in the chance of winning: "+2.1%". @param {number} share */
export function swing(share) {
  const size = Math.abs(100 * share).toFixed(1);
  return `${Number(size) ? (share < 0 ? "−" : "+") : ""}${size}%`;
}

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

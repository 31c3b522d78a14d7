// Step through a round's moves, with two buttons, a slider, or the arrow keys of its dialog.

import { enable, h, icon } from "../ui/dom.js";

/**
 * @param {HTMLDialogElement} dialog @param {number} moves
 * @param {(place: number) => void} show Draws a move, counted from 0.
 * @param {HTMLElement | null} marks They lie over the slider.
 */
export function makeStepper(dialog, moves, show, marks = null) {
  const oninput = () => goTo(slider.valueAsNumber);
  /** @type {HTMLInputElement} */
  const slider = h("input", { type: "range", max: moves - 1, "aria-label": "Move", oninput });
  /** @param {number} stride */
  const step = (stride) => goTo(slider.valueAsNumber + stride);
  /** @param {string} name @param {string} label @param {number} stride */
  const arrow = (name, label, stride) =>
    h("button.button.round", { "aria-label": label, onclick: () => step(stride) }, icon(name));
  const [back, forward] = [arrow("back", "Previous move", -1), arrow("forward", "Next move", 1)];
  const element = h("div.stepper", {}, back, h("div.track", {}, marks, slider), forward);

  /** @param {number} wanted @returns {void} */
  function goTo(wanted) {
    slider.valueAsNumber = wanted;
    const place = slider.valueAsNumber;
    slider.setAttribute("aria-valuetext", `Move ${place + 1} of ${moves}`);
    enable(back, place > 0);
    enable(forward, place < moves - 1);
    show(place);
  }
  dialog.onkeydown = (event) => {
    const stride = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!stride || !element.isConnected) return;
    event.preventDefault();
    step(stride);
  };
  return {
    element,
    goTo,
    place: () => slider.valueAsNumber,
    focus: () => forward.focus({ preventScroll: true }),
  };
}

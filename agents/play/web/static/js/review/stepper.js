// Step through a round's moves, with two buttons, a slider, or the arrow keys of its dialog.

import { enable, h, icon } from "../ui/dom.js";

/** `show(place)` draws a move, counted from 0. `marks` lie over the slider. */
export function makeStepper(dialog, moves, show, marks = null) {
  const oninput = () => goTo(slider.valueAsNumber);
  const slider = h("input", { type: "range", max: moves - 1, "aria-label": "Move", oninput });
  const step = (stride) => goTo(slider.valueAsNumber + stride);
  const arrow = (name, label, stride) =>
    h("button.button.round", { "aria-label": label, onclick: () => step(stride) }, icon(name));
  const [back, forward] = [arrow("back", "Previous move", -1), arrow("forward", "Next move", 1)];
  const element = h("div.stepper", {}, back, h("div.track", {}, marks, slider), forward);

  function goTo(wanted) {
    slider.value = wanted;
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
  return { element, goTo, focus: () => forward.focus({ preventScroll: true }) };
}

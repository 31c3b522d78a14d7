// A finished round, move by move, with every card face up.

import { Refusal, ask } from "./api.js";
import { withChips } from "./cards.js";
import { makeDialog } from "./dialogs.js";
import { enable, fill, h, icon } from "./dom.js";
import { frameTable } from "./frame.js";
import { notify } from "./notices.js";
import { rivalOf } from "./words.js";

const { dialog, body } = makeDialog("watch", "Replay");

function present(steps, names) {
  const table = h("div");
  const told = h("p", { "aria-live": "polite" });
  const slider = h("input", {
    type: "range",
    max: steps.length - 1,
    value: 0,
    "aria-label": "Move",
    oninput: () => step(0),
  });
  const arrow = (name, label, stride) =>
    h("button.button.round", { "aria-label": label, onclick: () => step(stride) }, icon(name));
  const [back, forward] = [arrow("back", "Previous move", -1), arrow("forward", "Next move", 1)];
  function step(stride) {
    slider.valueAsNumber += stride;
    const place = slider.valueAsNumber;
    const count = `Move ${place + 1} of ${steps.length}`;
    slider.setAttribute("aria-valuetext", count);
    enable(back, place > 0);
    enable(forward, place < steps.length - 1);
    fill(table, frameTable(steps[place], names));
    fill(told, h("span.aside", {}, `${count} `), h("b", {}, withChips(steps[place].text)));
  }
  dialog.onkeydown = (event) => {
    const stride = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!stride) return;
    event.preventDefault();
    step(stride);
  };
  fill(body, table, h("div", {}, h("div.stepper", {}, back, slider, forward), told));
  step(0);
  dialog.showModal();
  forward.focus({ preventScroll: true });
}

export async function openReplay(record, round) {
  try {
    const { steps } = await ask("frames", { record, round });
    fill(dialog.querySelector("h2"), `Replay of round ${round + 1}`);
    present(steps, ["you", rivalOf(record)]);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify("refused", `That round cannot be replayed: ${error.message}.`);
  }
}

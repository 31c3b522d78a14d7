// A finished round, move by move, with every card face up.

import { withChips } from "../ui/cards.js";
import { makeDialog } from "../ui/dialogs.js";
import { $, fill, h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { ask, Refusal } from "../workers/ask.js";
import { faceUp } from "./face-up.js";
import { makeStepper } from "./stepper.js";

/** @import { PlayedMove, RecordJson } from "../engine/types.js" */

const { dialog, body } = makeDialog("watch", "Replay");

/** @param {PlayedMove[]} steps @param {string[]} names */
function present(steps, names) {
  const table = h("div");
  const told = h("p", { "aria-live": "polite" });
  const stepper = makeStepper(dialog, steps.length, (place) => {
    const count = h("span.aside", {}, `Move ${place + 1} of ${steps.length} `);
    fill(table, faceUp(steps[place], names));
    fill(told, count, h("b", {}, withChips(steps[place].text)));
  });
  fill(body, table, h("div", {}, stepper.element, told));
  stepper.goTo(0);
  dialog.showModal();
  stepper.focus();
}

/** @param {RecordJson} record @param {number} round */
export async function openReplay(record, round) {
  try {
    const { steps, players } = await ask("frames", { record, round });
    fill($("watch-title"), `Replay of round ${round + 1}`);
    present(steps, players);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify("refused", `That round cannot be replayed: ${error.message}.`);
  }
}

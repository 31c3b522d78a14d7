// Titled dialogs, and the yes-or-no question.

import { $, all, fill, h, icon } from "./dom.js";
import { distance, lastPress, SAME_SPOT_PX } from "./guard.js";

/** @import { Child } from "./dom.js" */

/** Where the question can stand, the best first. On a phone, that is within a thumb's reach. */
function places() {
  const isPhone = matchMedia("(max-width: 699px)").matches;
  const heights = isPhone ? ["bottom", "middle", "top"] : ["middle", "top", "bottom"];
  const swapped = heights.map((height) => `${height} swapped`);
  return isPhone ? heights.flatMap((height, n) => [height, swapped[n]]) : [...heights, ...swapped];
}

/**
 * A dialog with a title, a close button, and a body that scrolls under them.
 * @param {string} id
 * @param {string} title
 */
export function makeDialog(id, title) {
  const named = { "aria-labelledby": `${id}-title` };
  const scrolling = { id: `${id}-body`, tabindex: 0, role: "group", ...named };
  const body = h("div.dialog-body.scrolls", scrolling);
  const closing = { onclick: () => dialog.close(), "aria-label": "Close" };
  const close = h("button.close", closing, icon("close"));
  const heading = h("h2", { id: `${id}-title` }, title);
  /** @type {HTMLDialogElement} */
  const dialog = document.body.appendChild(h("dialog", { id, ...named }, heading, close, body));
  return { dialog, body };
}

export const openDialogs = () => /** @type {HTMLDialogElement[]} */ (all("dialog[open]"));

export function closeDialogs() {
  for (const dialog of openDialogs()) dialog.close();
}

/**
 * Keep `yes` away from the tap that asked, so that more taps there never agree, however slow.
 * @param {HTMLDialogElement} dialog
 */
function standClear(dialog) {
  const [press, choices] = [lastPress(), places()];
  const clearances = choices.map((place) => {
    dialog.dataset.place = place;
    return Math.min(SAME_SPOT_PX, press ? distance($("question-yes"), press) : Infinity);
  });
  dialog.dataset.place = choices[clearances.indexOf(Math.max(...clearances))];
}

export const questionAnswered = () =>
  new Promise((answered) => $("question").addEventListener("close", answered, { once: true }));

/**
 * True for `yes`, false for `no`, and null for Escape or Back. Focus starts on `no`.
 * @param {string} title
 * @param {Child} body
 * @param {{yes: string, no?: string}} labels
 * @returns {Promise<boolean | null>}
 */
export function confirm(title, body, { yes, no = "Cancel" }) {
  const dialog = $("question", HTMLDialogElement);
  if (dialog.open) return Promise.resolve(null);
  fill($("question-title"), title);
  fill($("question-body"), body);
  fill($("question-no"), no).onclick = ({ detail }) => detail < 2 && dialog.close("no");
  fill($("question-yes"), yes).onclick = ({ detail }) => detail < 2 && dialog.close("yes");
  dialog.returnValue = "";
  dialog.showModal();
  standClear(dialog);
  return new Promise((answer) => {
    dialog.onclose = () => {
      if (dialog.open) return; // A late event, from the question before this one.
      fill($("question-body")); // It may show a hand.
      answer(dialog.returnValue ? dialog.returnValue === "yes" : null);
    };
  });
}

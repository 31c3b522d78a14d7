// Titled dialogs, and the yes-or-no question.

import { onChange, state } from "../state.js";
import { saved } from "../storage/store.js";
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
 * Place the question so that `yes` is away from the tap that opened it. Tapping the same spot again
 * then never agrees by accident.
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

/** The saved match's position, which another tab can change at any moment. */
export const savedPosition = () => [saved().match?.id, saved().match?.record];
const positionOnTable = () => [state.match, !state.exercise && savedPosition()];

/** Whether what the open question is about has changed since it was asked. */
let isOutdated = () => false;

onChange(() => {
  if (isOutdated()) $("question", HTMLDialogElement).close();
});

/**
 * Ask a question, with the focus on `no`. It is withdrawn as soon as the JSON that `about` gives
 * changes, so an answer never applies to a position that the player was not asked about.
 * @param {string} title
 * @param {Child} body
 * @param {{yes: string, no?: string, about?: () => unknown}} options
 * @returns {Promise<boolean | null>} Null for Escape or Back, or if the question was withdrawn.
 */
export function confirm(title, body, { yes, no = "Cancel", about = positionOnTable }) {
  const dialog = $("question", HTMLDialogElement);
  if (dialog.open) return Promise.resolve(null);
  const asked = JSON.stringify(about());
  isOutdated = () => JSON.stringify(about()) !== asked;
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
      answer(dialog.returnValue && !isOutdated() ? dialog.returnValue === "yes" : null);
      isOutdated = () => false;
    };
  });
}

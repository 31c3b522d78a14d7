// Titled dialogs, and the yes-or-no question.

import { $, fill, h, icon } from "./dom.js";

/** The second half of a double click lands within this time. */
const GUARD_MS = 400;
/** A finger that means to tap one spot again lands within this distance of it. */
const SAME_SPOT_PX = 28;
/** Where the question can stand, the most natural first. */
const PLACES = ["middle", "top", "bottom", "middle swapped", "top swapped", "bottom swapped"];

let lastPress = null;
addEventListener("pointerdown", ({ x, y }) => (lastPress = { x, y }), { capture: true });
addEventListener("keydown", () => (lastPress = null), { capture: true });

/** A dialog with a title, a close button, and a body that scrolls under them. */
export function makeDialog(id, title) {
  const named = { "aria-labelledby": `${id}-title` };
  const body = h("div.dialog-body.scrolls", {
    id: `${id}-body`,
    tabindex: 0,
    role: "group",
    ...named,
  });
  const close = h(
    "button.close",
    { "data-command": "close", "aria-label": "Close" },
    icon("close"),
  );
  const heading = h("h2", { id: `${id}-title` }, title);
  const dialog = document.body.appendChild(h("dialog", { id, ...named }, heading, close, body));
  return { dialog, body };
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

/** Keep `yes` away from the tap that asked, so that more taps there never agree, however slow. */
function standClear(dialog, { x, y }) {
  const clearance = (place) => {
    dialog.dataset.place = place;
    const { left, right, top, bottom } = $("question-yes").getBoundingClientRect();
    return Math.min(SAME_SPOT_PX, Math.max(left - x, x - right, top - y, y - bottom));
  };
  const clearances = PLACES.map(clearance);
  dialog.dataset.place = PLACES[clearances.indexOf(Math.max(...clearances))];
}

export const questionAnswered = () =>
  new Promise((answered) => $("question").addEventListener("close", answered, { once: true }));

/** True for `yes`, false for `no`, and null for Escape or Back. Focus starts on `no`. */
export function confirm(title, body, { yes, no = "Cancel" }) {
  const dialog = $("question");
  if (dialog.open) return Promise.resolve(null);
  fill($("question-title"), title);
  fill($("question-body"), body);
  fill($("question-no"), no).onclick = ({ detail }) => detail < 2 && dialog.close("no");
  fill($("question-yes"), yes).onclick = ({ detail }) => detail < 2 && dialog.close("yes");
  $("question-yes").disabled = true;
  const guard = setTimeout(() => ($("question-yes").disabled = false), GUARD_MS);
  dialog.returnValue = "";
  dialog.dataset.place = PLACES[0];
  dialog.showModal();
  if (lastPress) standClear(dialog, lastPress);
  return new Promise((answer) => {
    dialog.onclose = () => {
      if (dialog.open) return; // A late event, from the question before this one.
      clearTimeout(guard);
      answer(dialog.returnValue ? dialog.returnValue === "yes" : null);
    };
  });
}

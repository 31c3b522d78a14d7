// The yes-or-no dialog.

import { $, fill } from "./dom.js";

/** The second half of a double click lands within this time. */
const GUARD_MS = 400;

/** Focus starts on `no`, and `yes` is dead for a moment, so that no slip can agree. */
export function confirm(title, body, { yes, no = "Cancel" }) {
  const dialog = $("question");
  if (dialog.open) return Promise.resolve(false);
  fill($("question-title"), title);
  fill($("question-body"), body);
  fill($("question-no"), no).onclick = ({ detail }) => detail < 2 && dialog.close();
  fill($("question-yes"), yes).onclick = ({ detail }) => detail < 2 && dialog.close("yes");
  $("question-yes").disabled = true;
  const guard = setTimeout(() => ($("question-yes").disabled = false), GUARD_MS);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => {
    dialog.onclose = () => {
      if (dialog.open) return; // A late event, from the question before this one.
      clearTimeout(guard);
      answer(dialog.returnValue === "yes");
    };
  });
}

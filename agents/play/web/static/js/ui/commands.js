// What a button's `data-command` or a shortcut can ask for. Each part of the page adds its own.

import { targetOf } from "./dom.js";
import { notify } from "./notices.js";

/** @typedef {(button?: HTMLElement) => unknown} Command */

/** @type {Record<string, Command>} */
const commands = {};

/** @type {() => Promise<unknown>} */
let importStudy;
/** @type {Promise<boolean> | undefined} */
let study;
/** A command that waits for its screen gives way to any later one. */
let commandsAsked = 0;

/** @param {Record<string, Command>} more */
export function addCommands(more) {
  Object.assign(commands, more);
}

/** Load the study screens, once. It resolves to whether they have arrived. */
export function loadStudy() {
  const { classList } = document.body;
  if (!study) classList.add("loading");
  study ??= importStudy()
    .then(() => true)
    .catch((error) => {
      console.error(error);
      return false;
    })
    .finally(() => classList.remove("loading"));
  return study;
}

/**
 * A command that is not known yet belongs to the study screens.
 * @param {string} name
 * @param {HTMLElement} [button]
 */
export async function runCommand(name, button) {
  const turn = ++commandsAsked;
  if (!commands[name]) {
    if (!(await loadStudy())) {
      // A browser may never ask again for a module that it has failed to load.
      const sentence = "That screen did not arrive. Check the connection, and reload.";
      return notify("study", sentence, { Reload: () => location.reload() });
    }
    if (turn !== commandsAsked) return;
  }
  const menu = /** @type {HTMLDialogElement | null | undefined} */ (button?.closest("#menu"));
  if (button && !("repeats" in button.dataset)) menu?.close();
  return commands[name](button);
}

/** @param {() => Promise<unknown>} importer It imports the study screens, which add their commands. */
export function listenToButtons(importer) {
  importStudy = importer;
  addEventListener("click", (event) => {
    const button = targetOf(event, "[data-command]");
    // A double click is one request, except on a button that is often wanted twice in a row.
    if (!button?.dataset.command || (event.detail > 1 && !("repeats" in button.dataset))) return;
    runCommand(button.dataset.command, button);
  });
}

// What a button's `data-command` or a shortcut can ask for. Each part of the page adds its own.

import { targetOf } from "./dom.js";

/** @typedef {(button?: HTMLElement) => unknown} Command */

/** @type {Record<string, Command>} */
const commands = {};

/** @param {Record<string, Command>} more */
export function addCommands(more) {
  Object.assign(commands, more);
}

/**
 * @param {string} name
 * @param {HTMLElement} [button]
 */
export const runCommand = (name, button) => commands[name](button);

export function listenToButtons() {
  addEventListener("click", (event) => {
    const button = targetOf(event, "[data-command]");
    // A double click is one request, except on a button that is often wanted twice in a row.
    if (!button?.dataset.command || (event.detail > 1 && !("repeats" in button.dataset))) return;
    if (!("repeats" in button.dataset))
      /** @type {HTMLDialogElement} */ (button.closest("#menu"))?.close();
    runCommand(button.dataset.command, button);
  });
}

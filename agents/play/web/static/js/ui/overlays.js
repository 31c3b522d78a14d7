// What lies over the match: dialogs, panels, the lobby and exercises. Back closes the top one.
//
// Each has a history entry of its own, pushed as it opens. One shared entry would have to be pushed
// again after Back, with no gesture, and Chromium would then skip the whole site at the next Back.

import { onChange, state } from "../state.js";
import { runCommand } from "./commands.js";
import { openDialogs } from "./dialogs.js";
import { $ } from "./dom.js";
import { guardIfTapped } from "./guard.js";

/** @type {HTMLDialogElement[]} In the order in which they opened. */
let dialogs = [];
/** The history is between two entries, and is left alone until it has arrived. */
let isMoving = false;

/** For each open overlay, a function that closes it. The top one comes last. */
function closers() {
  const { exercise, panels, lobby, reply } = state;
  /** @param {string} name */
  const command = (name) => () => runCommand(name);
  return [
    ...(exercise ? [command("leave")] : []),
    ...[...panels].map(command),
    ...(lobby && reply ? [command("back")] : []),
    ...dialogs.filter((dialog) => dialog.open).map((dialog) => () => dialog.close()),
  ];
}

/** @returns {number} How many overlays were open when the current history entry was made. */
const depth = () => history.state?.overlays ?? 0;

function syncHistory() {
  // A shared link's fragment is about to be removed. An entry pushed now would keep a copy of it.
  if (isMoving || location.hash) return;
  const wanted = closers().length;
  isMoving = wanted < depth();
  if (isMoving) history.go(wanted - depth());
  for (let next = depth() + 1; next <= wanted; next++) history.pushState({ overlays: next }, "");
}

async function onHistoryMove() {
  // If the address has a fragment, the player has opened a shared link and not pressed Back.
  const isBack = !isMoving && !location.hash;
  isMoving = true;
  try {
    if (isBack) for (const close of closers().slice(depth()).reverse()) await close();
  } finally {
    isMoving = false;
  }
  syncHistory();
}

function onDialogsChange() {
  const before = dialogs.at(-1);
  dialogs = [...new Set([...dialogs.filter((dialog) => dialog.open), ...openDialogs()])];
  const top = dialogs.at(-1);
  if (top !== before) {
    guardIfTapped(top ?? document.body);
    // All that is outside a modal dialog is dimmed, dead to taps, and silent to a screen reader.
    (top ?? document.body).append($("announcer"));
    // A question's buttons have been placed clear of the finger, and a notice would shift them.
    const home = dialogs.findLast(({ id }) => id !== "question");
    if (home) home.append($("notices"));
    else $("main").prepend($("notices"));
  }
  syncHistory();
}

export function watchOverlays() {
  const opening = { subtree: true, attributeFilter: ["open"] };
  new MutationObserver(onDialogsChange).observe(document.body, opening);
  // One overlay often gives way to another in the same task, and can then keep the entry.
  onChange(() => queueMicrotask(syncHistory));
  addEventListener("popstate", onHistoryMove);
}

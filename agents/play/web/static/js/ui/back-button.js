// What lies over the match: dialogs, a phone's panels, the lobby and exercises. While there is any,
// the history has one extra entry, so that Back closes the top one and does not leave the game.

import { onChange, set, state } from "../state.js";
import { $ } from "./dom.js";

const roomy = matchMedia("(min-width: 1000px)");

/** The open dialogs, in the order in which they opened. */
let dialogs = [];
/** The history is between two entries, and is left alone until it has arrived. */
let isMoving = false;

/** What closes the top overlay, if there is one. */
function closer() {
  if (dialogs.length) return () => dialogs.at(-1).close();
  if (state.lobby) return state.reply && (() => $("lobby-back").click());
  if (state.panels.size && !roomy.matches) return () => set({ panels: new Set(), hint: null });
  return state.exercise && (() => $("lesson-leave").click());
}

function syncHistory() {
  const [isWanted, isThere] = [Boolean(closer()), Boolean(history.state?.overlay)];
  // A link's fragment is about to be taken off this entry, and must not stay behind on another.
  if (isMoving || isWanted === isThere || location.hash) return;
  isMoving = isThere;
  if (isThere) history.back();
  else history.pushState({ overlay: true }, "");
}

function onHistoryMove() {
  // With a fragment it is a link being opened, and not Back.
  const isBack = !isMoving && !location.hash;
  isMoving = true;
  if (isBack) closer()?.();
  isMoving = false;
  queueMicrotask(syncHistory);
}

export function watchOverlays() {
  const messages = [$("notices"), $("announcer")];
  new MutationObserver(() => {
    const open = [...document.querySelectorAll("dialog[open]")];
    dialogs = [...new Set([...dialogs.filter((dialog) => dialog.open), ...open])];
    // All that is outside a modal dialog is dimmed, dead to taps, and silent to a screen reader.
    const home = dialogs.at(-1) ?? document.querySelector("main");
    if (messages[0].parentNode !== home) home[dialogs.length ? "append" : "prepend"](...messages);
    syncHistory();
  }).observe(document.body, { subtree: true, attributeFilter: ["open"] });
  onChange(syncHistory);
  addEventListener("popstate", onHistoryMove);
}

// The commands of the table, the lobby and the settings.

import { rematchOf } from "../records/deals.js";
import { openFriends } from "../screens/friends.js";
import { hideCards, showCards } from "../screens/handover.js";
import { openHelp, openRules } from "../screens/help.js";
import { choose, nextMatch } from "../screens/next-match.js";
import { openHouseRules, openSettings } from "../screens/settings.js";
import { set, shown, state } from "../state.js";
import {
  beginMatch,
  leaveLobby,
  nextRound,
  replayDeal,
  showStoredMatch,
  undo,
  whenIdle,
} from "../storage/session.js";
import { saved } from "../storage/store.js";
import { addCommands } from "../ui/commands.js";
import { confirm } from "../ui/dialogs.js";
import { $, h } from "../ui/dom.js";
import { wakeSound } from "../ui/sound.js";
import { togglePanel } from "./aids.js";
import { sortBy } from "./hand.js";
import { attempt, bigGin, discard, knock, tapPile } from "./moves.js";

async function askToReplay() {
  if (state.busy || !shown().reply.can_undo) return;
  const asked = state.match;
  const body = h("p", {}, "The round starts again with the same cards. That counts as help.");
  if (await confirm("Replay this deal?", body, { yes: "Replay" })) await replayDeal(asked);
}

const rematch = () => state.busy || beginMatch(rematchOf(shown().reply.record));

/** At an idle table it opens in the same task as the menu closes, and takes its history entry. */
async function openLobby() {
  if (state.busy) await whenIdle();
  set({ lobby: true });
}

export function addTableControls() {
  addCommands({
    draw: () => attempt("draw"),
    take: () => attempt("take"),
    pass: () => attempt("pass"),
    pile: tapPile,
    discard: () => discard(state.selected),
    knock: () => knock(state.selected),
    bigGin,
    sort: (button) => sortBy(button?.dataset.sort),
    showCards,
    hideCards,

    hint: () => (state.panels.has("hint") || !state.busy) && togglePanel("hint"),
    map: () => togglePanel("map"),
    history: () => togglePanel("history"),
    scores: () => togglePanel("scores"),
    undo: () => shown().reply.can_undo && undo(),
    replayDeal: askToReplay,
    sound: () => choose("sound", !saved().settings.sound),

    nextRound,
    rematch,
    lobby: openLobby,
    back: leaveLobby,
    deal: () => state.busy || beginMatch(nextMatch()),
    friends: openFriends,
    leave: showStoredMatch,

    menu: () => $("menu", HTMLDialogElement).showModal(),
    rules: openRules,
    settings: openSettings,
    houseRules: openHouseRules,
    help: openHelp,
    close: (button) => button?.closest("dialog")?.close(),
  });
  for (const gesture of ["click", "pointerup", "keydown"]) addEventListener(gesture, wakeSound);
  // Whoever wakes a phone may not be the player who put it down.
  document.addEventListener("visibilitychange", () => document.hidden && hideCards());
}

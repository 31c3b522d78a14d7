// Everything that a button's `data-command` or a shortcut can ask for.

import { openHelp } from "../screens/help.js";
import { nextMatch } from "../screens/next-match.js";
import { set, state } from "../state.js";
import {
  beginMatch,
  leaveLobby,
  nextRound,
  replayDeal,
  showStoredMatch,
  undo,
  whenIdle,
} from "../storage/session.js";
import { addCommands } from "../ui/commands.js";
import { confirm } from "../ui/dialogs.js";
import { $, fill, h } from "../ui/dom.js";
import { addedTo } from "../ui/places.js";
import { nextSort } from "./hand.js";
import { attempt, bigGin, discard, knock, tapPile } from "./moves.js";
import { togglePanel } from "./panels.js";

/** The guided round and the puzzles are played without help. */
const aided = (command) => () => ["guide", "puzzle"].includes(state.exercise?.kind) || command();
const deal = (changes) => state.busy || beginMatch({ ...nextMatch(), ...changes });

function openSettings() {
  fill($("settings-more"), addedTo("settings"));
  $("settings").showModal();
}

export const addTableControls = () =>
  addCommands({
    draw: () => attempt("draw"),
    take: () => attempt("take"),
    pass: () => attempt("pass"),
    pile: tapPile,
    discard: () => discard(state.selected),
    knock,
    bigGin,
    sort: nextSort,

    hint: aided(() => state.busy || togglePanel("hint")),
    map: aided(() => togglePanel("map")),
    history: () => togglePanel("history"),
    scores: () => togglePanel("scores"),
    undo: aided(() => state.reply.can_undo && undo()),
    async replayDeal() {
      if (state.busy || !state.reply.can_undo) return;
      const body = h("p", {}, "The round starts again with the same cards. That counts as help.");
      if (await confirm("Replay this deal?", body, { yes: "Replay" })) await replayDeal();
    },

    nextRound: () => state.reply.result && !$("next-round").hidden && nextRound(),
    lobby: () => whenIdle().then(() => set({ lobby: true })),
    back: leaveLobby,
    deal: () => deal(),
    leave: showStoredMatch,

    settings: openSettings,
    houseRules() {
      openSettings();
      $("house").open = true;
      $("house").scrollIntoView();
    },
    help: openHelp,
    close: (button) => button.closest("dialog").close(),
  });

// Everything that a button's `data-command` or a shortcut can ask for.

import { beginGuide } from "./practice/guided-round.js";
import { openPractice } from "./practice/puzzles.js";
import { openMatchReview, openReview } from "./review/round-review.js";
import { openHelp } from "./screens/help.js";
import { nextMatch } from "./screens/settings.js";
import { set, state } from "./state.js";
import { todaysDeal } from "./storage/deals.js";
import { shareDeal } from "./storage/links.js";
import { openPast } from "./storage/past.js";
import {
  beginMatch,
  leaveLobby,
  nextRound,
  replayDeal,
  showStoredMatch,
  undo,
  whenIdle,
} from "./storage/session.js";
import { openStatistics } from "./storage/statistics.js";
import { exportAll } from "./storage/store.js";
import { exportRecord } from "./storage/transfer.js";
import { nextSort } from "./table/hand.js";
import { attempt, bigGin, discard, knock, tapPile } from "./table/moves.js";
import { toggleHint, togglePanel } from "./table/panels.js";
import { closeDialogs, confirm } from "./ui/dialogs.js";
import { $, fill, h } from "./ui/dom.js";

/** The guided round and the puzzles are played without help. */
const aided = (command) => () => ["guide", "puzzle"].includes(state.exercise?.kind) || command();
const deal = (changes) => state.busy || beginMatch({ ...nextMatch(), ...changes });

function openSettings() {
  fill($("import-status"));
  $("settings").showModal();
}

export const commands = {
  draw: () => attempt("draw"),
  take: () => attempt("take"),
  pass: () => attempt("pass"),
  pile: tapPile,
  discard: () => discard(state.selected),
  knock,
  bigGin,
  sort: nextSort,

  hint: aided(toggleHint),
  map: aided(() => togglePanel("map")),
  history: () => togglePanel("history"),
  scores: () => togglePanel("scores"),
  review: () =>
    state.reply.result && openReview(state.match.record, state.match.record.rounds.length - 1),
  reviewMatch: () => openMatchReview(state.match.record),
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
  daily: () => deal({ deal: todaysDeal(), rules: "standard" }),
  share: () => shareDeal(),
  guide() {
    closeDialogs();
    beginGuide();
  },
  leave: showStoredMatch,

  statistics: openStatistics,
  past: openPast,
  practice: openPractice,
  settings: openSettings,
  houseRules() {
    openSettings();
    $("house").open = true;
    $("house").scrollIntoView();
  },
  help: openHelp,
  close: (button) => button.closest("dialog").close(),
  exportAll,
  exportRecord: () => exportRecord(),
  chooseImport: () => $("import-file").click(),
};

export function listenToButtons() {
  addEventListener("click", ({ target, detail }) => {
    const button = target.closest("[data-command]");
    // By the second click of a double click, another button may have taken the first one's place.
    // Undo stays put, and is often wanted several times in a row.
    if (button && (detail < 2 || button.id === "undo")) commands[button.dataset.command](button);
  });
}

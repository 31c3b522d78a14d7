// Everything that a button's `data-command` or a shortcut can ask for.

import { confirm } from "./dialogs.js";
import { $, fill, h } from "./dom.js";
import { nextSort } from "./hand.js";
import { attempt, bigGin, discard, knock, tapPile } from "./moves.js";
import { toggleHint, togglePanel } from "./panels.js";
import { openReview } from "./review.js";
import { beginMatch, nextRound, replayDeal, undo } from "./session.js";
import { settingsInForce } from "./settings.js";
import { set, state } from "./state.js";
import { openStatistics } from "./statistics.js";
import { exportAll } from "./store.js";
import { exportRecord } from "./transfer.js";
import { RIVAL } from "./words.js";

export const commands = {
  draw: () => attempt("draw"),
  take: () => attempt("take"),
  pass: () => attempt("pass"),
  pile: tapPile,
  discard: () => discard(state.selected),
  knock,
  bigGin,
  sort: nextSort,

  hint: toggleHint,
  map: () => togglePanel("map"),
  history: () => togglePanel("history"),
  scores: () => togglePanel("scores"),
  review: openReview,
  undo: () => state.reply.can_undo && undo(),
  async replayDeal() {
    if (state.busy || !state.reply.can_undo) return;
    const body = h("p", {}, "The round starts again with the same cards. That counts as help.");
    if (await confirm("Replay this deal?", body, { yes: "Replay" })) await replayDeal();
  },

  nextRound: () => state.reply.result && !state.reply.standing.is_over && nextRound(),
  rematch: () => beginMatch(state.reply.record.players[RIVAL], state.reply.record.rules),
  lobby: () => state.busy || set({ lobby: true }),
  back: () => set({ lobby: false }),
  deal: () => beginMatch(settingsInForce().rival, settingsInForce().rules),

  statistics: openStatistics,
  settings() {
    fill($("import-status"));
    $("settings").showModal();
  },
  help: () => $("help").showModal(),
  close: (button) => button.closest("dialog").close(),
  exportAll,
  exportRecord,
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

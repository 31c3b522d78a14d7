// Start the page, and choose which screen it shows.

import { commands, listenToButtons } from "./commands.js";
import { renderLesson } from "./practice/banner.js";
import { listenToReviews } from "./review/findings.js";
import { buildLobby, renderLobby } from "./screens/lobby.js";
import { renderResult } from "./screens/result.js";
import { buildSettings, renderSettings } from "./screens/settings.js";
import { onChange, set, state } from "./state.js";
import { openLink } from "./storage/links.js";
import { keepOffline, startUp } from "./storage/offline.js";
import { followStore } from "./storage/session.js";
import { openStore, saved } from "./storage/store.js";
import { listenToImport } from "./storage/transfer.js";
import { listenToKeyboard } from "./table/keyboard.js";
import { renderPanels } from "./table/panels.js";
import { listenToPointer } from "./table/pointer.js";
import { renderScoreSheet } from "./table/scoresheet.js";
import { renderScoreboard, renderTable } from "./table/table.js";
import { watchOverlays } from "./ui/back-button.js";
import { $, fill } from "./ui/dom.js";
import { watchOverflow } from "./ui/scroll-cue.js";

function currentScreen() {
  if (state.lobby) return "lobby";
  if (!state.reply) return "loading";
  return state.table ? "table" : "result";
}

/** When what had the focus is gone, move it to where the player will act next. */
function rescueFocus(screen) {
  const { activeElement: focused, body } = document;
  if (focused !== body && focused.getClientRects().length) return;
  const next =
    screen === "table" ? $("hand").querySelector('[tabindex="0"]') : $(`${screen}-title`);
  next?.focus({ preventScroll: true });
}

function render() {
  const screen = currentScreen();
  Object.assign(document.body.dataset, { screen, busy: state.busy, waiting: state.waiting });
  for (const id of ["loading", "lobby", "table", "result"]) $(id).hidden = id !== screen;
  $("room").hidden = !["table", "result"].includes(screen);
  renderSettings();
  renderLesson();
  if (screen === "lobby") renderLobby();
  if (screen === "table") renderTable();
  if (screen === "result") renderResult();
  if (!$("room").hidden) {
    renderScoreboard();
    renderPanels();
    renderScoreSheet();
  }
  rescueFocus(screen);
}

// The deck lives in the page. As a linked file, a browser would ask the server for it again with
// each new card, and draw blanks whenever the server was away.
const [setup, deck] = await startUp();
fill($("deck"), deck);
state.setup = setup;
buildLobby();
openStore(() => {
  set();
  followStore();
});
buildSettings();
onChange(render);
listenToButtons();
listenToPointer();
listenToKeyboard(commands);
listenToReviews();
listenToImport();
watchOverlays();
watchOverflow();
set({ busy: false, lobby: !saved().match });
await followStore();
addEventListener("hashchange", openLink);
openLink();
keepOffline();

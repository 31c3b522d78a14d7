// Start the page, and choose which screen it shows.

import { picture } from "./cards.js";
import { commands, listenToButtons } from "./commands.js";
import { $, fill } from "./dom.js";
import { listenToKeyboard } from "./keyboard.js";
import { watchOverflow } from "./overflow.js";
import { watchOverlays } from "./overlays.js";
import { renderPanels } from "./panels.js";
import { listenToPointer } from "./pointer.js";
import { renderResult } from "./result.js";
import { listenToReview } from "./review.js";
import { followStore } from "./session.js";
import { buildSettings, renderSettings } from "./settings.js";
import { spread } from "./spread.js";
import { keepOffline, startUp } from "./startup.js";
import { onChange, set, state } from "./state.js";
import { openStore, saved } from "./store.js";
import { renderScoreboard, renderTable } from "./table.js";
import { listenToImport } from "./transfer.js";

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
  Object.assign(document.body.dataset, { screen, busy: state.busy });
  for (const id of ["lobby", "table", "result"]) $(id).hidden = id !== screen;
  $("room").hidden = !["table", "result"].includes(screen);
  $("lobby-back").hidden = !state.reply;
  $("lobby-warning").hidden = !saved().match || Boolean(state.reply?.standing.is_over);
  renderSettings();
  if (screen === "table") renderTable();
  if (screen === "result") renderResult();
  if (!$("room").hidden) {
    renderScoreboard();
    renderPanels();
  }
  rescueFocus(screen);
}

function decorate() {
  const example = {
    melds: [
      ["7c", "7d", "7s"],
      ["9h", "Th", "Jh", "Qh"],
    ],
    unmelded: ["Ac", "2d", "4s"],
    deadwood: 7,
  };
  fill($("help-melds"), spread(example, { owner: "An example hand" }));
  fill($("lobby-fan"), ["9s", "Td", "Jc", "Qh", "Ks"].map(picture));
}

// The deck lives in the page. As a linked file, a browser would ask the server for it again with
// each new card, and draw blanks whenever the server was away.
const [setup, deck] = await startUp();
fill($("deck"), deck);
state.setup = setup;
decorate();
openStore(() => {
  set();
  followStore();
});
buildSettings();
onChange(render);
listenToButtons();
listenToPointer();
listenToKeyboard(commands);
listenToReview();
listenToImport();
watchOverlays();
watchOverflow();
set({ busy: false, lobby: !saved().match });
await followStore();
keepOffline();

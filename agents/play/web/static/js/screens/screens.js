// Shows one screen at a time. Each screen is the element whose id is the screen's name.

import { renderLesson } from "../practice/banner.js";
import { currentScreen, state } from "../state.js";
import { renderPanels } from "../table/aids.js";
import { renderScoreboard, renderScoreSheet } from "../table/scores.js";
import { renderTable } from "../table/table.js";
import { $, all } from "../ui/dom.js";
import { guard, guardIfTapped } from "../ui/guard.js";
import { renderHandover } from "./handover.js";
import { renderLobby } from "./lobby.js";
import { renderResult } from "./result.js";
import { renderSettings } from "./settings.js";

/** @import { Screen } from "../state.js" */

/** The time that a player needs to see that the screen has changed, and to stop a tap. */
const REACTION_MS = 700;

/**
 * @typedef {object} Layout
 * @property {(before?: string) => void} [render] It is told which screen was on show.
 * @property {string} [focus] What takes the focus, if whatever had it is gone.
 * @property {boolean} [inRoom] The scoreboard and the tools are shown with it.
 * @property {boolean} [unasked] It can arrive while the player is reaching for something else.
 */

/** @type {Record<Screen, Layout>} */
const SCREENS = {
  loading: {},
  lobby: { render: renderLobby, focus: "#lobby-title" },
  handover: { render: renderHandover, focus: "#handover-title", inRoom: true, unasked: true },
  table: { render: renderTable, focus: '#hand [tabindex="0"]', inRoom: true },
  result: { render: renderResult, focus: "#result-title", inRoom: true, unasked: true },
};

export function render() {
  const screen = currentScreen();
  const { render: draw, focus, inRoom, unasked } = SCREENS[screen];
  const { body } = document;
  const before = body.dataset.screen;
  Object.assign(body.dataset, { screen, busy: state.busy, waiting: state.waiting });
  for (const id of Object.keys(SCREENS)) $(id).hidden = id !== screen;
  $("room").hidden = !inRoom;
  renderSettings();
  renderLesson();
  draw?.(before);
  if (inRoom) {
    renderScoreboard();
    renderPanels();
    renderScoreSheet();
  }
  if (unasked && before === "table") guard($("stage"), REACTION_MS);
  else if (before !== screen) guardIfTapped($("main"));
  const focused = document.activeElement;
  const isLost = focused === body || !focused?.getClientRects().length;
  if (focus && isLost) all(focus)[0]?.focus({ preventScroll: true });
}

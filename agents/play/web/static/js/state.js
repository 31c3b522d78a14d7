// What is on screen now. Everything that must outlive a reload is in the store instead.

import { capitalised } from "./words.js";

export const state = {
  /** The rivals and rules that the server offers. */
  setup: null,
  /** The stored match that is on show: its id and record. */
  match: null,
  /** The server's description of it. */
  reply: null,
  /** The table as drawn, which trails `reply` while moves are animated. */
  table: null,
  lobby: false,
  busy: true,
  selected: null,
  /** Why the last thing that the player tried cannot be done. */
  objection: null,
  panels: new Set(),
  hint: null,
  chances: null,
};

const renderers = [];

export function onChange(render) {
  renderers.push(render);
}

export function set(changes = {}) {
  Object.assign(state, changes);
  for (const render of renderers) render();
}

export const rivalName = () => capitalised(state.reply.record.players[1]);
export const canPlay = (move) => !state.busy && Boolean(state.table?.legal.includes(move));
export const discardOption = (card) => state.table.discards.find((each) => each.card === card);

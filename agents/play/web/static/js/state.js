// What is on screen now. Everything that must outlive a reload is in the store instead.

import { nameOf, rivalOf, splitMove } from "./ui/words.js";

export const state = {
  /** The rivals and rules that the engine offers. */
  setup: null,
  /** The stored match that is on show: its id and record. */
  match: null,
  /** The engine's description of it. */
  reply: null,
  /** The table as drawn, which trails `reply` while moves are animated. */
  table: null,
  /**
   * The guided round, a puzzle or an old deal, if that is on show in place of the stored match:
   * its `kind`, and `lesson()`, which gives the banner's `title`, `text` and `action`. A lesson
   * may insist on a `move`. With `judge(move)`, a move is judged and not made.
   */
  exercise: null,
  lobby: false,
  busy: true,
  /** The engine is taking a while. */
  waiting: false,
  selected: null,
  /** Why the last thing that the player tried cannot be done. */
  objection: null,
  panels: new Set(),
  hint: null,
};

const renderers = [];

export function onChange(render) {
  renderers.push(render);
}

export function set(changes = {}) {
  Object.assign(state, changes);
  for (const render of renderers) render();
}

export const rivalName = () => nameOf(rivalOf(state.reply.record));
/** The move to light up, as its verb and card. */
export const advice = () =>
  splitMove(state.hint?.moves[0].move ?? state.exercise?.lesson().move ?? "");
export const canPlay = (move) => !state.busy && Boolean(state.table?.legal.includes(move));
export const discardOption = (card) => state.table.discards.find((each) => each.card === card);

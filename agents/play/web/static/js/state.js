// What is on screen now, with no DOM in it. What must outlive a reload is in the store instead.

import { nameOf, rivalOf, YOU } from "./ui/words.js";

/** @import { Card, Move, RecordJson, Reply, Seat, Setup, Table } from "./engine/types.js" */

/**
 * @typedef {"loading" | "lobby" | "handover" | "table" | "result"} Screen
 * @typedef {"hint" | "map" | "history" | "scores"} Panel
 * @typedef {{id: string, record: RecordJson}} ShownMatch
 *
 * @typedef {object} Lesson The banner above an exercise.
 * @property {string} title
 * @property {string} text
 * @property {Move} [move] The only move that is allowed.
 * @property {[string, () => unknown]} [action] A button's label, and what it does.
 *
 * @typedef {object} Exercise A position that borrows the table and leaves the saved match alone.
 * @property {string} kind
 * @property {() => Lesson} lesson
 * @property {(move: Move, place?: number) => unknown} [judge] If present, it gets each move, which is then not made.
 * @property {Card[] | null} [order] The order that the hand has been dragged into.
 *
 * @typedef {object} State
 * @property {Setup | null} setup The rivals and rules that the engine offers.
 * @property {ShownMatch | null} match
 * @property {Reply | null} reply The engine's description of the match.
 * @property {Table | null} table The table as drawn, which trails `reply` while moves are animated.
 * @property {Exercise | null} exercise
 * @property {boolean} lobby
 * @property {Seat | null} holder In pass-and-play, the player who has said that they hold the device.
 * @property {boolean} busy A request or an animation is under way, so no move can be made.
 * @property {boolean} waiting The engine is taking a while.
 * @property {Card | null} selected
 * @property {string | null} objection Why the last thing that the player tried cannot be done.
 * @property {Set<Panel>} panels The panels that are open.
 * @property {{moves: Move[]} | null} hint The coach's move, and those that are as good.
 */

/** @type {State} */
export const state = {
  setup: null,
  match: null,
  reply: null,
  table: null,
  exercise: null,
  lobby: false,
  holder: null,
  busy: true,
  waiting: false,
  selected: null,
  objection: null,
  panels: new Set(),
  hint: null,
};

/** @type {(() => unknown)[]} */
const listeners = [];

/** @param {() => unknown} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<State>} changes Pass none to redraw after the saved data has changed. */
export function set(changes = {}) {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

/** @returns {Screen} */
export function currentScreen({ lobby, reply, table, holder } = state) {
  if (lobby) return "lobby";
  if (!reply) return "loading";
  if (!table) return "result";
  return reply.friend && table.seat !== holder ? "handover" : "table";
}

/**
 * @template T
 * @param {T | null} value
 * @param {string} name
 */
function required(value, name) {
  if (value === null) throw new Error(`there is no ${name} on the ${currentScreen()} screen`);
  return value;
}

export const setup = () => required(state.setup, "setup");
export const shownTable = () => required(state.table, "table");
export const shown = () => ({
  match: required(state.match, "match"),
  reply: required(state.reply, "match"),
});

/** The seat from which the table is seen. Only in pass-and-play is it ever the second. */
export const ownSeat = () => state.table?.seat ?? YOU;

/** @param {Seat} seat */
export function nameAt(seat) {
  const { record, friend } = shown().reply;
  if (seat !== YOU) return nameOf(rivalOf(record));
  return friend ? nameOf(record.players[YOU]) : "You";
}

export const rivalName = () => nameAt(1 - ownSeat());

/** @param {Move} move */
export const canPlay = (move) => !state.busy && Boolean(state.table?.legal.includes(move));

/** @param {Card | null} card */
export const discardOption = (card) => shownTable().discards.find((each) => each.card === card);

// The match: send the record, save the reply, and only then show it.

import { set, state } from "../state.js";
import { keepOrder } from "../table/hand.js";
import { playBack } from "../table/playback.js";
import { dismiss, notify } from "../ui/notices.js";
import { ask, Refusal } from "../workers/ask.js";
import { happenings, sameJson, samePosition, seat } from "./merging.js";
import { newMatch } from "./saved.js";
import { saved, setMatchAside, update } from "./store.js";
import { note } from "./summaries.js";

/** A wait shorter than this is not worth a sign. */
const PATIENCE_MS = 400;

let matchesBegun = 0;
let underWay = Promise.resolve();
let callOff = () => {};

async function run(task) {
  set({ busy: true, objection: null });
  dismiss("refused");
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify("refused", `That did not work: ${error.message}.`);
  } finally {
    set({ busy: false, objection: null });
  }
  await followStore();
}

/** One thing at a time: a second click during a request or an animation does nothing. */
export function exclusively(task) {
  if (!state.busy) return (underWay = run(task));
}

export async function whenIdle() {
  while (state.busy) await underWay;
}

/** For what the player asks away from the table, which must not be dropped if the table is busy. */
async function inTurn(task) {
  while (state.busy) await whenIdle();
  return exclusively(task);
}

/** Wait for the engine, with a sign on screen if it is slow. */
export async function awaited(reply) {
  const sign = setTimeout(() => set({ waiting: true }), PATIENCE_MS);
  try {
    return await reply;
  } finally {
    clearTimeout(sign);
    if (state.waiting) set({ waiting: false });
  }
}

/** Ask for the position after `base`. If another tab has moved on meanwhile, that tab wins. */
async function advance(base, path, { move, place, assisted = false, dealt = false } = {}) {
  const reply = await awaited(ask(path, { record: base.record, move }));
  const drawn = move && reply.steps[0].table?.just_drawn;
  if (state.exercise) {
    if (drawn) keepOrder(state.exercise, drawn, place);
    return playBack({ id: base.id, record: reply.record }, reply, dealt);
  }
  const match = update((data) => {
    if (!samePosition(data.match, base)) return null;
    data.match.assisted ||= assisted;
    if (dealt) data.match.order = null;
    if (drawn) keepOrder(data.match, drawn, place);
    return note(data, reply);
  });
  if (match) await playBack(match, reply, dealt);
}

const act = (path, options) => exclusively(() => advance(state.match, path, options));

/** `place` is where in the hand a drawn card was dropped. */
export const play = (move, place) => act("move", { move, place });
export const nextRound = () => act("next-round", { dealt: true });
export const undo = () => act("undo", { assisted: true });
export const replayDeal = () => act("replay-deal", { assisted: true, dealt: true });

const everyMatch = ({ match, past }) => (match ? [match, ...past] : past);
const sameDeal = (a, b) => sameJson(happenings(a)[0], happenings(b)[0]);

/** Without a `deal`, the engine picks one. */
export function beginMatch({ rival, rules, deal }) {
  return inTurn(async () => {
    const dealing = ask("new", { rival, rules, deal, number: matchesBegun++ });
    const reply = await awaited(Promise.race([dealing, new Promise((end) => (callOff = end))]));
    if (!reply) return;
    const match = update((data) => {
      const hasSeenTheCards = everyMatch(data).some(
        ({ record, standing }) => standing?.begun && sameDeal(record, reply.record),
      );
      seat(data, newMatch(reply.record, { deal: reply.deal, assisted: hasSeenTheCards }));
      return note(data, reply);
    });
    dismiss("resume");
    state.exercise = null;
    await playBack(match, reply, true);
  });
}

/** A deal that has not arrived yet is called off. */
export function leaveLobby() {
  callOff();
  set({ lobby: false });
}

/** Put a past or imported match on the table. */
export async function takeUp(match) {
  update((data) => seat(data, structuredClone(match)));
  await showStoredMatch();
}

/** Help has arrived about `record`. It counts in every unfinished match with the same cards. */
export function markAssisted(record = state.match.record) {
  update((data) => {
    for (const match of everyMatch(data)) {
      if (!match.standing?.over && sameDeal(match.record, record)) match.assisted = true;
    }
  });
}

/** Lay out a position that is not the saved match, and leaves that alone. See `state.exercise`. */
export function beginExercise(exercise, record, { dealt = false } = {}) {
  return inTurn(async () => {
    const reply = await awaited(ask("resume", { record }));
    state.exercise = { order: null, ...exercise };
    await playBack({ id: newMatch().id, record: reply.record }, reply, dealt);
  });
}

export function showStoredMatch() {
  return inTurn(() => {
    dismiss("resume");
    set({ exercise: null, match: null, reply: null, table: null, lobby: !saved().match });
  });
}

/** Show the stored match, if it is not the one on screen: on opening, or after another tab's move. */
export async function followStore() {
  if (state.exercise || samePosition(saved().match, state.match)) return;
  await exclusively(async () => {
    const stored = structuredClone(saved().match);
    const showLobby = (match) => set({ match, reply: null, table: null, lobby: true });
    if (!stored) return showLobby(null);
    try {
      await advance(stored, "resume");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.kind === "record" && samePosition(saved().match, stored)) {
        setMatchAside(error.message);
        return showLobby(null);
      }
      notify("resume", `Your match is kept, but it cannot go on here: ${error.message}.`);
      showLobby(stored);
    }
  });
}

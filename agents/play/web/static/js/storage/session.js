// Playing the match: each request goes to the engine, and its reply is saved before it is shown.

import { set, state } from "../state.js";
import { forgetOrder, keepOrder } from "../table/hand.js";
import { playBack } from "../table/playback.js";
import { dismiss, notify } from "../ui/notices.js";
import { ask, Refusal } from "../workers/ask.js";
import { everyMatch, sameDeal, takeUp } from "./copies.js";
import { samePosition } from "./merging.js";
import { newId } from "./saved.js";
import { archivedOn, saved, setAside, update } from "./store.js";
import { catchUp, saveChallenge, saveDeal, saveReply } from "./summaries.js";

/** @import { Move, RecordJson } from "../engine/types.js" */
/** @import { Exercise, ShownMatch } from "../state.js" */
/** @import { Challenge, SavedMatch } from "./saved.js" */

/**
 * @typedef {"resume" | "move" | "next-round" | "undo" | "replay-deal"} Request
 *
 * @typedef {object} NewMatch Against a `rival`, or between two `friends`.
 * @property {string} [rival]
 * @property {string[]} [friends]
 * @property {RecordJson["rules"]} rules
 * @property {number} [deal] Without one, the engine picks.
 * @property {boolean} [swapped]
 * @property {Challenge | null} [challenge]
 */

/** The page shows that it is waiting for the engine only after this long. */
const PATIENCE_MS = 400;

let matchesBegun = 0;
let underWay = Promise.resolve();
let callOff = () => {};

/** @param {() => unknown} task */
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

/**
 * One thing at a time: a second click during a request or an animation does nothing.
 * @param {() => unknown} task
 */
export async function exclusively(task) {
  if (state.busy) return;
  underWay = run(task);
  await underWay;
}

export async function whenIdle() {
  while (state.busy) await underWay;
}

/**
 * Like `exclusively`, but it waits for a busy table. It is for requests from dialogs and links.
 * @param {() => unknown} task
 */
async function inTurn(task) {
  while (state.busy) await whenIdle();
  return exclusively(task);
}

/**
 * Wait for the engine, with a sign on screen if it is slow.
 * @template T
 * @param {Promise<T>} reply
 */
export async function awaited(reply) {
  const sign = setTimeout(() => set({ waiting: true }), PATIENCE_MS);
  try {
    return await reply;
  } finally {
    clearTimeout(sign);
    if (state.waiting) set({ waiting: false });
  }
}

/**
 * Ask for the position after `base`, and show it, unless another tab has moved on meanwhile.
 * @param {ShownMatch} base @param {Request} request @param {Move} [move] @param {number} [place]
 */
async function advance(base, request, move, place) {
  const reply = await awaited(ask(request, { record: base.record, move }));
  const drawn = move && reply.steps[0].table?.just_drawn;
  const isDealt = request === "next-round" || request === "replay-deal";
  if (state.exercise) {
    if (drawn) keepOrder(state.exercise, drawn, place);
  } else {
    const isSaved = update((data) => {
      const match = saveReply(data, base, reply);
      if (!match) return false;
      match.assisted ||= request === "undo" || request === "replay-deal";
      if (isDealt) forgetOrder(match);
      if (drawn) keepOrder(match, drawn, place);
      return true;
    });
    if (!isSaved) return;
  }
  await playBack({ id: base.id, record: reply.record }, reply, isDealt);
}

/** @param {Request} request @param {Move} [move] @param {number} [place] */
const act = (request, move, place) =>
  exclusively(() => state.match && advance(state.match, request, move, place));

/** @param {Move} move @param {number} [place] Where in the hand a drawn card was dropped. */
export const play = (move, place) => act("move", move, place);
export const nextRound = () => act("next-round");
export const undo = () => act("undo");

/** @param {ShownMatch | null} asked The position that the player agreed to give up. */
export const replayDeal = (asked = state.match) =>
  exclusively(() => asked && samePosition(asked, state.match) && advance(asked, "replay-deal"));

/** @param {NewMatch} match */
export function beginMatch({ rival, friends, rules, deal, swapped = false, challenge = null }) {
  return inTurn(async () => {
    const request = { rival, friends, rules, deal, swapped, number: matchesBegun++ };
    const dealing = ask("new", request).then(
      async (reply) => ({ reply, archived: await archivedOn(reply.record) }),
      (error) => {
        // A rematch may name a rival that is not here. The lobby shows those that are.
        if (error.kind === "rival") set({ lobby: true });
        throw error;
      },
    );
    /** @type {Promise<null>} */
    const calledOff = new Promise((end) => {
      callOff = () => end(null);
    });
    const dealt = await awaited(Promise.race([dealing, calledOff]));
    if (!dealt) return;
    const { reply, archived } = dealt;
    const { id } = update((data) =>
      saveDeal(data, reply, { deal: reply.deal, swapped, challenge }, archived),
    );
    dismiss("resume");
    state.exercise = null;
    await playBack({ id, record: reply.record }, reply, true);
  });
}

/** A deal that has not arrived yet is called off. */
export function leaveLobby() {
  callOff();
  set({ lobby: false });
}

/**
 * @param {SavedMatch} match One from Past matches, to go on the table.
 * @param {Challenge | null} challenge A friend's result, to be kept with it.
 */
export function resumeMatch(match, challenge = null) {
  return inTurn(async () => {
    const archived = await archivedOn(match.record);
    update((data) => {
      takeUp(data, match, archived);
      if (challenge) saveChallenge(data, match.id, challenge);
    });
    clearTable();
  });
}

/**
 * The player has had help with the last round of `record`. That counts as help in every match on
 * the same deal that has yet to finish that round.
 * @param {RecordJson | undefined} record
 */
export function markAssisted(record = state.match?.record) {
  if (!record) return;
  update((data) => {
    for (const match of everyMatch(data).filter((each) => sameDeal(each.record, record))) {
      const { over = false, rounds = [] } = match.standing ?? {};
      match.assisted ||= !over && rounds.length < record.rounds.length;
    }
  });
}

/**
 * Lay out a position that is not the saved match, and leaves that alone.
 * @param {Exercise} exercise @param {RecordJson} record
 */
export function beginExercise(exercise, record, { dealt = false } = {}) {
  return inTurn(async () => {
    const reply = await awaited(ask("resume", { record }));
    state.exercise = { order: null, ...exercise };
    await playBack({ id: newId(), record: reply.record }, reply, dealt);
  });
}

/** Every task ends with `followStore`, which then lays out the stored match. */
function clearTable() {
  dismiss("resume");
  set({ exercise: null, match: null, reply: null, table: null, lobby: !saved().match });
}

export const showStoredMatch = () => inTurn(clearTable);

/** Show the stored match, if it is not the one on screen: on opening, or after another tab's move. */
export async function followStore() {
  if (state.exercise || samePosition(saved().match, state.match)) return;
  await exclusively(async () => {
    const stored = structuredClone(saved().match);
    /** @param {ShownMatch | null} match */
    const showLobby = (match) => set({ match, reply: null, table: null, lobby: true });
    if (!stored) return showLobby(null);
    try {
      await advance(stored, "resume");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.kind === "record") {
        update((data) => {
          if (!samePosition(data.match, stored)) return;
          setAside(data, error.message);
          data.match = null;
        });
        return showLobby(null);
      }
      if (!stored.standing) await listRounds(stored);
      const kept = "Your match is kept in Past matches, but it cannot go on here";
      notify("resume", `${kept}: ${error.message}.`);
      showLobby(stored);
    }
  });
}

/**
 * Work out how a match stands without asking its rival to move, so that its rounds can be reviewed.
 * @param {SavedMatch} stored
 */
async function listRounds(stored) {
  const [checked] = await ask("check", { records: [stored.record] });
  update(({ match }) => {
    if (!match || !samePosition(match, stored) || typeof checked === "string") return;
    catchUp(match, checked);
    catchUp(stored, checked);
  });
}

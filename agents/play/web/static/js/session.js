// The match: send the record, save the reply, and only then show it.

import { Refusal, ask } from "./api.js";
import { dismiss, notify } from "./notices.js";
import { playBack } from "./playback.js";
import { newMatch } from "./saved.js";
import { set, state } from "./state.js";
import { summarise } from "./statistics.js";
import { saved, setMatchAside, update } from "./store.js";

let matchesBegun = 0;

const position = (match) => (match ? JSON.stringify([match.id, match.record]) : null);
export const samePosition = (a, b) => position(a) === position(b);

/** The record and a finished match's result go into one save, and an id is counted only once. */
function record(data, reply) {
  const { match, results } = data;
  match.record = reply.record;
  if (reply.standing.is_over && !match.practice && !results.some(({ id }) => id === match.id)) {
    results.push(summarise(match, reply.standing));
  }
  return { id: match.id, record: match.record };
}

/** One thing at a time: a second click during a request or an animation does nothing. */
async function exclusively(task) {
  if (state.busy) return;
  set({ busy: true, objection: null });
  dismiss("refused");
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify("refused", `That did not work: ${error.message}.`);
  } finally {
    set({ busy: false });
  }
  await followStore();
}

/** Ask for the position after `base`. If another tab has moved on meanwhile, that tab wins. */
async function advance(base, path, { move, assisted = false, dealt = false } = {}) {
  const reply = await ask(path, { record: base.record, move });
  const match = update((data) => {
    if (!samePosition(data.match, base)) return null;
    data.match.assisted ||= assisted;
    if (dealt) data.match.order = null;
    return record(data, reply);
  });
  if (match) await playBack(match, reply, dealt);
}

const act = (path, options) => exclusively(() => advance(state.match, path, options));

export const play = (move) => act("move", { move });
export const nextRound = () => act("next-round", { dealt: true });
export const undo = () => act("undo", { assisted: true });
export const replayDeal = () => act("replay-deal", { assisted: true, dealt: true });

export function beginMatch(rival, rules) {
  return exclusively(async () => {
    const reply = await ask("new", { rival, rules, number: matchesBegun++ });
    const match = update((data) => {
      data.match = newMatch(reply.record);
      return record(data, reply);
    });
    dismiss("resume");
    await playBack(match, reply, true);
  });
}

export function markAssisted() {
  update(({ match }) => {
    if (match?.id === state.match.id) match.assisted = true;
  });
}

/** Show the stored match, if it is not the one on screen: on opening, or after another tab's move. */
export async function followStore() {
  if (samePosition(saved().match, state.match)) return;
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

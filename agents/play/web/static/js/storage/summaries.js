// What is kept of a match beside its record, so that lists and statistics need no engine.

import { RIVAL, rivalOf, YOU } from "../ui/words.js";
import { addLists, sameJson } from "./merging.js";

const NAME_LENGTH = 100;

/** Pairs are by seat, the player's first. */
function summarise({ id, record, assisted }, { rules, winner, scores, rounds }) {
  const won = (...kinds) =>
    [YOU, RIVAL].map(
      (seat) =>
        rounds.filter((round) => round.winner === seat && kinds.includes(round.kind)).length,
    );
  return {
    id,
    ended: Date.now(),
    rival: rivalOf(record).slice(0, NAME_LENGTH),
    rules,
    house: typeof record.rules === "object" ? record.rules : null,
    assisted,
    winner,
    scores,
    rounds: rounds.length,
    gins: won("gin", "big-gin"),
    undercuts: won("undercut"),
    costs: [],
  };
}

/** Bring `match` into line with the engine's reply about it. */
export function catchUp(match, { record, standing, can_undo: hasMoved }) {
  if (!match.played || !sameJson(match.record, record)) match.played = Date.now();
  const { scores, rounds, is_over: over, winner } = standing;
  match.record = record;
  match.standing = { scores, rounds, over, winner, begun: hasMoved || rounds.length > 0 };
}

/** The record and a finished match's result go into one save, and an id is counted only once. */
export function note(data, reply) {
  const { match } = data;
  catchUp(match, reply);
  if (match.standing.over) {
    const results = match.practice ? [] : [summarise(match, reply.standing)];
    addLists(data, { results, past: [structuredClone(match)] });
  }
  return { id: match.id, record: match.record };
}

// What is kept of a match beside its record, so that lists and statistics need no engine.

import { RIVAL, rivalOf, YOU } from "../ui/words.js";
import { isCounted, seat, shelve } from "./copies.js";
import { sameJson, samePosition } from "./merging.js";
import { newMatch } from "./saved.js";

/** @import { Reply, Standing } from "../engine/types.js" */
/** @import { Position } from "./merging.js" */
/** @import { Result, Saved, SavedMatch } from "./saved.js" */
/** @typedef {Pick<Reply, "record" | "standing" | "can_undo">} Checked */

const NAME_LENGTH = 100;

/** @param {SavedMatch} match @param {Standing} standing @returns {Result} */
function summarise({ id, record, assisted }, { rules, winner, scores, rounds }) {
  /** @param {string[]} kinds */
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
    luck: [],
    costs: [],
  };
}

/** @param {SavedMatch} match @param {Checked} reply The engine's word on it. */
export function catchUp(match, { record, standing, can_undo: hasMoved }) {
  const { scores, rounds, is_over: over, winner } = standing;
  match.friend = record.pass_and_play ? (match.friend ?? { order: null }) : null;
  const begun = rounds.length > 0 || (match.friend ? record.rounds[0].moves.length > 0 : hasMoved);
  Object.assign(match, { record, standing: { scores, rounds, over, winner, begun } });
}

/**
 * Save the reply to a request about `base`, with the match's result if it is over. If another tab
 * has moved first, that move stands, and this gives null.
 * @param {Saved} data @param {Position} base @param {Checked} reply
 */
export function saveReply(data, base, reply) {
  const { match } = data;
  if (!match || !samePosition(match, base)) return null;
  if (!match.played || !sameJson(match.record, reply.record)) match.played = Date.now();
  catchUp(match, reply);
  if (reply.standing.is_over) {
    shelve(data, match);
    const isNew = isCounted(match) && !data.results.some(({ id }) => id === match.id);
    if (isNew) data.results.push(summarise(match, reply.standing));
  }
  return match;
}

/** @param {Saved} data @param {Checked} reply @param {Partial<SavedMatch>} details */
export function saveDeal(data, reply, details) {
  seat(data, newMatch(reply.record, details));
  return /** @type {SavedMatch} */ (saveReply(data, data.match, reply));
}

// What is kept of a match beside its record, so that lists and statistics need no engine.

import { RIVAL, rivalOf, YOU } from "../ui/words.js";
import {
  addChallenge,
  challengesOf,
  countAsHelp,
  everyMatch,
  isCounted,
  outcomeOf,
  seat,
  shelve,
} from "./copies.js";
import { sameJson, samePosition } from "./merging.js";
import { newMatch } from "./saved.js";

/** @import { Reply, Standing } from "../engine/types.js" */
/** @import { Position } from "./merging.js" */
/** @import { Challenge, Result, Saved, SavedMatch } from "./saved.js" */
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

/** Store the engine's account of how a match stands. @param {SavedMatch} match @param {Checked} reply */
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

/**
 * Put a newly dealt match on the table.
 * @param {Saved} data @param {Checked} reply @param {Partial<SavedMatch>} details
 * @param {SavedMatch[]} archived The archive's matches on the same deal.
 */
export function saveDeal(data, reply, details, archived = []) {
  const match = newMatch(reply.record, details);
  countAsHelp(match, archived);
  seat(data, match);
  return /** @type {SavedMatch} */ (saveReply(data, data.match, reply));
}

/**
 * A match's result as a challenge carries it, or null if it is not over.
 * @param {SavedMatch} match @param {Challenge["skill"]} skill @returns {Challenge | null}
 */
export function resultOf({ standing, assisted }, skill = null) {
  if (!standing?.over) return null;
  const { winner, scores, rounds } = standing;
  return { winner, scores, rounds: rounds.length, assisted, skill };
}

/**
 * Keep a friend's result with every copy of the player's match. A link does not say who made it, so
 * a result that equals the player's own is taken for their own link once a friend's is there.
 * @param {Saved} data @param {string} id @param {Challenge} result
 */
export function saveChallenge(data, id, result) {
  for (const copy of everyMatch(data).filter((each) => each.id === id)) {
    const own = resultOf(copy);
    const isEcho = own && outcomeOf(own) === outcomeOf(result) && challengesOf(copy).length > 0;
    if (!isEcho) addChallenge(copy, result);
  }
}

// Other ways that a finished round could have gone, as records.

/** @import { Card, Move, PlayedMove, RecordJson, Seat } from "../engine/types.js" */

/**
 * `record` up to its round `round`, of which only so many `moves` are kept.
 * @param {RecordJson} record @param {number} round @param {number} [moves]
 * @returns {RecordJson}
 */
export function cutAt(record, round, moves) {
  const last = record.rounds[round];
  const rounds = [...record.rounds.slice(0, round), { ...last, moves: last.moves.slice(0, moves) }];
  return { ...record, rounds };
}

/**
 * The match with `instead` for one of its moves, for the player in `seat` to play on from the first
 * seat against `rival`. A deck is dealt from whoever moves first, so seats change with `first` alone.
 * @param {RecordJson} record
 * @param {{round: number, move: number, instead: Move, seat: Seat, rival: string}} change
 * @returns {RecordJson}
 */
export function variation(record, { round, move, instead, seat, rival }) {
  const { format, rules, rounds, start_scores: scores } = cutAt(record, round, move);
  rounds[round].moves.push(instead);
  return {
    format,
    rules,
    players: ["you", rival],
    ...(scores && { start_scores: [scores[seat], scores[1 - seat]] }),
    rounds: rounds.map((each) => ({ ...each, first: seat ? 1 - each.first : each.first })),
  };
}

/** @param {PlayedMove} step */
const isPickup = ({ move }) => ["draw", "take", "pass"].includes(move);

/**
 * The choice that a tap on a pile asks about: this turn's pickup.
 * @param {PlayedMove[]} steps @param {number} place
 */
export const pickupAt = (steps, place) => (isPickup(steps[place]) ? place : place - 1);

/**
 * The choice that a tap on a card asks about: the next discard at which `seat` holds it, or else
 * the last one. It is -1 if there is none.
 * @param {PlayedMove[]} steps @param {number} place @param {Card} card @param {Seat} seat
 */
export function discardAt(steps, place, card, seat) {
  const couldGo = steps.map((step) => {
    const { melds, unmelded } = step.hands[step.seat];
    return step.seat === seat && !isPickup(step) && [...melds.flat(), ...unmelded].includes(card);
  });
  const next = couldGo.indexOf(true, place);
  return next < 0 ? couldGo.lastIndexOf(true) : next;
}

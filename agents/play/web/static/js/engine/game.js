// A record played out by the compiled rules. All games share one GAME in memory, so each is used
// and dropped with no `await` in between.

import { bytesOf } from "./memory.js";
import { C, call, data, once, zeros } from "./module.js";
import { moveName } from "./notation.js";
import { blaming, refuse } from "./refusal.js";

/** @import { ParsedRecord, ParsedRound, RoundEnd, Seat } from "./types.js" */

export const YOU = 0;
export const RIVAL = 1;
const HAND_SIZE = 10;

const buffers = once(() => ({ state: zeros("GAME"), views: zeros("VIEW", 1) }));

/**
 * The first deck fixes every later one, so neither a reload nor an undo changes a deal.
 * @param {number[]} deck
 */
const streamOf = (deck) =>
  deck.reduce((hash, card) => BigInt.asUintN(64, hash * 0x100000001b3n + BigInt(card)), 1n);

/**
 * The first round of the match that this number stands for, on every device. Whoever plays first
 * gets the first ten cards, so the other seat starting gives each player the other's cards.
 * @param {number} deal
 * @returns {ParsedRound}
 */
export function openingRound(deal, swapped = false) {
  const { stream, deck } = buffers().state;
  stream[0] = BigInt(deal);
  call.shuffle(stream, deck);
  const first = Number(call.random_below(stream, 2));
  return { first: swapped ? 1 - first : first, deck: [...deck], moves: [] };
}

/**
 * Compiled code knows a choice by its place in the list.
 * @param {Record<string, number | boolean>} compiled @param {ParsedRecord["rules"]} rules
 */
export function setRules(compiled, rules) {
  Object.assign(compiled, data.sizes);
  for (const { name, choices } of data.rule_fields) {
    const value = rules[name];
    compiled[name] = typeof value === "string" ? choices.indexOf(value) : value;
  }
}

export class Game {
  /** The GAME record, secrets included. A finished round stays in it until `nextRound`. */
  state = buffers().state;
  /** @type {RoundEnd[]} How each finished round ended. */
  results = [];

  /**
   * The match after every move of a record, with its memory of the finished rounds.
   * A refusal names the round and the move.
   * @param {ParsedRecord} record
   */
  constructor(record) {
    const { state } = this;
    /** @type {ParsedRecord} */
    this.record = { ...record, rounds: [] };
    bytesOf(state).fill(0);
    setRules(state.table.rules, record.rules);
    state.stream[0] = streamOf(record.rounds[0].deck);
    call.start_match(state, record.rounds[0].first);
    state.table.scores.set(record.scores);
    for (const [index, round] of record.rounds.entries()) this.#replay(round, `round ${index + 1}`);
  }

  /** @param {ParsedRound} round @param {string} place */
  #replay({ first, deck, moves }, place) {
    const { state, record } = this;
    if (this.isOver) refuse("record", `${place}: the match was already over`);
    if (record.rounds.length) {
      if (!this.roundIsOver) {
        refuse("record", `round ${record.rounds.length} is unfinished, but another follows it`);
      }
      call.next_round(state);
    }
    if (first !== state.table.first)
      refuse("record", `${place}: "first" must be ${1 - first} here`);
    state.deck.set(deck);
    call.deal(state, first);
    record.rounds.push({ first, deck, moves: [] });
    for (const [count, action] of moves.entries()) {
      blaming(`${place}, move ${count + 1}`, () => this.play(action));
    }
  }

  get roundIsOver() {
    return this.state.table.phase >= C.ROUND_OVER;
  }

  get isOver() {
    return this.state.table.phase === C.MATCH_OVER;
  }

  get toMove() {
    return this.roundIsOver ? null : this.state.table.to_move;
  }

  /**
   * A batch of one VIEW record: all that this seat knows. The next call overwrites it.
   * @param {Seat} seat
   */
  views(seat) {
    const { views } = buffers();
    call.observe(this.state, seat, views[0]);
    return views;
  }

  /** @param {number} action */
  play(action) {
    const { state } = this;
    const [seat, move] = [this.toMove, moveName(action)];
    if (seat === null) refuse("move", `'${move}' comes after the round has ended`);
    if (!call.is_legal(state.table, state.hands[seat], action)) {
      refuse("move", `cannot play '${move}' here`);
    }
    call.step(state, action);
    this.record.rounds.at(-1)?.moves.push(action);
    if (!this.roundIsOver) return;
    const { kind, winner, points } = state.result;
    this.results.push({ kind: data.endings[kind], winner: seatOrNull(winner), points });
  }

  nextRound() {
    const { state, record } = this;
    call.next_round(state);
    const { first } = state.table;
    const deck = deckForSeats([...state.deck], first, record.rounds);
    state.deck.set(deck);
    call.deal(state, first);
    record.rounds.push({ first, deck, moves: [] });
  }
}

/**
 * The next round's deck, arranged so that each seat's hand does not depend on who won so far.
 *
 * A deck starts with the non-dealer's hand. Under some rules a round's result picks the next dealer,
 * so the two hands change places whenever the deal has not simply alternated. Two people who play
 * the same deal then hold the same cards in every round.
 * @template T
 * @param {T[]} shuffled @param {Seat} first The non-dealer.
 * @param {{first: Seat}[]} earlier The rounds so far.
 */
export function deckForSeats(shuffled, first, earlier) {
  if (first === (earlier[0].first + earlier.length) % 2) return shuffled;
  const [one, other] = [shuffled.slice(0, HAND_SIZE), shuffled.slice(HAND_SIZE, 2 * HAND_SIZE)];
  return [...other, ...one, ...shuffled.slice(2 * HAND_SIZE)];
}

/** @param {number} seat */
export const seatOrNull = (seat) => (seat === C.NOBODY ? null : seat);

/**
 * The record up to a move of a round, both counted from 0.
 * @param {ParsedRecord} record @param {number} round @param {number} [moves]
 * @returns {ParsedRecord}
 */
export function cutShort(record, round, moves) {
  const last = record.rounds[round];
  const rounds = [...record.rounds.slice(0, round), { ...last, moves: last.moves.slice(0, moves) }];
  return { ...record, rounds };
}

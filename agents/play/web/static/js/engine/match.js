// The table's requests. The record alone says what is on screen: a round in play, or its result.

import * as describe from "./describe.js";
import { cutShort, Game, openingRound, RIVAL, YOU } from "./game.js";
import { data } from "./module.js";
import { moveName, parseMove } from "./notation.js";
import { parseRecord, parseRules, recordJson } from "./record.js";
import { quote, Refusal, refuse } from "./refusal.js";
import { loadRival } from "./rivals.js";

/** @import { ParsedRecord, Reply, Seat, Setup } from "./types.js" */

/**
 * @typedef {object} Request
 * @property {unknown} [record]
 * @property {unknown} [move]
 * @property {unknown[]} [rival_moves] Those of a rival that runs on the server.
 */

const DEALS = 2 ** 32;

/** @param {Game} game @returns {Seat} Whose cards are face up. */
const seatShown = (game) => (game.record.friend ? (game.toMove ?? YOU) : YOU);

/** @param {Game} game */
const tableOf = (game, seat = seatShown(game)) =>
  game.roundIsOver ? null : describe.table(game.views(seat)[0]);

/** @param {Game} game Between friends no move is taken back, since a draw shows a card. */
const lastOwnMove = (game) =>
  game.record.friend ? -1 : describe.history(game.state).findLastIndex(({ seat }) => seat === YOU);

/** @param {Game} game */
export function checkOwnTurn(game) {
  if (game.roundIsOver) refuse("move", `the ${game.isOver ? "match" : "round"} is over`);
  if (game.toMove !== seatShown(game)) refuse("move", "it is the rival's turn");
  return game;
}

/**
 * The record, once it is known to be legal and to have this round finished.
 * @param {unknown} json @param {number} round
 */
export function withFinishedRound(json, round) {
  const record = parseRecord(json);
  if (!Number.isInteger(round) || !new Game(record).results[round]) {
    refuse("request", `"round" must be the index of a finished round, not ${quote(round)}`);
  }
  return record;
}

/**
 * Make the player's move, if any, and then the rival's for as long as it is to move.
 * @param {Game} game @param {number | undefined} move @param {(game: Game) => number} choose
 * @returns {Reply}
 */
function reply(game, move, choose) {
  const { friend } = game.record;
  /** @type {Reply["steps"]} */
  const steps = [];
  /** @param {Seat} seat @param {number} action */
  const step = (seat, action) => {
    game.play(action);
    steps.push({ seat, move: moveName(action), table: tableOf(game, friend ? seat : YOU) });
  };
  if (move !== undefined) step(seatShown(game), move);
  const opening = tableOf(game);
  while (!friend && game.toMove === RIVAL) step(RIVAL, choose(game));
  return {
    record: recordJson(game.record),
    opening,
    steps,
    table: tableOf(game),
    result: game.roundIsOver ? describe.result(game) : null,
    standing: describe.standing(game),
    can_undo: lastOwnMove(game) >= 0,
    ...(friend && { friend }),
  };
}

/**
 * The reply once `prepare` has brought the game to where the request starts. A rival that runs on
 * the server makes `rival_moves`; past those, the refusal has the record for a server to move in.
 * @param {ParsedRecord} record @param {Request} request
 * @param {(game: Game) => Game} prepare @param {number} [move]
 */
async function answer(record, { rival_moves: given = [] }, prepare, move) {
  const name = record.players[RIVAL];
  const [rival, moves] = [!record.friend && (await loadRival(name)), given.map(parseMove)];
  return reply(prepare(new Game(record)), move, (game) => {
    const action = rival ? rival(game.views(RIVAL)) : moves.shift();
    if (action !== undefined) return action;
    const error = `there is no rival ${quote(name)} here; choose from ${data.rivals.join(", ")}`;
    throw Object.assign(new Refusal({ error, kind: "rival" }), { record: recordJson(game.record) });
  });
}

/** @param {(game: Game) => Game} prepare @returns {(body: Request) => Promise<Reply>} */
const route = (prepare) => (body) => answer(parseRecord(body.record), body, prepare);

/** @param {Game} game @param {number} moves */
const rewound = ({ record }, moves) => new Game(cutShort(record, record.rounds.length - 1, moves));

/**
 * A record in its usual spelling and how the match stands, or else what is wrong with it.
 * @param {unknown} json
 */
function checked(json) {
  try {
    const game = new Game(parseRecord(json));
    const standing = describe.standing(game);
    return { record: recordJson(game.record), standing, can_undo: lastOwnMove(game) >= 0 };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.message;
  }
}

export const routes = {
  /** @returns {Setup} */
  setup: () => ({
    rivals: data.rivals,
    preferred: data.preferred,
    rules: Object.keys(data.presets),
    presets: data.presets,
    rule_fields: data.rule_fields,
    glossary: data.coach.glossary,
    served: data.served,
    build: data.build,
  }),

  /**
   * Against a `rival`, or between two `friends`.
   * @param {Request & {deal: number, rival?: string, friends?: string[], rules?: unknown,
   *   swapped?: boolean, on_server?: string[]}} body
   */
  async new(body) {
    const { deal, rival = "", friends, rules = "standard", swapped } = body;
    if (!Number.isInteger(deal) || deal < 0 || deal >= DEALS) {
      refuse("request", `a deal is a whole number from 0 to ${DEALS - 1}, not ${quote(deal)}`);
    }
    if (!friends && !body.on_server?.includes(rival) && !(await loadRival(rival))) {
      refuse("rival", `there is no rival ${quote(rival)}; choose from ${data.rivals.join(", ")}`);
    }
    const record = {
      rules: parseRules(rules),
      scores: [0, 0],
      players: friends ?? ["you", rival],
      rounds: [openingRound(deal, swapped)],
      friend: Boolean(friends),
    };
    return { ...(await answer(record, body, (game) => game)), deal };
  },

  resume: route((game) => game),

  /** @param {Request} body */
  move: (body) => answer(parseRecord(body.record), body, checkOwnTurn, parseMove(body.move)),

  "next-round": route((game) => {
    if (game.isOver) refuse("move", "the match is over");
    if (!game.roundIsOver) refuse("move", "this round is not over yet");
    game.nextRound();
    return game;
  }),

  undo: route((game) => {
    if (lastOwnMove(game) < 0) refuse("move", "you have made no move in this round");
    return rewound(game, lastOwnMove(game));
  }),

  "replay-deal": route((game) => rewound(game, 0)),

  /** @param {{records: unknown[]}} body Nobody moves, so their rivals need not be here. */
  check: ({ records }) => records.map(checked),

  /** @param {Request} body */
  "finished-rounds"({ record }) {
    const { results } = new Game(parseRecord(record));
    return results.length
      ? { rounds: [...results.keys()] }
      : refuse("request", "no round is finished yet");
  },

  /** @param {{record: unknown, round: number}} body */
  frames({ record: json, round }) {
    const record = withFinishedRound(json, round);
    const game = new Game(cutShort(record, round, 0));
    const steps = record.rounds[round].moves.map((action) => describe.playedStep(game, action));
    return { round, players: record.players, steps, result: describe.result(game) };
  },
};

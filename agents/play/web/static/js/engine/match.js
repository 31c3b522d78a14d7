// The table's requests. The record alone says what is on screen: a round in play, or its result.

import { cutShort, Game, openingRound, RIVAL, YOU } from "./game.js";
import { data } from "./module.js";
import { moveName, parseMove } from "./notation.js";
import { parseRecord, parseRules, recordJson } from "./record.js";
import { quote, Refusal, refuse } from "./refusal.js";
import { loadRival } from "./rivals.js";
import * as describe from "./describe.js";

const DEALS = 2 ** 32;

const tableOf = (game) => (game.roundIsOver ? null : describe.table(game.views(YOU)[0]));
const lastOwnMove = (game) => describe.history(game.state).findLastIndex(({ seat }) => seat === YOU);

export function checkOwnTurn(game) {
  if (game.roundIsOver) refuse("move", `the ${game.isOver ? "match" : "round"} is over`);
  if (game.toMove !== YOU) refuse("move", "it is the rival's turn");
}

/** The record, once it is known to be legal and to have this round finished. */
export function withFinishedRound(json, round) {
  const record = parseRecord(json);
  if (!Number.isInteger(round) || !new Game(record).results[round]) {
    refuse("request", `"round" must be the index of a finished round, not ${quote(round)}`);
  }
  return record;
}

/** Make the player's move, if any, and then the rival's for as long as it is to move. */
function reply(game, move, choose) {
  const steps = [];
  const step = (seat, action) => {
    game.play(action);
    steps.push({ seat, move: moveName(action), table: tableOf(game) });
  };
  if (move !== undefined) step(YOU, move);
  const opening = tableOf(game);
  while (game.toMove === RIVAL) step(RIVAL, choose(game));
  return {
    record: recordJson(game.record),
    opening,
    steps,
    table: steps.length ? steps.at(-1).table : opening,
    result: game.roundIsOver ? describe.result(game) : null,
    standing: describe.standing(game),
    can_undo: lastOwnMove(game) >= 0,
  };
}

/**
 * The reply once `prepare` has brought the game to where the request starts. A rival that is not
 * built in makes `rival_moves`; past those, the refusal has the record for a server to move in.
 */
async function answer(record, { rival_moves: given = [] }, prepare, move) {
  const name = record.players[RIVAL];
  const [rival, moves] = [await loadRival(name), given.map(parseMove)];
  return reply(prepare(new Game(record)), move, (game) => {
    if (rival) return rival(game.views(RIVAL));
    if (moves.length) return moves.shift();
    const error = `there is no rival ${quote(name)} here; choose from ${data.rivals.join(", ")}`;
    throw Object.assign(new Refusal({ error, kind: "rival" }), { record: recordJson(game.record) });
  });
}

const route = (prepare) => (body) => answer(parseRecord(body.record), body, prepare);
const rewound = ({ record }, moves) => new Game(cutShort(record, record.rounds.length - 1, moves));

export const routes = {
  setup: () => ({
    rivals: data.rivals,
    preferred: null,
    rules: Object.keys(data.presets),
    presets: data.presets,
    rule_fields: data.rule_fields,
    glossary: data.coach.glossary,
    served: data.served,
  }),

  async new(body) {
    const { deal, rival, rules = "standard" } = body;
    if (!Number.isInteger(deal) || deal < 0 || deal >= DEALS) {
      refuse("request", `a deal is a whole number from 0 to ${DEALS - 1}, not ${quote(deal)}`);
    }
    if (typeof rival !== "string" || !(rival === body.custom || (await loadRival(rival)))) {
      refuse("rival", `there is no rival ${quote(rival)}; choose from ${data.rivals.join(", ")}`);
    }
    const [players, rounds] = [["you", rival], [openingRound(deal)]];
    const record = { rules: parseRules(rules), scores: [0, 0], players, rounds };
    return { ...(await answer(record, body, (game) => game)), deal };
  },

  resume: route((game) => game),

  move(body) {
    const prepare = (game) => (checkOwnTurn(game), game);
    return answer(parseRecord(body.record), body, prepare, parseMove(body.move));
  },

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

  "finished-rounds"({ record }) {
    const { results } = new Game(parseRecord(record));
    return results.length
      ? { rounds: [...results.keys()] }
      : refuse("request", "no round is finished yet");
  },

  frames({ record: json, round }) {
    const record = withFinishedRound(json, round);
    const game = new Game(cutShort(record, round, 0));
    const steps = record.rounds[round].moves.map((action) => describe.playedStep(game, action));
    return { round, players: record.players, steps, result: describe.result(game) };
  },
};

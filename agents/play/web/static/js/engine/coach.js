// The coach's requests. Every number, fact and grade comes from the compiled coach.

import {
  advice,
  comparison,
  label,
  lowerFirst,
  percent,
  phrase,
  price,
  rounded,
} from "./advice.js";
import { playedStep } from "./describe.js";
import { cutShort, Game, RIVAL, YOU } from "./game.js";
import { checkOwnTurn, withFinishedRound } from "./match.js";
import { bytesOf } from "./memory.js";
import { borrow, C, call, data, model, once, zeros } from "./module.js";
import { person } from "./narration.js";
import { moveName } from "./notation.js";
import { parseRecord } from "./record.js";
import { refuse } from "./refusal.js";
import { expecting } from "./rivals.js";

const SEED = 0;

const buffers = once(() => ({
  game: zeros("GAME"),
  actions: zeros("int64", C.MOVE_CAPACITY),
  chances: zeros("float32", C.CARDS),
  summary: zeros("SUMMARY"),
}));
const bench = () => Promise.all([model("searcher"), model("desk")]);

async function advise(json, most, budget) {
  const [record, [searcher, desk]] = [parseRecord(json), await bench()];
  const game = new Game(record);
  checkOwnTurn(game);
  expecting(searcher, record.players[RIVAL]);
  const [view] = game.views(YOU);
  const [priced] = call.advise(searcher, view, most, C.NO_ACTION, C.NO_ACTION, budget, SEED, desk);
  return desk.moves.slice(0, Number(priced));
}

function summarise(steps) {
  call.sum_up(steps, YOU, buffers().summary);
  return buffers().summary;
}

function roundSummary(steps) {
  const { choices, agreed, mistakes, costliest } = summarise(steps);
  if (!choices) return phrase("no_choice");
  const opening = phrase("agreed", { agreed, count: choices });
  if (!mistakes) return `${opening} ${phrase("no_mistakes")}`;
  const { played } = steps[costliest[0]];
  const worst = { move: lowerFirst(label(played)), win_cost: percent(rounded(played.win_cost)) };
  return `${opening} ${phrase("mistakes", { count: mistakes, ...worst })}`;
}

function described(game, step) {
  const { played, coach } = step;
  const hadChoice = step.seat === YOU && coach.action !== C.NO_ACTION;
  return {
    ...playedStep(game, played.action),
    label: label(played),
    coach_move: hadChoice ? moveName(coach.action) : null,
    comparison: hadChoice && step.grade ? comparison(step) : null,
    price: hadChoice ? price(played) : null,
  };
}

export const routes = {
  async hint({ record, quick }) {
    const moves = await advise(record, C.HINT_MOVES, C.HINT_BUDGET / (quick ? 8 : 1));
    const [best, ...others] = moves.filter(({ offered }) => offered).map(advice);
    const sentence = `${best.label}. ${best.favours}`;
    return { sentence, tip: null, moves: [{ ...best, equal: true }, ...others] };
  },

  /** A puzzle should not keep its player waiting as long as an analysis may. */
  prices: async ({ record }) => (await advise(record, C.MOST_MOVES, 2 * C.HINT_BUDGET)).map(advice),

  async beliefs({ record: json }) {
    const [record, [searcher, { stream }]] = [parseRecord(json), await bench()];
    const [game, { chances }] = [new Game(record), buffers()];
    if (game.roundIsOver) refuse("move", "the round is over");
    stream[0] = BigInt(SEED);
    call.hold_chances(
      expecting(searcher, record.players[RIVAL]),
      game.views(YOU)[0],
      stream,
      chances,
    );
    return {
      chances: Object.fromEntries(data.cards.map((card, id) => [card, rounded(chances[id], 3)])),
    };
  },

  /** `judged` is the compiled coach's own account of the round, for `sum-up`. */
  async review({ record: json, round }, progress) {
    const [searcher, desk] = await bench();
    const record = withFinishedRound(json, round);
    const { moves } = record.rounds[round];
    const [dealt, { game }] = [new Game(cutShort(record, round, 0)), buffers()];
    const actions = buffers().actions.subarray(0, moves.length);
    const steps = borrow("STEP", moves.length + 1);
    bytesOf(game).set(bytesOf(dealt.state));
    actions.set(moves.map(BigInt));
    steps.forEach((_, index) => {
      expecting(searcher, record.players[1 - game.table.to_move]);
      call.review_step(
        searcher,
        game,
        actions,
        index,
        YOU,
        C.NO_ACTION,
        C.ROUND_BUDGET,
        SEED,
        desk,
        steps,
      );
      progress(index / moves.length);
    });
    return {
      round_index: round,
      players: record.players,
      summary: roundSummary(steps),
      chances: [steps[0].before, ...steps.map(({ after }) => after)].map((chance) =>
        rounded(chance),
      ),
      steps: steps.slice(1).map((step) => described(dealt, step)),
      judged: [...bytesOf(steps)],
    };
  },

  /** Luck and skill over these reviews. */
  "sum-up"({ reviews }) {
    const places = reviews.flatMap(({ chances }, round) =>
      chances.slice(1).map((_, index) => ({ round, move: index - 1 })),
    );
    const steps =
      borrow("STEP", places.length) ?? refuse("request", "the match is too long to sum up");
    bytesOf(steps).set(reviews.flatMap(({ judged }) => judged));
    const { luck, cost, cost_margin: margin, costliest, luckier, stronger } = summarise(steps);
    const say = (seat, name, otherwise, form) =>
      seat === C.NOBODY
        ? phrase(otherwise)
        : phrase(name, { name: person(reviews[0].players[seat])(form) });
    const bySeat = (figures) => [...figures].map((figure) => rounded(figure));
    return {
      luck: bySeat(luck),
      cost: bySeat(cost),
      cost_margin: bySeat(margin),
      costliest: [...costliest].filter((index) => index >= 0).map((index) => places[index]),
      summary: `${say(luckier, "luckier", "even_luck", "object")} ${say(stronger, "stronger", "even_play")}`,
      labels: { luck: phrase("luck"), skill: phrase("skill") },
    };
  },
};

// The coach's answers about finished rounds: what each choice cost, and what the rival noticed.

import { caution, comparison, label, lowerFirst, nth, phrase, price, rounded } from "./advice.js";
import { loadCoach, SEED } from "./coach.js";
import { playedStep } from "./describe.js";
import { cutShort, Game, RIVAL, YOU } from "./game.js";
import { withFinishedRound } from "./match.js";
import { bytesOf, copy } from "./memory.js";
import { borrow, C, call, data, model, once, zeros } from "./module.js";
import { person } from "./narration.js";
import { moveName } from "./notation.js";
import { parseRecord } from "./record.js";
import { refuse } from "./refusal.js";
import { expecting, networksOf } from "./rivals.js";
import { tallyOf } from "./skill.js";

/** @import { Step } from "./data.js" */
/** @import { Answering, ParsedRecord, ReviewedMove } from "./types.js" */

const SEATS = [YOU, RIVAL];

const buffers = once(() => ({
  game: zeros("GAME"),
  actions: zeros("int64", C.MOVE_CAPACITY),
  summary: zeros("SUMMARY"),
  reading: zeros("READING"),
}));

/** @param {number} count */
const borrowSteps = (count) =>
  borrow("STEP", count) ?? refuse("request", "the match is too long to sum up");

/**
 * A round as `dealt`, a copy of that for compiled code to play on, and its moves.
 * @param {ParsedRecord} record @param {number} round
 */
function dealAgain(record, round) {
  const [dealt, { game, actions }] = [new Game(cutShort(record, round, 0)), buffers()];
  const { moves } = record.rounds[round];
  copy(game, dealt.state);
  actions.set(moves.map(BigInt));
  return { dealt, game, actions: actions.subarray(0, moves.length) };
}

/** @param {Step[]} steps @param {number} seat */
function summarise(steps, seat) {
  call.sum_up(steps, seat, buffers().summary);
  return buffers().summary;
}

/** @param {Step[]} steps @param {number} seat */
function roundSummary(steps, seat) {
  const { choices, agreed, mistakes, costliest } = summarise(steps, seat);
  if (!choices) return phrase("no_choice");
  if (!mistakes) return phrase(agreed === choices ? "all_agreed" : "no_mistakes");
  return phrase("mistakes", {
    count: mistakes,
    move: lowerFirst(label(steps[costliest[0]].played)),
  });
}

/** @param {Game} game @param {Step} step @returns {ReviewedMove} */
function described(game, step) {
  const { played, coach } = step;
  const hadChoice = coach.action !== C.NO_ACTION;
  return {
    ...playedStep(game, played.action),
    label: label(played),
    leak: step.leak ? nth(data.coach.leaks, step.leak).key : null,
    error: rounded(step.error),
    coach_move: hadChoice ? moveName(coach.action) : null,
    comparison: hadChoice && step.grade ? comparison(step) : null,
    price: hadChoice ? price(played) : null,
  };
}

/** @param {Float64Array} figures */
const bySeat = (figures) => [...figures].map((figure) => rounded(figure));

/** @type {Answering<"review" | "sum-up" | "noticed">} */
export const routes = {
  async review({ record: json, round }, progress) {
    const { searcher, workspace } = await loadCoach();
    const record = withFinishedRound(json, round);
    const { dealt, game, actions } = dealAgain(record, round);
    const steps = borrowSteps(actions.length + 1);
    const effort = [C.NO_ACTION, C.ROUND_BUDGET, SEED];
    for (const index of steps.keys()) {
      expecting(searcher, record.players[1 - game.table.to_move]);
      call.review_step(searcher, game, actions, index, YOU, ...effort, workspace, steps);
      progress(index / actions.length);
    }
    return {
      round_index: round,
      players: record.players,
      summaries: SEATS.map((seat) => roundSummary(steps, seat)),
      tallies: SEATS.map((seat) => tallyOf(steps, seat)),
      luck: bySeat(summarise(steps, YOU).luck),
      chances: [steps[0].before, ...steps.map(({ after }) => after)].map((each) => rounded(each)),
      steps: steps.slice(1).map((step) => described(dealt, step)),
      caution: caution(game.table.rules),
      judged: [...bytesOf(steps)],
    };
  },

  async "sum-up"({ reviews, seat = YOU }) {
    const places = reviews.flatMap(({ chances }, round) =>
      chances.slice(1).map((_, index) => ({ round, move: index - 1 })),
    );
    const steps = borrowSteps(places.length);
    bytesOf(steps).set(reviews.flatMap(({ judged }) => judged));
    const summary = summarise(steps, seat);
    const { costliest, luckier, stronger } = summary;
    const names = reviews[0].players.map(person);
    const sentences = [
      luckier === C.NOBODY
        ? phrase("even_luck")
        : phrase("luckier", { name: names[luckier]("object") }),
      stronger === C.NOBODY ? phrase("even_play") : phrase("stronger", { name: names[stronger]() }),
    ];
    return {
      has_tally: Boolean(steps[0].played.has_tally),
      luck: bySeat(summary.worth_luck),
      cost: bySeat(summary.worth_cost),
      cost_margin: bySeat(summary.worth_cost_margin),
      costliest: [...costliest].filter((index) => index >= 0).map((index) => places[index]),
      summary: sentences.join(" "),
      labels: { luck: phrase("luck"), skill: phrase("skill") },
    };
  },

  async noticed({ record: json }) {
    const record = parseRecord(json);
    const [own] = networksOf(record.players[RIVAL]);
    if (json.pass_and_play || !own) return { text: null };
    const [policy, workspace] = await Promise.all([model(own), model("workspace")]);
    const { reading } = buffers();
    bytesOf(reading).fill(0);
    for (const round of new Game(record).results.keys()) {
      const { game, actions } = dealAgain(record, round);
      call.follow_reading(policy, game, actions, RIVAL, workspace, reading);
    }
    const { change, habit_by_change: habits, points_by_change: points } = reading;
    if (!change) return { text: null };
    const { you: habit, advice } = nth(data.coach.habits, habits[change]).entry;
    const did = nth(data.coach.changes, change).entry;
    return { text: phrase("noticed", { habit, change: did, points: points[change], advice }) };
  },
};

// The coach's answers about one position. Every number and fact comes from the compiled coach.

import {
  caution,
  habitText,
  hintOf,
  label,
  lowerFirst,
  phrase,
  rounded,
  tellPlainly,
} from "./advice.js";
import { cutShort, Game, YOU } from "./game.js";
import { checkOwnTurn, withFinishedRound } from "./match.js";
import { C, call, data, model, once, zeros } from "./module.js";
import { parseMove } from "./notation.js";
import { layOut, positionOf } from "./position.js";
import { parseRecord } from "./record.js";
import { quote, refuse } from "./refusal.js";
import { expecting, loadSearcher } from "./rivals.js";

/** @import { Searcher, View, Workspace } from "./data.js" */
/** @import { Answering, Hint, ParsedRecord } from "./types.js" */
/** @typedef {{searcher: Searcher, workspace: Workspace}} Coach */

export const SEED = 0;

const buffers = once(() => ({ chances: zeros("float32", C.CARDS), step: zeros("STEP") }));
/** The playouts for pricing every move. A player would not wait for the terminal's full budget. */
const pricesBudget = () => 2 * C.HINT_BUDGET;

/** @returns {Promise<Coach>} */
export async function loadCoach() {
  const loading = loadSearcher(data.coach_networks);
  const [searcher, workspace] = await Promise.all([loading, model("workspace")]);
  return { searcher, workspace };
}

/**
 * A seat's view, with the search set to expect the other seat's style and to count the boxes.
 * @param {Coach} coach @param {Game} game @param {number} seat
 */
function viewOf({ searcher, workspace }, game, seat) {
  workspace.box_lead[0] = BigInt(game.state.boxes[seat] - game.state.boxes[1 - seat]);
  expecting(searcher, game.record.players[1 - seat]);
  return game.views(seat)[0];
}

/** @param {Coach} coach @param {ParsedRecord} record */
function ownTurn(coach, record) {
  const game = new Game(record);
  checkOwnTurn(game);
  return viewOf(coach, game, game.state.table.to_move);
}

/**
 * Up to `most` moves, best first. The next call overwrites them.
 * @param {Coach} coach @param {View} view @param {number} most @param {number} budget
 */
function advise({ searcher, workspace }, view, most, budget) {
  const none = C.NO_ACTION;
  const [priced] = call.advise(searcher, view, most, none, none, budget, SEED, workspace);
  return workspace.moves.slice(0, Number(priced));
}

/** @param {Coach} coach @param {View} view */
const everyPrice = (coach, view) =>
  withCaution(
    hintOf(advise(coach, view, C.MOST_MOVES, pricesBudget()), coach.workspace.equals),
    view,
  );

/** @param {Hint} hint @param {View} view @returns {Hint} */
function withCaution(hint, view) {
  const text = caution(view.table.rules);
  return text ? { ...hint, caution: text } : hint;
}

/** @param {Coach} coach @param {View} view */
function tip({ searcher, workspace }, view) {
  if (!call.read_rival(searcher, view, SEED, workspace)) return "";
  const [{ move, habit }] = workspace.tips;
  return phrase("tip", { move: lowerFirst(label(move)), habit: habitText(habit) });
}

/** @type {Answering<"hint" | "beliefs" | "prices" | "answer" | "check-position" | "price-position">} */
export const routes = {
  async hint({ record, quick = false }) {
    const coach = await loadCoach();
    const view = ownTurn(coach, parseRecord(record));
    const moves = advise(coach, view, C.HINT_MOVES, quick ? C.QUICK_BUDGET : C.HINT_BUDGET);
    const hint = hintOf(
      moves,
      coach.workspace.equals,
      moves.filter(({ offered }) => offered),
    );
    return withCaution(quick ? hint : { ...hint, tip: tip(coach, view) }, view);
  },

  async beliefs({ record }) {
    const coach = await loadCoach();
    const [game, { chances }] = [new Game(parseRecord(record)), buffers()];
    if (game.roundIsOver) refuse("move", "the round is over");
    const { stream } = coach.workspace;
    stream[0] = BigInt(SEED);
    call.hold_chances(coach.searcher, viewOf(coach, game, YOU), stream, chances);
    return {
      chances: Object.fromEntries(data.cards.map((card, id) => [card, rounded(chances[id], 3)])),
    };
  },

  /** Every move's price at a choice of either seat. The round must be over, as this shows cards. */
  async prices({ record: json, round, move }) {
    const coach = await loadCoach();
    const record = withFinishedRound(json, round);
    if (!Number.isInteger(move) || !(move in record.rounds[round].moves)) {
      refuse("request", `"move" must be the index of a move of that round, not ${quote(move)}`);
    }
    const game = new Game(cutShort(record, round, move));
    const view = viewOf(coach, game, game.state.table.to_move);
    return { ...everyPrice(coach, view), position: positionOf(view, json.rules) };
  },

  async answer({ record, move }) {
    const coach = await loadCoach();
    const [view, action] = [ownTurn(coach, parseRecord(record)), parseMove(move)];
    if (!call.is_legal(view.table, view.hand, action)) refuse("move", `cannot play '${move}' here`);
    const prices = everyPrice(coach, view);
    const [{ searcher, workspace }, { step }] = [coach, buffers()];
    // It is set against the move that heads the list, and not against one that is chosen afresh.
    const best = workspace.moves[0].action;
    call.judge_move(searcher, view, action, best, C.HINT_BUDGET, SEED, workspace, step);
    return {
      ...prices,
      fault: step.grade && step.fault.against ? tellPlainly(step.fault) : "",
    };
  },

  async "check-position"({ position }) {
    const { problem, supposed } = layOut(position);
    return { problem, supposed };
  },

  async "price-position"({ position }) {
    const coach = await loadCoach();
    const { view, problem } = layOut(position);
    if (problem) refuse("request", problem);
    expecting(coach.searcher, "rival");
    coach.workspace.box_lead[0] = 0n;
    return everyPrice(coach, view);
  },
};

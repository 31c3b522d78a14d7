// "What if?": the price of every move at one of the player's choices, and playing on from any.

import { cautionOnce, filledBy, thinking } from "../advice/coaching.js";
import { priceList } from "../advice/price-list.js";
import { openBoard } from "../board/board.js";
import { setup } from "../state.js";
import { beginExercise, showStoredMatch } from "../storage/session.js";
import { closeDialogs } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { nameOf, rivalOf } from "../ui/words.js";
import { consult } from "../workers/ask.js";
import { variation } from "./variations.js";

/** @import { Advice, Move, Prices, RecordJson, Seat } from "../engine/types.js" */

/**
 * @typedef {object} Question
 * @property {RecordJson} record
 * @property {number} round
 * @property {number} move
 * @property {Seat} seat Whose choice it was. They play on.
 * @property {() => unknown} back Opens the review again.
 */

/** Who stands in for a friend, or for a rival that cannot play here. */
const STAND_IN = "champion";

/** @type {{key: string, prices: Prices} | null} Tapping another card asks about the same move. */
let latest = null;

/** @param {Question} question */
async function pricesAt({ record, round, move }) {
  const key = JSON.stringify([record, round, move]);
  if (latest?.key === key) return latest.prices;
  const prices = await consult("prices", { record, round, move });
  latest = { key, prices };
  return prices;
}

/** @param {Question} question @param {Advice} advice */
function playOn({ record, round, move, seat, back }, { move: instead, label }) {
  const own = rivalOf(record).toLowerCase();
  const offered = setup().rivals.find((name) => name.toLowerCase() === own);
  const rival = offered && !record.pass_and_play ? offered : STAND_IN;
  const text = `${label}, and play on against ${nameOf(rival)} with the same cards. Nothing here counts.`;
  /** @type {import("../state.js").Lesson} */
  const lesson = {
    title: `What if? Round ${round + 1}, move ${move + 1}`,
    text,
    action: ["Back to the review", () => showStoredMatch().then(back)],
  };
  closeDialogs();
  const changed = variation(record, { round, move, instead, seat, rival });
  return beginExercise({ kind: "what-if", lesson: () => lesson }, changed);
}

/**
 * @param {Question} question
 * @param {Move[]} wanted The first of these that is legal is opened, or else the best move.
 * @param {(move: Move) => void} onOpen
 */
export function whatIf(question, wanted, onOpen) {
  const played = question.record.rounds[question.round].moves[question.move];
  const panel = h("div", { id: "what-if" }, thinking("Playing out every move…"));
  return filledBy(panel, async () => {
    const prices = await pricesAt(question);
    const { moves, position } = prices;
    /** @param {Move} move */
    function opened(move) {
      if (panel.isConnected) onOpen(move);
      const advice = moves.find((each) => each.move === move) ?? moves[0];
      return h(
        "button.button.primary",
        { onclick: () => playOn(question, advice) },
        "Play on from here",
      );
    }
    const { element, open } = priceList(prices, { played, opened });
    open((moves.find(({ move }) => wanted.includes(move)) ?? moves[0]).move);
    requestAnimationFrame(() =>
      element.querySelector("li:has(> div)")?.scrollIntoView({ block: "nearest" }),
    );
    const toBoard = h(
      "button.link",
      { onclick: () => openBoard(position) },
      "Open on the analysis board",
    );
    return [cautionOnce(prices.caution), element, toBoard];
  });
}

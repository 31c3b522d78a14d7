// What reviews teach: the cost of each round's mistakes, and the positions worth another try.

import { digest } from "../storage/deals.js";
import { continues } from "../storage/copies.js";
import { saved, update } from "../storage/store.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { Refusal } from "../workers/ask.js";
import { reviewQuietly } from "./round-review.js";

/** In the chance of winning the match. Below this, a move's price is mostly doubt. */
const LEAST_PUZZLE_COST = 0.01;
const PUZZLES_KEPT = 40;
const MATCHES_REVIEWED = 30;
/** A solved puzzle comes back after each of these waits, and is then learnt. */
export const DAYS_AWAY = [1, 4];

export const isLearnt = ({ solved }) => solved > DAYS_AWAY.length;

/** `record` up to its round `round`, of which only so many `moves` are kept. */
export function cutAt(record, round, moves) {
  const last = record.rounds[round];
  return {
    ...record,
    rounds: [...record.rounds.slice(0, round), { ...last, moves: last.moves.slice(0, moves) }],
  };
}

function puzzlesIn({ record, round, decisions }) {
  return decisions
    .filter(({ cost }) => cost >= LEAST_PUZZLE_COST)
    .map(({ move_index: index, move, best, cost }) => {
      const position = cutAt(record, round, index);
      return {
        id: digest(JSON.stringify(position.rounds.at(-1))),
        record: position,
        move,
        best,
        cost,
        solved: 0,
        due: 0,
      };
    });
}

/** Only the player's own play counts: not an imported record, nor a deal played again. */
function learnFrom(review) {
  const played = cutAt(review.record, review.round);
  update((data) => {
    const isOwn = (match) => match && !match.practice && continues(match.record, played);
    if (![data.match, ...data.past].some(isOwn)) return;
    const ids = data.past.filter(isOwn).map(({ id }) => id);
    for (const result of data.results.filter(({ id }) => ids.includes(id))) {
      result.costs = Array.from({ length: result.rounds }, (_, round) =>
        round === review.round ? review.cost : (result.costs[round] ?? null),
      );
    }
    const fresh = puzzlesIn(review).filter(
      ({ id }) => !data.puzzles.some((known) => known.id === id),
    );
    data.puzzles = [...data.puzzles, ...fresh]
      .sort((a, b) => isLearnt(a) - isLearnt(b) || b.cost - a.cost)
      .slice(0, PUZZLES_KEPT);
  });
}

export function listenToReviews() {
  document.addEventListener("reviewed", ({ detail }) => learnFrom(detail));
}

/** Rounds that have been tried since the page opened, so that one that fails is not tried for ever. */
const tried = new Set();
let underWay = null;

/** The rounds of the latest finished matches that have no review yet, newest first. */
function backlog() {
  const { results, past } = saved();
  return results
    .slice(-MATCHES_REVIEWED)
    .reverse()
    .flatMap(({ id, costs }) => {
      const { record, standing } = past.find((match) => match.id === id) ?? {};
      if (!standing?.over) return [];
      const rounds = standing.rounds.map((_, round) => ({ key: `${id} ${round}`, record, round }));
      return rounds.filter(({ key, round }) => (costs[round] ?? null) === null && !tried.has(key));
    });
}

async function study({ key, record, round }) {
  try {
    learnFrom(await reviewQuietly(record, round));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  } finally {
    tried.add(key);
    underWay = null;
  }
}

/** Review the backlog for as long as `dialog` is open, and `render` before, between and after. */
export async function studyWhileOpen(dialog, render) {
  for (render(); dialog.open && backlog().length; render())
    await (underWay ??= study(backlog()[0]));
}

export function studyProgress() {
  const left = backlog().length;
  return (
    left > 0 &&
    h(
      "p.aside.studying",
      {},
      `The coach is going through your matches: ${counted(left, "round")} to go.`,
    )
  );
}

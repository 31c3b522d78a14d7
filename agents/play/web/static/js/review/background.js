// Reviews that nobody has asked for yet: each round as it ends, and recent matches that have none.

import { state } from "../state.js";
import { everyMatch, groupBy, isCounted } from "../storage/copies.js";
import { saved, update } from "../storage/store.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { Refusal } from "../workers/ask.js";
import { reviewQuietly } from "./cache.js";
import { addFindings, gradeId, matchToGrade } from "./findings.js";

/** @import { RecordJson, RoundReview } from "../engine/types.js" */

const MATCHES_REVIEWED = 30;
const ROUNDS_READY = 30;

/** @param {RecordJson} record @param {RoundReview} review @param {boolean} [assisted] */
export function learnFrom(record, review, assisted) {
  if (matchToGrade(saved(), record, review.round_index)) {
    update((data) => addFindings(data, record, review, assisted));
  }
}

/**
 * A failure is left unsaid: opening the review tries again, and gives the reason.
 * @param {RecordJson} record @param {number} round @param {boolean} [assisted]
 */
async function study(record, round, assisted) {
  try {
    learnFrom(record, await reviewQuietly(record, round), assisted);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** The match on the table and its finished rounds, when last looked at. */
let followed = "";

/** Have a review ready for every finished round of the match on the table. */
export function followRounds() {
  const { match, reply, exercise } = state;
  if (!match || !reply || exercise) return;
  const finished = [...reply.standing.rounds.keys()];
  if (followed === `${match.id} ${finished.length}`) return;
  followed = `${match.id} ${finished.length}`;
  const { assisted } = saved().match ?? {};
  for (const round of finished.slice(-ROUNDS_READY)) study(reply.record, round, assisted);
}

/** Rounds tried since the page opened, so that one that fails is not tried for ever. */
const tried = new Set();
/** @type {Promise<void> | null} */
let underWay = null;

/** The rounds of the latest matches that have no grade yet, newest first. */
function backlog() {
  const graded = new Set(saved().graded.map(({ id }) => id));
  // A match that has just ended is both on the table and in Past matches.
  const copies = everyMatch(saved()).filter(isCounted);
  const rounds = copies
    .sort((a, b) => b.played - a.played)
    .slice(0, MATCHES_REVIEWED)
    .flatMap((match) =>
      (match.standing?.rounds ?? []).map((_, round) => ({
        id: gradeId(match, round),
        match,
        round,
      })),
    );
  const once = [...groupBy(rounds, ({ id }) => id).values()].map(([first]) => first);
  return once.filter(({ id }) => !graded.has(id) && !tried.has(id));
}

/**
 * Work through the backlog for as long as `dialog` is open, and `render` before, between and after.
 * @param {HTMLDialogElement} dialog @param {() => void} render
 */
export async function whileReviewing(dialog, render) {
  for (render(); dialog.open && backlog().length; render()) {
    const [{ id, match, round }] = backlog();
    underWay ??= study(match.record, round).finally(() => {
      tried.add(id);
      underWay = null;
    });
    await underWay;
  }
}

export function backlogNote() {
  const left = backlog().length;
  const text = `The coach is going through your matches: ${counted(left, "round")} to go.`;
  return left > 0 && h("p.aside.studying", {}, text);
}

// Reviews of rounds, each worked out once, on threads that neither the table nor a hint uses.

import { setup } from "../state.js";
import { Engine } from "../workers/threads.js";
import { keepReview, keptReview } from "./database.js";

/** @import { RecordJson, RoundReview } from "../engine/types.js" */

/**
 * @typedef {object} Job
 * @property {Promise<RoundReview>} review
 * @property {number} share Of the work, done so far.
 * @property {Set<() => void>} watchers Those who are waiting for it.
 * @property {boolean} isQuiet It is to be done even if nobody waits.
 * @property {((engine: Engine) => void) | null} begin Set while it waits for a thread.
 */

/** One core is left for the table. Of two or more, a review in the background takes only one. */
const THREADS = Math.max(2, Math.min(4, (navigator.hardwareConcurrency ?? 2) - 1));
const KEPT = 256;

const idle = Array.from({ length: THREADS }, () => new Engine());
/** @type {Map<string, Job>} By the match up to the round's end, oldest first. */
const jobs = new Map();

function dispatch() {
  while (idle.length) {
    const waiting = [...jobs.values()].filter((job) => job.begin);
    const quiet = idle.length === THREADS && waiting.findLast((job) => job.isQuiet);
    const job = waiting.find(({ watchers }) => watchers.size) ?? quiet;
    if (!job) return;
    job.begin?.(/** @type {Engine} */ (idle.pop()));
    job.begin = null;
  }
}

/**
 * @param {Omit<Job, "review">} job
 * @param {string} key
 * @param {{record: RecordJson, round: number}} body
 */
async function carryOut(job, key, body) {
  /** @param {number} share */
  const report = (share) => {
    job.share = share;
    for (const watcher of job.watchers) watcher();
  };
  const kept = await keptReview(key);
  if (kept) {
    report(1);
    return kept;
  }
  /** @type {Engine} */
  const engine = await new Promise((begin) => {
    job.begin = begin;
    dispatch();
  });
  try {
    const review = await engine.consult("review", body, report);
    keepReview(key, review);
    return review;
  } catch (error) {
    jobs.delete(key);
    throw error;
  } finally {
    idle.push(engine);
    dispatch();
  }
}

/** @param {RecordJson} record @param {number} round */
function jobFor(record, round) {
  const body = { record: { ...record, rounds: record.rounds.slice(0, round + 1) }, round };
  const key = JSON.stringify([setup().build, body]);
  const known = jobs.get(key);
  if (known) return known;
  const waiting = { share: 0, watchers: new Set(), isQuiet: false, begin: null };
  const job = Object.assign(waiting, { review: carryOut(waiting, key, body) });
  const oldest = jobs.size >= KEPT && [...jobs].find(([, { share }]) => share === 1);
  if (oldest) jobs.delete(oldest[0]);
  jobs.set(key, job);
  return job;
}

/**
 * The reviews of these rounds, before any quiet one. After an abort, no more of them begin.
 * @param {RecordJson} record @param {number[]} rounds
 * @param {{onProgress: (share: number) => void, signal: AbortSignal}} watching
 */
export function reviewRounds(record, rounds, { onProgress, signal }) {
  const wanted = rounds.map((round) => jobFor(record, round));
  const watcher = () =>
    onProgress(wanted.reduce((sum, { share }) => sum + share, 0) / wanted.length);
  for (const job of wanted) job.watchers.add(watcher);
  signal.addEventListener("abort", () => {
    for (const job of wanted) job.watchers.delete(watcher);
  });
  dispatch();
  return Promise.all(wanted.map((job) => job.review));
}

/** When no other is under way, the latest first. @param {RecordJson} record @param {number} round */
export function reviewQuietly(record, round) {
  const job = jobFor(record, round);
  job.isQuiet = true;
  dispatch();
  return job.review;
}

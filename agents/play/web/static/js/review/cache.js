// Reviews of rounds, worked out on threads of their own and remembered while the page is open.

import { Engine } from "../workers/threads.js";

/** One core is left for the table. Of two or more, a review in the background takes only one. */
const THREADS = Math.max(2, Math.min(4, (navigator.hardwareConcurrency ?? 2) - 1));
const KEPT = 256;

const idle = Array.from({ length: THREADS }, () => new Engine());
/** By the match up to the round's end, oldest first. */
const jobs = new Map();

function dispatch() {
  while (idle.length) {
    const waiting = [...jobs.values()].filter((job) => job.begin);
    const quiet = idle.length === THREADS && waiting.find((job) => job.isQuiet);
    const job = waiting.find(({ watchers }) => watchers.size) ?? quiet;
    if (!job) return;
    job.begin(idle.pop());
    job.begin = null;
  }
}

function jobFor(record, round) {
  const body = { record: { ...record, rounds: record.rounds.slice(0, round + 1) }, round };
  const key = JSON.stringify(body);
  if (jobs.has(key)) return jobs.get(key);
  const job = { share: 0, watchers: new Set(), isQuiet: false };
  const report = (share) => {
    job.share = share;
    for (const watcher of job.watchers) watcher();
  };
  job.review = new Promise((begin) => (job.begin = begin)).then(async (engine) => {
    try {
      return await engine.consult("review", body, report);
    } catch (error) {
      jobs.delete(key);
      throw error;
    } finally {
      idle.push(engine);
      dispatch();
    }
  });
  if (jobs.size >= KEPT) jobs.delete([...jobs].find(([, { share }]) => share === 1)?.[0]);
  return jobs.set(key, job).get(key);
}

/** The reviews of these rounds, before any quiet one. After an abort, no more of them begin. */
export function reviewRounds(record, rounds, { onProgress, signal }) {
  const wanted = rounds.map((round) => jobFor(record, round));
  const watcher = () =>
    onProgress(wanted.reduce((sum, { share }) => sum + share, 0) / wanted.length);
  for (const job of wanted) job.watchers.add(watcher);
  signal.addEventListener("abort", () => wanted.forEach((job) => job.watchers.delete(watcher)));
  dispatch();
  return Promise.all(wanted.map((job) => job.review));
}

/** The player's departures from the coach, and what they cost in the chance of winning. */
export function verdictOf(record, { round_index: round, steps }) {
  const decisions = steps.flatMap(({ move, coach_move: best, comparison }, index) =>
    best ? [{ move_index: index, move, best, cost: Math.max(0, comparison?.win_cost ?? 0) }] : [],
  );
  // Signed costs are summed, or the doubt in every close call would count against the player.
  const total = steps.reduce((sum, { comparison }) => sum + (comparison?.win_cost ?? 0), 0);
  return { record, round, decisions, cost: Math.max(0, Math.min(1, total)) };
}

export async function reviewQuietly(record, round) {
  const job = jobFor(record, round);
  job.isQuiet = true;
  dispatch();
  return verdictOf(record, await job.review);
}

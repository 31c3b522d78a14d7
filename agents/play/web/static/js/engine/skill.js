// Error rates. The compiled coach fills a tally from a round's steps, and rates a sum of tallies.

import { fixed, lowerFirst, nth, phrase, rounded } from "./advice.js";
import { bytesOf } from "./memory.js";
import { call, data, model, once, zeros } from "./module.js";

/** @import { SkillSums, Step, Workspace } from "./data.js" */
/** @import { Answering, Skill, Tally } from "./types.js" */

const buffer = once(() => zeros("SKILL"));

function emptySums() {
  bytesOf(buffer()).fill(0);
  return buffer();
}

/** @param {SkillSums} sums */
const leaksIn = (sums) =>
  Object.entries(data.coach.leaks)
    .map(([kind, { name }], leak) => ({
      kind,
      name,
      count: sums.count_by_leak[leak],
      lost: rounded(sums.lost_by_leak[leak], 3),
    }))
    .filter(({ count }, leak) => leak && count);

/** @param {Step[]} steps @param {number} seat @returns {Tally} */
export function tallyOf(steps, seat) {
  const sums = emptySums();
  call.add_skill(steps, seat, sums);
  const leaks = leaksIn(sums).map(({ kind, count, lost }) => [kind, { count, lost }]);
  return {
    decisions: sums.decisions,
    lost: rounded(sums.lost, 3),
    squares: rounded(sums.squares, 3),
    leaks: Object.fromEntries(leaks),
  };
}

/** @param {Tally[]} tallies */
function added(tallies) {
  const [sums, kinds] = [emptySums(), Object.keys(data.coach.leaks)];
  for (const { decisions, lost, squares, leaks } of tallies) {
    sums.decisions += decisions;
    sums.lost += lost;
    sums.squares += squares;
    kinds.forEach((kind, leak) => {
      sums.count_by_leak[leak] += leaks[kind]?.count ?? 0;
      sums.lost_by_leak[leak] += leaks[kind]?.lost ?? 0;
    });
  }
  return sums;
}

/** The phrase that places a rate among the levels, and the names that it needs. @param {SkillSums} sums */
function placeOf({ settled, level, weaker, stronger }) {
  const levels = Object.values(data.coach.levels);
  const names = { level: levels[level], weaker: levels[weaker], stronger: levels[stronger] };
  const among = weaker < 0 ? "below" : weaker === stronger ? "like" : "between";
  return { place: settled ? among : "unsettled", names };
}

/** @param {SkillSums} sums */
function worstLeak({ worst, settled, count_by_leak: counts, lost_by_leak: losses }) {
  if (!worst) return null;
  const { key: kind, entry } = nth(data.coach.leaks, worst);
  const values = { ...entry, name: lowerFirst(entry.name), count: counts[worst] };
  return {
    kind,
    name: entry.name,
    text: phrase("worst_leak", { ...values, lost: fixed(losses[worst]) }),
    plain: phrase(settled ? "plain_worst_leak" : "plain_worst_leak_so_far", entry),
    advice: entry.advice,
  };
}

/** @param {Tally[]} tallies @param {Workspace} workspace @returns {Skill | null} */
function skillOf(tallies, workspace) {
  const sums = added(tallies);
  if (!sums.decisions) return null;
  call.rate_skill(sums, workspace);
  const [{ rate, margin, decisions }, { place, names }] = [sums, placeOf(sums)];
  const figures = { rate: fixed(rate, 2), margin: fixed(margin, 2), count: decisions };
  return {
    rate: rounded(rate),
    margin: rounded(margin),
    decisions,
    level: sums.settled ? nth(data.coach.levels, sums.level).key : null,
    plain: phrase(`plain_${place}`, names),
    text: phrase("error_rate", { ...figures, level: phrase(place, names) }),
    leaks: leaksIn(sums)
      .filter(({ lost }) => lost > 0)
      .sort((a, b) => b.lost - a.lost),
    worst: worstLeak(sums),
  };
}

/** @type {Answering<"rate">} */
export const routes = {
  async rate({ groups }) {
    const workspace = await model("workspace");
    const names = Object.values(data.coach.levels);
    return {
      skills: groups.map((tallies) => skillOf(tallies, workspace)),
      ladder: names.map((name, level) => ({ name, rate: workspace.ladder[level] })),
    };
  },
};

// How well the player plays: a verdict in words, the drill that follows from it, and its figures.

import { filledBy, makeFigures } from "../advice/coaching.js";
import { pose } from "../practice/puzzles.js";
import { drillFrom, drillOf } from "../practice/schedule.js";
import { backlogNote } from "../review/background.js";
import { reviewQuietly } from "../review/cache.js";
import { puzzlesIn } from "../review/findings.js";
import { saved } from "../storage/store.js";
import { withChips } from "../ui/cards.js";
import { fill, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { counted, nameOf, YOU } from "../ui/words.js";
import { ask, consult } from "../workers/ask.js";
import { skillChart } from "./chart.js";
import { chartGroups, currentForm } from "./recent-rounds.js";

/** @import { RecordJson, RoundReview, Seat, Skill, Tally } from "../engine/types.js" */
/** @import { Graded, Puzzle } from "../storage/saved.js" */

/** @param {Tally[]} tallies */
const rate = async (tallies) => (await consult("rate", { groups: [tallies] })).skills[0];
/** @param {Graded[]} rounds */
const talliesOf = (rounds) => rounds.map(({ tally }) => tally);
/** @param {RecordJson} record @param {number[]} rounds */
const reviewsOf = (record, rounds) =>
  Promise.all(rounds.map((round) => reviewQuietly(record, round)));
/** @param {RoundReview[]} reviews @param {Seat} seat */
const rateReviews = (reviews, seat) => rate(reviews.map(({ tallies }) => tallies[seat]));

/** A seat's error rate over the record's finished rounds. @param {RecordJson} record */
export async function matchSkill(record, seat = YOU) {
  const { rounds } = await ask("finished-rounds", { record });
  return rateReviews(await reviewsOf(record, rounds), seat);
}

/** The error rate with its margin, to go behind "Figures". @param {Tally[]} tallies */
export const rateLine = (tallies) =>
  filledBy(h("p.rate-line"), async () => (await rate(tallies))?.text);

/** @param {Puzzle[]} puzzles @param {string} name @param {string} label */
const drillButton = (puzzles, name, label = `Drill ${name.toLowerCase()}`) =>
  puzzles.length > 0 &&
  h("button.button.drill", { onclick: () => pose(puzzles, `${name}:`) }, label);

/**
 * The drill of a match's costliest leak: its own cases, or else earlier ones. Where a leak is made
 * of close calls alone, it is a drill of the match's clear mistakes.
 * @param {RecordJson} record @param {RoundReview[]} reviews @param {Skill} skill
 */
function matchDrill(record, reviews, { worst }) {
  const own = reviews.flatMap((review) => puzzlesIn(record, review));
  const cases = [own, saved().puzzles].map((puzzles) =>
    worst ? drillOf(puzzles, worst.kind) : [],
  );
  const drill = cases.find(({ length }) => length);
  return worst && drill
    ? drillButton(drill, worst.name)
    : drillButton(drillFrom(own), "Mistake", "Drill this match's mistakes");
}

/** @param {() => Promise<import("../ui/dom.js").Child>} build */
const skillLine = (build) =>
  filledBy(h("div.skill-line", {}, h("p.aside", {}, "The coach is looking…")), build);

/** Two people who share the device are each named. @param {RecordJson} record @param {Seat} seat */
const addressee = (record, seat) => record.pass_and_play && `${nameOf(record.players[seat])}: `;

/**
 * A seat's level and costliest leak in a match, and the drill of that leak.
 * @param {RecordJson} record @param {() => Promise<RoundReview[]>} reviewed @param {Seat} seat
 */
export const matchVerdict = (record, reviewed, seat, { withAdvice = false } = {}) =>
  skillLine(async () => {
    const reviews = await reviewed();
    const skill = await rateReviews(reviews, seat);
    return (
      skill && [
        h(
          "p",
          {},
          addressee(record, seat),
          h("b", {}, skill.plain),
          skill.worst && ` ${skill.worst.plain}`,
        ),
        withAdvice && skill.worst && h("p", {}, skill.worst.advice),
        !record.pass_and_play && matchDrill(record, reviews, skill),
      ]
    );
  });

/** @param {RecordJson} record */
const peopleIn = (record) => (record.pass_and_play ? [...record.players.keys()] : [YOU]);

/** For the end of a match. @param {RecordJson} record @param {number[]} rounds */
export const matchVerdicts = (record, rounds) =>
  peopleIn(record).map((seat) => matchVerdict(record, () => reviewsOf(record, rounds), seat));

/** One round cannot show a level, so its mistakes are counted. @param {RecordJson} record @param {number} round */
export const roundVerdicts = (record, round) =>
  peopleIn(record).map((seat) =>
    skillLine(async () => {
      const { summaries } = await reviewQuietly(record, round);
      return h("p", {}, addressee(record, seat), withChips(summaries[seat]));
    }),
  );

/** The costliest leak, and its drill. @param {Skill | null} skill */
function worstLeak(skill) {
  if (!skill?.worst) return null;
  const { kind, name, plain, advice } = skill.worst;
  const drill = drillButton(drillOf(saved().puzzles, kind), name);
  return h("div.worst-leak", {}, h("p", {}, `${plain} ${advice}`), drill);
}

export const leakDrill = () =>
  filledBy(h("div"), async () => worstLeak(await rate(talliesOf(currentForm(saved().graded)))));

/** @param {Skill} skill */
function leakSheet({ leaks }) {
  const rows = leaks.map(({ name, count, lost }) => sheetRow(name, [count, lost.toFixed(1)]));
  const head = sheetHead(["Leak", "Times", "Points lost"]);
  return leaks.length > 0 && h("table.sheet", { id: "leaks" }, head, h("tbody", {}, rows));
}

/** @type {ReturnType<typeof makeFigures>} It stays open while the backlog's reviews arrive. */
let figures;

/** @param {Graded[]} rounds */
async function report(rounds) {
  const [form, groups] = [currentForm(rounds), chartGroups(rounds)];
  const { skills, ladder } = await consult("rate", { groups: [form, ...groups].map(talliesOf) });
  const [skill, ...points] = skills;
  if (!skill) return h("p.aside", {}, "Finish a round, and the coach will judge your play.");
  const basis = `${form.length > 1 ? `${form.length} rounds` : "round"} ${form[0].assisted ? "with help" : "on your own"}`;
  const rating = `${skill.rate.toFixed(2)} ± ${skill.margin.toFixed(2)}`;
  figures ??= makeFigures();
  return [
    h("p.rating", { id: "level" }, skill.plain),
    worstLeak(skill),
    figures(
      h(
        "p",
        { id: "error-rate" },
        `Error rate: ${rating} points lost a decision, over ${counted(skill.decisions, "decision")} in your latest ${basis}. Lower is better.`,
      ),
      skillChart(groups, points, ladder),
      leakSheet(skill),
    ),
  ];
}

/** One element, which keeps the last report while a newer one is worked out. */
const latest = h("div");

/** @param {string[] | null} matchIds With null, every round counts. */
export function skillReport(matchIds) {
  const wanted = matchIds && new Set(matchIds);
  const rounds = saved().graded.filter(({ match }) => wanted?.has(match) ?? true);
  return fill(
    h("section", { id: "skill" }),
    h("h3", {}, "Your play"),
    filledBy(latest, () => report(rounds)),
    backlogNote(),
  );
}

// The player's error rate and leaks: of a round, of a match, and over time.

import { filledBy } from "../advice/coaching.js";
import { beginDrill } from "../practice/puzzles.js";
import { drillOf } from "../practice/schedule.js";
import { backlogNote } from "../review/background.js";
import { reviewQuietly } from "../review/cache.js";
import { saved } from "../storage/store.js";
import { fill, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { counted, nameOf, YOU } from "../ui/words.js";
import { ask, consult } from "../workers/ask.js";
import { skillChart } from "./chart.js";
import { chartGroups, currentForm } from "./recent-rounds.js";

/** @import { RecordJson, Seat, Skill, Tally } from "../engine/types.js" */
/** @import { Graded } from "../storage/saved.js" */

/** @param {Tally[]} tallies */
const rate = async (tallies) => (await consult("rate", { groups: [tallies] })).skills[0];
/** @param {Graded[]} rounds */
const talliesOf = (rounds) => rounds.map(({ tally }) => tally);
/** @param {Skill} skill */
const figure = ({ rate, margin }) => `${rate.toFixed(2)} ± ${margin.toFixed(2)}`;

/** @param {RecordJson} record @param {number[]} rounds @param {Seat} seat */
async function reviewedTallies(record, rounds, seat) {
  const reviews = await Promise.all(rounds.map((round) => reviewQuietly(record, round)));
  return reviews.map(({ tallies }) => tallies[seat]);
}

/** Over the record's finished rounds. @param {RecordJson} record */
export async function matchSkill(record, seat = YOU) {
  const { rounds } = await ask("finished-rounds", { record });
  return rate(await reviewedTallies(record, rounds, seat));
}

/**
 * A line that fills itself.
 * @param {() => Promise<Tally[]>} tallies
 * @param {{title?: string, withLeak?: boolean}} options
 */
export function skillLine(tallies, { title = "Error rate", withLeak = false } = {}) {
  return filledBy(h("div.skill-line", {}, h("p.aside", {}, `${title}…`)), async () => {
    const skill = await rate(await tallies());
    if (!skill) return h("p.aside", {}, `${title}: no real decision to judge.`);
    return [
      h(
        "p",
        { title: skill.text },
        `${title} `,
        h("b", {}, figure(skill)),
        `, ${skill.level_text}`,
      ),
      withLeak && skill.worst && h("p", {}, skill.worst.text),
    ];
  });
}

/** For a result: each person's error rate in these rounds. @param {RecordJson} record @param {number[]} rounds */
export function resultSkill(record, rounds) {
  const span = rounds.length > 1 ? "match" : "round";
  const titles = record.pass_and_play
    ? record.players.map((name) => `${nameOf(name)}'s error rate`)
    : [`Error rate this ${span}`];
  return titles.map((title, seat) =>
    skillLine(() => reviewedTallies(record, rounds, seat), { title }),
  );
}

/** The costliest leak, and its drill. @param {Skill | null} skill */
function worstLeak(skill) {
  if (!skill?.worst) return null;
  const { kind, name, text } = skill.worst;
  const drill = h(
    "button.button.primary",
    { onclick: () => beginDrill(kind, name) },
    `Drill ${name.toLowerCase()}`,
  );
  return h(
    "div.worst-leak",
    {},
    h("p", {}, text),
    drillOf(saved().puzzles, kind).length > 0 && drill,
  );
}

export const leakDrill = () =>
  filledBy(h("div"), async () => worstLeak(await rate(talliesOf(currentForm(saved().graded)))));

/** @param {Skill} skill */
function leakSheet({ leaks }) {
  const rows = leaks.map(({ name, count, lost }) => sheetRow(name, [count, lost.toFixed(1)]));
  const head = sheetHead(["Leak", "Times", "Points lost"]);
  return leaks.length > 0 && h("table.sheet", { id: "leaks" }, head, h("tbody", {}, rows));
}

/** @param {Graded[]} rounds */
async function report(rounds) {
  const [form, groups] = [currentForm(rounds), chartGroups(rounds)];
  const { skills, ladder } = await consult("rate", { groups: [form, ...groups].map(talliesOf) });
  const [skill, ...points] = skills;
  if (!skill) return h("p.aside", {}, "Finish a round, and your error rate will be here.");
  const basis = `${form.length > 1 ? `${form.length} rounds` : "round"} ${form[0].assisted ? "with help" : "on your own"}`;
  return [
    h("p.rating", { id: "error-rate" }, h("b", {}, figure(skill)), " ", skill.level_text),
    h(
      "p.aside",
      {},
      `Points lost a decision, over ${counted(skill.decisions, "decision")} in your latest ${basis}. Lower is better.`,
    ),
    skillChart(groups, points, ladder),
    worstLeak(skill),
    leakSheet(skill),
  ];
}

/** One element, which keeps its figures while newer ones are worked out. */
const figures = h("div");

/** @param {string[] | null} matchIds With null, every round counts. */
export function skillReport(matchIds) {
  const wanted = matchIds && new Set(matchIds);
  const rounds = saved().graded.filter(({ match }) => wanted?.has(match) ?? true);
  return fill(
    h("section", { id: "skill" }),
    h("h3", {}, "Your error rate"),
    filledBy(figures, () => report(rounds)),
    backlogNote(),
  );
}

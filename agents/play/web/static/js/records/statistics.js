// Statistics by rival and rules, worked out afresh from the list of finished matches.

import { whileReviewing } from "../review/background.js";
import { skillReport } from "../skill/report.js";
import { everyMatch, groupBy, isCounted, isOver } from "../storage/copies.js";
import { allResults, saved } from "../storage/store.js";
import { makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { rulesText } from "../ui/rule-words.js";
import { nameOf, percent, RIVAL, rivalOf, YOU } from "../ui/words.js";
import { luckReport } from "./words.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Result } from "../storage/saved.js" */
/** @typedef {{id: string, rival: string, rules: RecordJson["rules"], house?: Result["house"]}} Played */

const { dialog, body } = makeDialog("statistics", "Statistics");

/** @param {Result[]} results @param {(result: Result) => number} measure */
const sum = (results, measure) => results.reduce((total, result) => total + measure(result), 0);
/** @param {Result[]} results */
const wins = (results) => results.filter(({ winner }) => winner === YOU).length;
/** @param {Result[]} results @param {"gins" | "undercuts"} kind */
const bothSeats = (results, kind) =>
  [YOU, RIVAL].map((seat) => sum(results, (result) => result[kind][seat])).join(" : ");

/** @param {Result[]} results */
function streaks(results) {
  let [latest, best] = [0, 0];
  for (const { winner } of results) {
    latest = winner === YOU ? latest + 1 : 0;
    best = Math.max(best, latest);
  }
  return { latest, best };
}

/** @param {Result[]} results */
function pointsARound(results) {
  const margin = sum(results, ({ scores }) => scores[YOU] - scores[RIVAL]);
  const mean = margin / (sum(results, ({ rounds }) => rounds) || 1);
  return `${mean < 0 ? "−" : "+"}${Math.abs(mean).toFixed(1)}`;
}

/** @type {Record<string, (results: Result[]) => string | number>} */
const MEASURES = {
  Matches: (results) => results.length,
  Won: wins,
  "Win rate": (results) => percent(wins(results) / results.length),
  Streak: (results) => streaks(results).latest,
  "Best streak": (results) => streaks(results).best,
  Gins: (results) => bothSeats(results, "gins"),
  Undercuts: (results) => bothSeats(results, "undercuts"),
  "Points a round": pointsARound,
};

/** @type {Record<string, (match: Played) => string>} What matches can be told apart by. */
const FACETS = {
  Rival: ({ rival }) => nameOf(rival),
  Rules: ({ rules, house }) => rulesText(house ?? rules),
};

/** @param {string} id @param {string} title @param {Result[]} results */
function summary(id, title, results) {
  const heading = h("h3", { id: `${id}-title` }, title);
  if (!results.length) return h("div", {}, heading, h("p.aside", { id }, "No finished match yet."));
  const rows = Object.entries(MEASURES).map(([label, of]) => sheetRow(label, [of(results)]));
  const table = h("table.sheet", { id, "aria-labelledby": heading.id }, h("tbody", {}, rows));
  return h("div", {}, heading, table);
}

/** @param {Result[]} results */
const alone = (results) => results.filter(({ assisted }) => !assisted);
/** @param {Result[]} results */
const helped = (results) => results.filter(({ assisted }) => assisted);

/** @param {string} facet @param {Result[]} results */
function breakdown(facet, results) {
  /** @param {Result[]} some */
  const won = (some) => (some.length ? `${wins(some)} of ${some.length}` : "–");
  const rows = [...groupBy(results, FACETS[facet])].map(([name, some]) =>
    sheetRow(name, [won(alone(some)), won(helped(some))]),
  );
  const head = sheetHead([facet, "Won alone", "With help"]);
  const id = `by-${facet.toLowerCase()}`;
  return h("table.sheet.breakdown", { id }, head, h("tbody", {}, rows));
}

/** @returns {Played[]} Unfinished matches too, since their rounds count in the error rate and luck. */
function everyPlayed() {
  const unfinished = everyMatch(saved()).filter((match) => isCounted(match) && !isOver(match));
  const more = unfinished.map(({ id, record }) => ({
    id,
    rival: rivalOf(record),
    rules: record.rules,
  }));
  return [...allResults(), ...more];
}

/** @param {Set<string> | null} ids Of the matches to count, or null for all. */
function figures(ids) {
  const results = allResults().filter(({ id }) => ids?.has(id) ?? true);
  const graded = saved().graded.filter(({ match }) => ids?.has(match) ?? true);
  return [
    skillReport(ids && [...ids]),
    luckReport(results, graded),
    h(
      "div.side-by-side",
      {},
      summary("unassisted", "On your own", alone(results)),
      summary("assisted", "With help", helped(results)),
    ),
    results.length > 0 && [
      h("p.aside", {}, "Pairs read you : rival. Points a round is your score less the rival's."),
      h("h3", {}, "By rival and rules"),
      Object.keys(FACETS).map((facet) => breakdown(facet, results)),
    ],
  ];
}

export function openStatistics() {
  const shown = h("div");
  const filters = Object.entries(FACETS).map(([facet, nameFor]) => {
    const options = [...new Set(everyPlayed().map(nameFor))].map((name) => new Option(name, name));
    const select = h(
      "select",
      { id: `filter-${facet}`, onchange: render },
      new Option("All", ""),
      options,
    );
    return {
      select,
      nameFor,
      element: h("div", {}, h("label", { for: select.id }, facet), select),
    };
  });
  function render() {
    const chosen = filters.filter(({ select }) => select.value);
    /** @param {Played} match */
    const fits = (match) => chosen.every(({ select, nameFor }) => nameFor(match) === select.value);
    const ids = chosen.length
      ? new Set(
          everyPlayed()
            .filter(fits)
            .map(({ id }) => id),
        )
      : null;
    fill(shown, figures(ids));
  }
  fill(
    body,
    h(
      "div.side-by-side",
      {},
      filters.map(({ element }) => element),
    ),
    shown,
  );
  dialog.showModal();
  return whileReviewing(dialog, render);
}

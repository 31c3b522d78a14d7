// Statistics by rival and rules, worked out afresh from the list of finished matches.

import { studyProgress, studyWhileOpen } from "../review/findings.js";
import { makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { rulesText } from "../ui/rule-words.js";
import { nameOf, percent, RIVAL, YOU } from "../ui/words.js";
import { mistakesChart } from "./mistakes-chart.js";
import { saved } from "./store.js";

const { dialog, body } = makeDialog("statistics", "Statistics");

const sum = (results, measure) => results.reduce((total, result) => total + measure(result), 0);
const wins = (results) => sum(results, ({ winner }) => winner === YOU);
const bothSeats = (measure) => (results) =>
  [YOU, RIVAL].map((seat) => measure(results, seat)).join(" : ");

/** The length of the winning streak after each match. */
function streaks(results) {
  let run = 0;
  return results.map(({ winner }) => (run = winner === YOU ? run + 1 : 0));
}

function pointsARound(results) {
  const margin = sum(results, ({ scores }) => scores[YOU] - scores[RIVAL]);
  const mean =
    margin /
    Math.max(
      1,
      sum(results, ({ rounds }) => rounds),
    );
  return `${mean < 0 ? "−" : "+"}${Math.abs(mean).toFixed(1)}`;
}

const MEASURES = {
  Matches: (results) => results.length,
  Won: wins,
  "Win rate": (results) => percent(wins(results) / results.length),
  Streak: (results) => streaks(results).at(-1),
  "Best streak": (results) => streaks(results).reduce((best, run) => Math.max(best, run)),
  Gins: bothSeats((results, seat) => sum(results, ({ gins }) => gins[seat])),
  Undercuts: bothSeats((results, seat) => sum(results, ({ undercuts }) => undercuts[seat])),
  "Points a round": pointsARound,
};

/** What results can be told apart by. */
const FACETS = {
  Rival: ({ rival }) => nameOf(rival),
  Rules: ({ rules, house }) => rulesText(house ?? rules),
};

function summary(id, title, results) {
  const heading = h("h3", { id: `${id}-title` }, title);
  if (!results.length) return h("div", {}, heading, h("p.aside", { id }, "No finished match yet."));
  const rows = Object.entries(MEASURES).map(([label, measure]) =>
    sheetRow(label, [measure(results)]),
  );
  return h(
    "div",
    {},
    heading,
    h("table.sheet", { id, "aria-labelledby": heading.id }, h("tbody", {}, rows)),
  );
}

const alone = (results) => results.filter(({ assisted }) => !assisted);
const helped = (results) => results.filter(({ assisted }) => assisted);

function breakdown(facet, results) {
  const won = (some) => (some.length ? `${wins(some)} of ${some.length}` : "–");
  const names = results.map(FACETS[facet]);
  const rows = [...new Set(names)].map((name) => {
    const some = results.filter((_, index) => names[index] === name);
    return sheetRow(name, [won(alone(some)), won(helped(some))]);
  });
  const head = sheetHead([facet, "Won alone", "With help"]);
  const id = `by-${facet.toLowerCase()}`;
  return h("table.sheet.breakdown", { id }, head, h("tbody", {}, rows));
}

function figures(results) {
  const chart = mistakesChart(results);
  return [
    h(
      "div.side-by-side",
      {},
      summary("unassisted", "On your own", alone(results)),
      summary("assisted", "With help", helped(results)),
    ),
    results.length > 0 && [
      h("p.aside", {}, "Pairs read you : rival. Points a round is your score less the rival's."),
      h("h3", {}, "The cost of your mistakes"),
      chart,
      studyProgress() ||
        (!chart && h("p.aside", {}, "This needs a finished match whose moves were kept.")),
      h("h3", {}, "By rival and rules"),
      Object.keys(FACETS).map((facet) => breakdown(facet, results)),
    ],
  ];
}

export function openStatistics() {
  const shown = h("div");
  const filters = Object.entries(FACETS).map(([facet, nameFor]) => {
    const options = [...new Set(saved().results.map(nameFor))].map((name) =>
      h("option", { value: name }, name),
    );
    const select = h(
      "select",
      { id: `filter-${facet}`, onchange: render },
      h("option", { value: "" }, "All"),
      options,
    );
    const admits = (result) => !select.value || nameFor(result) === select.value;
    return { element: h("div", {}, h("label", { for: select.id }, facet), select), admits };
  });
  function render() {
    fill(
      shown,
      figures(saved().results.filter((result) => filters.every(({ admits }) => admits(result)))),
    );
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
  return studyWhileOpen(dialog, render);
}

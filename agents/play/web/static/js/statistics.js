// Statistics by rival, worked out afresh from the list of finished matches.

import { $, fill, h } from "./dom.js";
import { saved } from "./store.js";
import { LEVELS, RIVAL, YOU, capitalised, percent } from "./words.js";

/** What is kept of a finished match. Pairs are by seat, the player's first. */
export function summarise({ id, record, assisted }, { rules, winner, scores, rounds }) {
  const won = (...kinds) =>
    [YOU, RIVAL].map(
      (seat) =>
        rounds.filter((round) => round.winner === seat && kinds.includes(round.kind)).length,
    );
  return {
    id,
    ended: Date.now(),
    rival: record.players[RIVAL],
    rules,
    assisted,
    winner,
    scores,
    rounds: rounds.length,
    gins: won("gin", "big-gin"),
    undercuts: won("undercut"),
  };
}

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

function table(id, title, results) {
  const heading = h("h3", { id: `${id}-title` }, title);
  if (!results.length) return [heading, h("p.aside", { id }, "No finished match yet.")];
  const rivals = [...new Set([...Object.keys(LEVELS), ...results.map(({ rival }) => rival)])];
  const columns = rivals.map((name) => results.filter(({ rival }) => rival === name));
  const heads = rivals.map((name) => h("th", { scope: "col" }, capitalised(name)));
  const rows = Object.entries(MEASURES).map(([label, measure]) => {
    const cells = columns.map((each) =>
      each.length ? h("td", {}, measure(each)) : h("td.none", {}, "–"),
    );
    return h("tr", {}, h("th", { scope: "row" }, label), cells);
  });
  const corner = h("th", { scope: "col" }, "Rival");
  const sheet = h(
    "table.sheet",
    { id },
    h("thead", {}, h("tr", {}, corner, heads)),
    h("tbody", {}, rows),
  );
  const scroller = { tabindex: 0, role: "group", "aria-labelledby": heading.id };
  return [heading, h("div.scroller", scroller, sheet)];
}

export function openStatistics() {
  const { results } = saved();
  fill(
    $("statistics-body"),
    table(
      "unassisted",
      "On your own",
      results.filter(({ assisted }) => !assisted),
    ),
    table(
      "assisted",
      "With the coach or undo",
      results.filter(({ assisted }) => assisted),
    ),
    h("p.aside", {}, "Pairs read you : rival. Points a round is your score less the rival's."),
  );
  $("statistics").showModal();
}

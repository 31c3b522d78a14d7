// Past matches, finished or put aside, and what can be done with each of their rounds.

import { cutAt } from "../review/findings.js";
import { openReplay } from "../review/replay.js";
import { openMatchReview, openReview } from "../review/round-review.js";
import { closeDialogs, makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { rulesText } from "../ui/rule-words.js";
import { dateText, ENDINGS, nameOf, RIVAL, rivalOf, YOU } from "../ui/words.js";
import { dayOf } from "./deals.js";
import { shareDeal } from "./links.js";
import { MATCHES_KEPT } from "./merging.js";
import { beginExercise, takeUp } from "./session.js";
import { saved } from "./store.js";
import { exportRecord } from "./transfer.js";

const { dialog, body } = makeDialog("past", "Past matches");

function playAgain(record, round) {
  const lesson = () => ({
    title: `Round ${round + 1} again`,
    text: "The same cards, for practice. Nothing here is counted.",
  });
  closeDialogs();
  beginExercise({ kind: "again", lesson }, cutAt(record, round, 0), { dealt: true });
}

function roundLine(record, { kind, winner, points }, round) {
  const link = (label, open) =>
    h(
      "button.link",
      { onclick: () => open(record, round), "aria-label": `${label}: round ${round + 1}` },
      label,
    );
  const score = winner === null ? "" : ` ${winner === YOU ? "+" : "−"}${points}`;
  return h(
    "li",
    {},
    h(
      "span",
      {},
      h("span.aside", {}, round + 1),
      ` ${ENDINGS[kind]}`,
      h("b", { "data-winner": winner }, score),
    ),
    link("Replay", openReplay),
    link("Review", openReview),
    link("Play again", playAgain),
  );
}

function contents(match) {
  const { record, standing, deal } = match;
  if (!record) return h("p.aside", {}, "Only the result of this match was kept.");
  const button = (label, onclick) => h("button.button", { onclick }, label);
  function resume() {
    closeDialogs();
    takeUp(match);
  }
  return [
    h(
      "ol.rounds",
      {},
      standing?.rounds.map((round, index) => roundLine(record, round, index)),
    ),
    h(
      "div.buttons",
      {},
      standing?.over
        ? button("Review the match", () => openMatchReview(record))
        : button("Take it up", resume),
      deal !== null && button("Share the deal", () => shareDeal(match)),
      button("Save record", () => exportRecord(match)),
    ),
  ];
}

function entry({ rival, rules, match }) {
  const { id, played, standing, deal, assisted, practice } = match;
  const waiting = id === saved().match?.id ? "Playing" : "Unfinished";
  const outcome = standing?.over ? (["Won", "Lost"][standing.winner] ?? "Drawn") : waiting;
  const notes = [
    played && dateText(played),
    rules && rulesText(rules),
    dayOf(deal) && "deal of the day",
    practice ? "imported" : assisted && "with help",
  ];
  const inside = h("div");
  return h(
    "details.match",
    { ontoggle: ({ target }) => target.open && fill(inside, contents(match)) },
    h(
      "summary",
      {},
      h(
        "span",
        {},
        h("b", { "data-winner": standing?.over ? standing.winner : null }, outcome),
        ` against ${nameOf(rival)}`,
      ),
      h("span.score", {}, standing && `${standing.scores[YOU]} : ${standing.scores[RIVAL]}`),
      h("small.aside", {}, notes.filter(Boolean).join(" · ")),
    ),
    inside,
  );
}

/** Newest first. A result from before records were kept is listed without its rounds. */
function entries({ match: current, past, results }) {
  const matches = !current || past.some(({ id }) => id === current.id) ? past : [...past, current];
  const ids = new Set(matches.map(({ id }) => id));
  const bare = results
    .filter(({ id }) => !ids.has(id))
    .map(({ id, ended, rival, rules, house, assisted, scores, winner }) => ({
      rival,
      rules: house ?? rules,
      match: { id, played: ended, assisted, standing: { scores, winner, over: true } },
    }));
  const whole = matches.map((match) => ({
    rival: rivalOf(match.record),
    rules: match.record.rules,
    match,
  }));
  return [...whole, ...bare.slice(-MATCHES_KEPT)].sort((a, b) => b.match.played - a.match.played);
}

export function openPast() {
  const listed = entries(saved()).map(entry);
  const note = listed.length
    ? `Every move of your latest ${MATCHES_KEPT} matches is kept.`
    : "No match yet. Each one that you play is kept here.";
  fill(body, listed, h("p.aside", {}, note));
  dialog.showModal();
}

// Past matches, finished or put aside, and what can be done with each of their rounds.

import { openMatchReview } from "../review/match-review.js";
import { openReplay } from "../review/replay.js";
import { openReview } from "../review/round-review.js";
import { cutAt } from "../review/variations.js";
import { onChange, set, setup } from "../state.js";
import { closeDialogs, confirm, makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { rulesText } from "../ui/rule-words.js";
import { dateText, ENDINGS, nameOf, rivalOf, YOU } from "../ui/words.js";
import { challengeFriend, challengeSheet, shareDeal } from "./challenge.js";
import { isCounted, isOver, MATCHES_KEPT, remove } from "./copies.js";
import { dayOf } from "./deals.js";
import { otherPlayers, progressText, scoreText } from "./match-words.js";
import { samePosition } from "./merging.js";
import { beginExercise, beginMatch, followStore, resumeMatch } from "./session.js";
import { saved, update } from "./store.js";
import { exportRecord } from "./transfer.js";

/** @import { RecordJson, RoundEnd, Seat } from "../engine/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Result, SavedMatch } from "./saved.js" */

const { dialog, body } = makeDialog("past", "Past matches");
/** The ids of the matches that are unfolded. */
const unfolded = new Set();

/** @param {RecordJson} record @param {number} round */
function playAgain(record, round) {
  const lesson = () => ({
    title: `Round ${round + 1} again`,
    text: "The same cards, for practice. Nothing here is counted.",
  });
  closeDialogs();
  beginExercise({ kind: "again", lesson }, cutAt(record, round, 0), { dealt: true });
}

/** @param {RecordJson} record @param {RoundEnd} end @param {number} round */
function roundLine(record, { kind, winner, points }, round) {
  /** @param {string} label @param {(record: RecordJson, round: number) => unknown} open */
  const link = (label, open) => {
    const onclick = () => open(record, round);
    return h("button.link", { onclick, "aria-label": `${label}: round ${round + 1}` }, label);
  };
  const score = winner !== null && ` ${winner === YOU ? "+" : "−"}${points}`;
  const ending = [` ${ENDINGS[kind]}`, h("b", { "data-winner": winner }, score)];
  return h(
    "li",
    {},
    h("span", {}, h("span.aside", {}, round + 1), ending),
    link("Replay", openReplay),
    link("Review", openReview),
    link("Play again", playAgain),
  );
}

/**
 * What else can be done with the deal of a finished match against a rival.
 * @param {SavedMatch} match @param {"button.button" | "button.link"} kind
 */
export function dealButtons(match, kind) {
  const { deal, record, swapped, challenge } = match;
  if (deal === null || !isOver(match) || !isCounted(match)) return null;
  const rival = rivalOf(record);
  function swapSides() {
    closeDialogs();
    beginMatch({ rival, rules: record.rules, deal: Number(deal), swapped: !swapped });
  }
  const send = () => challengeFriend(match);
  return [
    h(kind, { onclick: send }, challenge ? "Send your result back" : "Challenge a friend"),
    setup().rivals.includes(rival) &&
      h(kind, { onclick: swapSides }, "Play the match with its cards"),
  ];
}

/** @param {SavedMatch} match */
async function deleteMatch(match) {
  const hasResult = saved().results.some(({ id }) => id === match.id);
  const sentence = `Its moves will be gone for good.${hasResult ? " Its result still counts." : ""}`;
  if (!(await confirm("Delete this match?", h("p", {}, sentence), { yes: "Delete" }))) return;
  update((data) => remove(data, match));
  set();
  body.focus();
  await followStore();
}

/** @param {SavedMatch} match */
function contents(match) {
  const { record, standing, deal, challenge } = match;
  /** @param {string} label @param {() => unknown} onclick */
  const button = (label, onclick) => h("button.button", { onclick }, label);
  function resume() {
    closeDialogs();
    resumeMatch(match);
  }
  const buttons = [
    isOver(match)
      ? button("Review the match", () => openMatchReview(record))
      : button("Take it up", resume),
    dealButtons(match, "button.button"),
    deal !== null && button("Share the deal", () => shareDeal(match)),
    button("Save record", () => exportRecord(match)),
    button("Delete", () => deleteMatch(match)),
  ];
  const rounds = standing?.rounds.map((end, round) => roundLine(record, end, round));
  return [
    h("ol.rounds", {}, rounds),
    challenge && challengeSheet(challenge, match),
    h("div.buttons", {}, buttons),
  ];
}

/** @param {Seat | null} winner @param {string} rival */
const ownOutcome = (winner, rival) => [
  h("b", { "data-winner": winner }, winner === null ? "Drawn" : ["Won", "Lost"][winner]),
  ` against ${nameOf(rival)}`,
];

/** @param {SavedMatch} match */
function heading(match) {
  const [{ standing, record }, players] = [match, otherPlayers(match)];
  if (!standing?.over) {
    const status = h("b", {}, samePosition(match, saved().match) ? "Playing" : "Unfinished");
    return [
      status,
      players ? `: ${players.join(" against ")}` : ` against ${nameOf(rivalOf(record))}`,
    ];
  }
  const { winner } = standing;
  if (!players) return ownOutcome(winner, rivalOf(record));
  if (winner === null) return `${players.join(" and ")} drew`;
  return [h("b", {}, players[winner]), ` beat ${players[1 - winner]}`];
}

/**
 * @param {{id: string, time: number, title: Child, scores?: number[], notes: unknown[],
 *   inside: () => Child}} entry
 */
function folded({ id, time, title, scores, notes, inside }) {
  const more = h("div", {}, unfolded.has(id) && inside());
  const summary = h(
    "summary",
    {},
    h("span", {}, title),
    h("span.score", {}, scores && scoreText(scores)),
    h("small.aside", {}, [time && dateText(time), ...notes].filter(Boolean).join(" · ")),
  );
  const details = h("details.match", { open: unfolded.has(id) ? "" : null }, summary, more);
  details.ontoggle = () => {
    unfolded[details.open ? "add" : "delete"](id);
    if (details.open && !more.firstChild) fill(more, inside());
  };
  return details;
}

/** @param {SavedMatch} match */
const matchEntry = (match) => ({
  id: match.id,
  time: match.played,
  title: heading(match),
  scores: match.standing?.scores,
  notes: [
    !isOver(match) && progressText(match),
    match.record.rules && rulesText(match.record.rules),
    dayOf(match.deal) && "deal of the day",
    match.swapped && "the rival's cards",
    match.challenge && "a challenge",
    match.practice ? "imported" : isCounted(match) && match.assisted && "with help",
  ],
  inside: () => contents(match),
});

/** @param {Result} result One whose moves are no longer kept. */
const resultEntry = ({ id, ended, rival, rules, house, assisted, scores, winner }) => ({
  id,
  time: ended,
  title: ownOutcome(winner, rival),
  scores,
  notes: [rulesText(house ?? rules), assisted && "with help"],
  inside: () => h("p.aside", {}, "Only the result of this match was kept."),
});

function listedMatches() {
  const { match, past } = saved();
  // Copies, since the match on the table changes in place.
  const current = !match || past.some((copy) => samePosition(copy, match)) ? [] : [{ ...match }];
  return [...past, ...current];
}

const listing = () =>
  `${listedMatches().map(({ id, played }) => [id, played])}${saved().match?.id}`;
let listed = "";

function render() {
  listed = listing();
  const matches = listedMatches();
  const ids = new Set(matches.filter(isOver).map(({ id }) => id));
  const bare = saved().results.filter(({ id }) => !ids.has(id));
  const entries = [...matches.map(matchEntry), ...bare.slice(-MATCHES_KEPT).map(resultEntry)];
  const note = entries.length
    ? `Every move is kept of your unfinished matches, and of the latest ${MATCHES_KEPT} finished.`
    : "No match yet. Each one that you play is kept here.";
  fill(body, entries.sort((a, b) => b.time - a.time).map(folded), h("p.aside", {}, note));
}

// Another tab may play on while this list is open.
onChange(() => dialog.open && listed !== listing() && render());

export function openPast() {
  unfolded.clear();
  render();
  dialog.showModal();
}

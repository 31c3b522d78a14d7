// Past matches, finished or put aside, and what can be done with each of their rounds.

import { challengeFriend, challengeSheet, shareDeal } from "../links/share.js";
import { openMatchReview } from "../review/match-review.js";
import { openReplay } from "../review/replay.js";
import { openReview } from "../review/round-review.js";
import { cutAt } from "../review/variations.js";
import { onChange, set, setup } from "../state.js";
import { joined } from "../storage/archive.js";
import { challengesOf, everyMatch, isCounted, isOver, remove } from "../storage/copies.js";
import { samePosition } from "../storage/merging.js";
import { beginExercise, beginMatch, followStore, resumeMatch } from "../storage/session.js";
import { allResults, archive, saved, unlessBlocked, update } from "../storage/store.js";
import { closeDialogs, confirm, makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { rulesText } from "../ui/rule-words.js";
import { dateText, ENDINGS, nameOf, rivalOf, YOU } from "../ui/words.js";
import { dayOf } from "./deals.js";
import { exportRecord } from "./transfer.js";
import { otherPlayers, progressText, scoreText } from "./words.js";

/** @import { RecordJson, RoundEnd, Seat } from "../engine/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Lists } from "../storage/archive.js" */
/** @import { Result, SavedMatch } from "../storage/saved.js" */

const { dialog, body } = makeDialog("past", "Past matches");
/** The ids of the matches that are unfolded. */
const unfolded = new Set();
const UNREADABLE = "That did not work: this browser's database of older matches cannot be opened.";
const ENTRIES_A_PAGE = 200;
let entriesShown = ENTRIES_A_PAGE;
/** @type {Lists | null} The archive is read only if the player asks for older matches. */
let archived = null;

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
  const hasResult = allResults().some(({ id }) => id === match.id);
  const sentence = `Its moves will be gone for good.${hasResult ? " Its result still counts." : ""}`;
  const about = () =>
    everyMatch(saved()).flatMap((each) => (each.id === match.id ? each.record : []));
  if (!(await confirm("Delete this match?", h("p", {}, sentence), { yes: "Delete", about })))
    return;
  const isGone = (await unlessBlocked(archive.remove(match))) !== null || archive.isEmpty;
  if (isGone) update((data) => remove(data, match));
  else notify("archive", UNREADABLE);
  if (archived) await readArchive();
  set();
  render();
  body.focus();
  await followStore();
}

/** @param {SavedMatch} match */
function contents(match) {
  const { record, standing, deal } = match;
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
    challengeSheet(challengesOf(match), match),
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

/** @param {Result} result One whose moves were deleted, or dropped by an earlier version. */
const resultEntry = ({ id, ended, rival, rules, house, assisted, scores, winner }) => ({
  id,
  time: ended,
  title: ownOutcome(winner, rival),
  scores,
  notes: [rulesText(house ?? rules), assisted && "with help"],
  inside: () => h("p.aside", {}, "Only the result of this match was kept."),
});

const listing = () =>
  `${everyMatch(saved()).map(({ id, played }) => [id, played])}${saved().match?.id}${archive.isEmpty}`;
let listed = "";

async function readArchive() {
  archived = await unlessBlocked(archive.read());
  if (!archived) notify("archive", UNREADABLE);
}

/** @param {number} count How many entries there are so far. */
async function showOlder(count) {
  if (!archived && !archive.isEmpty) await readArchive();
  entriesShown = count + ENTRIES_A_PAGE;
  render();
  body.querySelectorAll("summary")[count]?.focus();
}

function render() {
  listed = listing();
  const { match, past, results } = joined(saved(), archived ?? { past: [], results: [] });
  const matches =
    !match || past.some((copy) => samePosition(copy, match)) ? past : [...past, match];
  // Until the archive is read, a result that has no match here may well have one there.
  const isWhole = archive.isEmpty || archived !== null;
  const ids = new Set(matches.filter(isOver).map(({ id }) => id));
  const bare = isWhole ? results.filter(({ id }) => !ids.has(id)) : [];
  const entries = [
    ...matches.map((each) => ({ time: each.played, entry: () => matchEntry(each) })),
    ...bare.map((each) => ({ time: each.ended, entry: () => resultEntry(each) })),
  ].sort((a, b) => b.time - a.time);
  const shown = entries.slice(0, entriesShown).map(({ entry }) => folded(entry()));
  const note = entries.length
    ? "Every move of every match is kept, until you delete it."
    : "No match yet. Each one that you play is kept here.";
  const older = h(
    "button.button",
    { onclick: () => showOlder(shown.length) },
    "Show older matches",
  );
  const hasMore = !isWhole || shown.length < entries.length;
  fill(body, shown, hasMore ? h("div.buttons", {}, older) : h("p.aside", {}, note));
}

// Another tab may play on while this list is open.
onChange(() => dialog.open && listed !== listing() && render());
dialog.addEventListener("close", () => {
  archived = null;
});

export function openPast() {
  unfolded.clear();
  entriesShown = ENTRIES_A_PAGE;
  render();
  dialog.showModal();
}

// "Is it fair?": what the rival can see, and each round's deck with the means to check it.

import { currentScreen, nameAt, shown, state } from "../state.js";
import { beginExercise } from "../storage/session.js";
import { fingerprint, hasFingerprint, SHORT_LENGTH } from "../table/fingerprint.js";
import { chip } from "../ui/cards.js";
import { closeDialogs, makeDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { addedTo } from "../ui/places.js";
import { RIVAL, YOU } from "../ui/words.js";

const HAND_SIZE = 10;

const FACTS = {
  "It sees":
    "Its own cards, every discard, what you took from the pile, the score, and the hands that were laid down earlier in the match.",
  "It cannot see":
    "Your hand, the cards that you draw, or the stock. They are not in what it is given, and the coach is not given your rival's either.",
  "The deal":
    "Both hands and the stock of every round are fixed before the first move. Your play, the score and the level change no card: a stronger level only plays better.",
};

const { dialog, body } = makeDialog("fair", "Is it fair?");

/** @param {number} round */
function wholeDeck(round) {
  const { first, deck, moves } = shown().match.record.rounds[round];
  const cards = deck.split(" ");
  const [firstHand, secondHand] = [cards.splice(0, HAND_SIZE), cards.splice(0, HAND_SIZE)];
  const [upcard, ...stock] = cards;
  const drawn = moves.filter((move) => move === "draw").length;
  /** @type {[string, string[]][]} */
  const parts = [
    [nameAt(first), firstHand],
    [nameAt(1 - first), secondHand],
    ["Upcard", [upcard]],
    ["Stock, drawn", stock.slice(0, drawn)],
    ["Stock, left", stock.slice(drawn)],
  ];
  const rows = parts
    .filter(([, part]) => part.length)
    .map(([label, part]) => [h("dt", {}, label), h("dd", {}, part.map(chip))]);
  return h("dl.history", { id: "fair-deck" }, rows);
}

/**
 * Both fields can be changed, to try a fingerprint noted earlier or to see a changed deck fail.
 * @param {string} deck
 * @param {string} digits
 */
function checker(deck, digits) {
  const cards = h("textarea", { rows: 5, spellcheck: false, oninput: check }, deck);
  const value = digits.slice(0, SHORT_LENGTH);
  const noted = h("input", { type: "text", value, spellcheck: false, oninput: check });
  const verdict = h("p", { id: "fair-verdict", role: "status" });
  async function check() {
    const isSame = await hasFingerprint(cards.value, noted.value);
    verdict.className = isSame ? "agreement" : "objection";
    fill(verdict, `These cards ${isSame ? "have" : "do not have"} that fingerprint.`);
  }
  check();
  return h(
    "details",
    {},
    h("summary", {}, "Check the deck against its fingerprint"),
    h(
      "div.prose",
      {},
      h("label", {}, "The deck, from the top", cards),
      h("label", {}, `The fingerprint that you noted, ${SHORT_LENGTH} digits or more`, noted),
      verdict,
      h(
        "p.aside",
        {},
        "You need not trust this page: give the same text to any SHA-256 tool, such as ",
        h("code", {}, "printf %s '…' | sha256sum"),
        ".",
      ),
    ),
  );
}

/**
 * A button for a finished round, if it was against the computer.
 * @param {number} round
 */
export const itsCardsButton = (round) =>
  !shown().reply.friend &&
  h("button.link", { "data-command": "playItsCards", "data-round": round }, "Play its cards");

/** @param {number} round */
async function aboutRound(round) {
  const { match, reply } = shown();
  const { deck } = match.record.rounds[round];
  const isOver = round < reply.standing.rounds.length;
  const laidOut = isOver && [wholeDeck(round), h("p", {}, itsCardsButton(round))];
  const digits = await fingerprint(deck);
  if (!digits) return [h("p", {}, "A browser makes fingerprints only over HTTPS."), laidOut];
  const promise =
    "It gives away no card, and would change if any card moved. Note its start: once the round is over, the whole deck is shown here to check against it.";
  return [
    h("p", {}, "The deck's fingerprint: ", h("code", { id: "fair-fingerprint" }, digits)),
    isOver ? [laidOut, checker(deck, digits)] : h("p.aside", {}, promise),
  ];
}

function decks() {
  const { rounds } = shown().match.record;
  const about = h("div.prose");
  const options = rounds.map((_, round) => h("option", {}, `Round ${round + 1}`));
  const choice = h("select", { "aria-label": "Round", onchange: show }, options);
  async function show() {
    fill(about, await aboutRound(choice.selectedIndex));
  }
  choice.selectedIndex = rounds.length - 1;
  show();
  return [h("h3", {}, "The deck"), rounds.length > 1 && choice, about];
}

export function openFair() {
  const facts = Object.entries(FACTS).map(([term, fact]) =>
    h("p", {}, h("b", {}, `${term}: `), fact),
  );
  const isAtTable = state.reply && currentScreen() !== "lobby";
  fill(
    body,
    h("div.prose", {}, h("h3", {}, "Your rival"), facts, isAtTable && decks(), addedTo("fair")),
  );
  dialog.showModal();
}

/**
 * The same deck with the other player first, so that each gets the other's cards and score.
 * @param {number} round
 */
export function playItsCards(round) {
  const { match, reply } = shown();
  const { first, deck } = match.record.rounds[round];
  const earlier = reply.standing.rounds.slice(0, round);
  const scores = [RIVAL, YOU].map((seat) =>
    earlier
      .filter(({ winner }) => winner === seat)
      .reduce((sum, { points }) => sum + points, match.record.start_scores?.[seat] ?? 0),
  );
  const rounds = [{ first: 1 - first, deck, moves: [] }];
  const text = `You hold the cards that ${nameAt(RIVAL)} was dealt, and it has yours. Nothing here is counted.`;
  const lesson = () => ({ title: "The other side of the deal", text });
  closeDialogs();
  const record = { ...match.record, start_scores: scores, rounds };
  return beginExercise({ kind: "swapped", lesson }, record, { dealt: true });
}

// Turns a tap or a key into a move, or tells the player why that move cannot be made.

import {
  canPlay,
  currentScreen,
  discardOption,
  ownSeat,
  rivalName,
  set,
  shown,
  shownTable,
  state,
} from "../state.js";
import { samePosition } from "../storage/merging.js";
import { play } from "../storage/session.js";
import { saved } from "../storage/store.js";
import { chip, pretty } from "../ui/cards.js";
import { confirm } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { playSound } from "../ui/sound.js";
import { spread } from "../ui/spread.js";
import { moveLabel } from "../ui/words.js";
import { sureWin } from "./prompt.js";

/**
 * @import { Card, Hand, Move } from "../engine/types.js"
 * @import { Child } from "../ui/dom.js"
 */

/** @param {string} objection */
function object(objection) {
  set({ objection });
  playSound("refuse");
  announce(objection);
}

/** @param {Move} move */
function whyIllegal(move) {
  const { phase, pile, just_taken: taken } = shownTable();
  if (phase === "discard") {
    if (taken && move === `discard ${taken}`) {
      return `You just took the ${pretty(taken)}, so it cannot go back this turn.`;
    }
    if (move === "big-gin")
      return "Big gin needs all eleven cards in melds, and rules that allow it.";
    return "You have drawn. Choose a card in your hand to throw.";
  }
  if (!["draw", "take", "pass"].includes(move)) return "You need to pick up a card first.";
  if (phase === "must-draw") return "You both passed on that card, so draw from the stock.";
  if (move === "pass") return "You can pass only at the opening offer.";
  return `No drawing yet: take the ${pretty(pile[pile.length - 1])}, or pass.`;
}

/**
 * Whether `move` can be made now. If not, the player is told why.
 * @param {Move} move
 */
function allows(move) {
  if (currentScreen() !== "table") return false;
  const wanted = state.exercise?.lesson().move;
  const isOwnTurn = shownTable().to_move === ownSeat();
  if (state.busy) object(isOwnTurn ? "One moment, please." : `Wait for ${rivalName()} to move.`);
  else if (!canPlay(move)) object(whyIllegal(move));
  else if (wanted && move !== wanted) object(`For this lesson: ${moveLabel(wanted)}.`);
  else return true;
  return false;
}

/**
 * @param {Move} move
 * @param {number} [place] Where in the hand a drawn card was dropped.
 */
export async function attempt(move, place) {
  if (allows(move)) await (state.exercise?.judge ?? play)(move, place);
}

/**
 * Ending a round, or throwing one away, takes a second, separate decision.
 * @param {Move} move
 * @param {string} title
 * @param {Child} body
 * @param {{yes: string, no: string}} answers
 */
async function attemptIfSure(move, title, body, answers) {
  const asked = state.match;
  const isSure = await confirm(title, body, answers);
  if (isSure && samePosition(asked, state.match)) await attempt(move);
}

/** @param {Card | null} card */
export async function discard(card) {
  const move = `discard ${card}`;
  if (!allows(move) || !card) return;
  const answers = { yes: "Discard anyway", no: "Go back" };
  /** @type {(title: string, ...sentence: Child[]) => Promise<void>} */
  const asking = (title, ...sentence) => attemptIfSure(move, title, h("p", {}, sentence), answers);
  const { discard_voids: voids, discards } = shownTable();
  const win = sureWin(shownTable());
  if (win) {
    const outcome = voids ? " ends it with no score." : " plays on instead.";
    await asking(`Give up ${win}?`, "You can win this round now. Discarding ", chip(card), outcome);
  } else if (voids && discards[0].ending) {
    await asking(
      "Void the round?",
      "You can knock. Discarding ",
      chip(card),
      " ends the round with no score.",
    );
  } else await attempt(move);
}

/** @param {Card} card */
export function tapCard(card) {
  const { phase, to_move: mover } = shownTable();
  const isDiscarding = phase === "discard" && mover === ownSeat();
  const isChosen = card === state.selected;
  set({ selected: isChosen && !isDiscarding ? null : card, objection: null });
  if (isDiscarding && (isChosen || saved().settings.oneTap)) discard(card);
}

export const tapPile = () =>
  state.table?.phase === "discard" ? discard(state.selected) : attempt("take");

/**
 * How the knock button would end the round: with `card` if that allows a knock, or else with the
 * best card. Of gin and big gin, it is always the one that pays more.
 * @param {Card | null} card
 * @returns {{name: string, move: Move, hand: Hand, thrown: Card | null} | null}
 */
export function chosenEnding(card = state.selected) {
  const table = shownTable();
  const option = [discardOption(card), table.discards[0]].find((each) => each?.ending);
  if (!option?.ending) return null;
  if (option.ending === "gin" && sureWin(table) === "big gin") {
    return { name: "big gin", move: "big-gin", hand: table.hand, thrown: null };
  }
  return {
    name: option.ending,
    move: `knock ${option.card}`,
    hand: option.hand,
    thrown: option.card,
  };
}

/** @param {NonNullable<ReturnType<typeof chosenEnding>>} ending */
function whatHappens({ name, hand, thrown }) {
  if (!thrown) return "You lay down all eleven cards.";
  const beaten = shown().reply.standing.rule_values.tie_undercuts ? "no more than" : "less than";
  const risk = `If ${rivalName()} has ${beaten} that after layoffs, you are undercut.`;
  const rest = name === "gin" ? "no deadwood." : `${hand.deadwood} deadwood. ${risk}`;
  return ["You throw ", chip(thrown), ` and lay down ${rest}`];
}

/** @param {Card | null} card The card to throw, if it allows a knock. */
export async function knock(card) {
  const table = shownTable();
  const { discards, knock_limit: limit } = table;
  const ending = chosenEnding(card);
  if (!state.busy && discards.length && !ending) {
    const needed = limit ? `Knocking needs ${limit} deadwood or less` : "Gin needs no deadwood";
    return object(`${needed}; your best is ${discards[0].hand.deadwood}.`);
  }
  if (!allows(ending?.move ?? "knock") || !ending) return;
  const forgone = ending.name === "knock" && sureWin(table);
  if (!saved().settings.askToKnock && !forgone) return attempt(ending.move);
  const warning = forgone && h("b.objection", {}, ` This gives up ${forgone}.`);
  const body = [
    spread(ending.hand, { owner: "Your hand" }),
    h("p", {}, whatHappens(ending), warning),
  ];
  const label = ending.name === "knock" ? "Knock" : `Go ${ending.name}`;
  await attemptIfSure(ending.move, `${label}?`, body, { yes: label, no: "Not yet" });
}

/** With all eleven cards melded, claim whichever of gin and big gin pays more. */
export async function bigGin() {
  if (allows("big-gin")) await knock(null);
}

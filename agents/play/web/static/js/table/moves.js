// From what the player does to a move, or to the reason why not. Every tap gets one or the other.

import { canPlay, discardOption, rivalName, set, state } from "../state.js";
import { samePosition } from "../storage/merging.js";
import { play } from "../storage/session.js";
import { chip, pretty } from "../ui/cards.js";
import { confirm } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { spread } from "../ui/spread.js";
import { moveLabel, YOU } from "../ui/words.js";

function object(objection) {
  set({ objection });
  announce(objection);
}

function whyIllegal(move) {
  const { phase, pile, just_taken: taken } = state.table;
  if (phase === "discard") {
    if (move === `discard ${taken}`) {
      return `You just took the ${pretty(taken)}, so it cannot go back this turn.`;
    }
    if (move === "big-gin")
      return "Big gin needs all eleven cards in melds, and rules that allow it.";
    return "You have drawn. Choose a card in your hand to throw.";
  }
  if (!["draw", "take", "pass"].includes(move)) return "You need to pick up a card first.";
  if (phase === "must-draw") return "You both passed on that card, so draw from the stock.";
  if (move === "pass") return "You can pass only at the opening offer.";
  return `No drawing yet: take the ${pretty(pile.at(-1))}, or pass.`;
}

/** Whether `move` can be made now. If not, the player is told why. */
function allows(move) {
  if (!state.table) return false;
  const wanted = state.exercise?.lesson().move;
  if (state.busy)
    object(
      state.table.to_move === YOU ? "One moment, please." : `Wait for ${rivalName()} to move.`,
    );
  else if (!canPlay(move)) object(whyIllegal(move));
  else if (wanted && move !== wanted) object(`For this lesson: ${moveLabel(wanted)}.`);
  else return true;
  return false;
}

/** `place` is where in the hand a drawn card was dropped. */
export async function attempt(move, place) {
  if (allows(move)) await (state.exercise?.judge ?? play)(move, place);
}

/** Ending a round, or throwing one away, always takes a second, separate decision. */
async function attemptIfSure(move, title, body, answers) {
  const asked = state.match;
  if ((await confirm(title, body, answers)) && samePosition(asked, state.match))
    await attempt(move);
}

/** The ending that wins the round outright, if the player has one. */
function sureWin() {
  if (canPlay("big-gin")) return "big gin";
  return state.table.discards[0].ending === "gin" ? "gin" : null;
}

export async function discard(card) {
  const move = `discard ${card}`;
  if (!allows(move)) return;
  const answers = { yes: "Discard anyway", no: "Go back" };
  const asking = (title, ...sentence) => attemptIfSure(move, title, h("p", {}, sentence), answers);
  const { discard_voids: voids, discards } = state.table;
  if (sureWin()) {
    const outcome = voids ? " ends it with no score." : " plays on instead.";
    await asking(
      `Give up ${sureWin()}?`,
      "You can win this round now. Discarding ",
      chip(card),
      outcome,
    );
  } else if (voids && discards[0].ending) {
    await asking(
      "Void the round?",
      "You can knock. Discarding ",
      chip(card),
      " ends the round with no score.",
    );
  } else await attempt(move);
}

export function tapCard(card) {
  if (card !== state.selected) set({ selected: card, objection: null });
  else if (state.table.phase === "discard") discard(card);
  else set({ selected: null });
}

export const tapPile = () =>
  state.table?.phase === "discard" ? discard(state.selected) : attempt("take");

/** The chosen card if it can end the round, and otherwise the best one that can. */
export function knockOption() {
  return [discardOption(state.selected), state.table.discards[0]].find((each) => each?.ending);
}

function confirmEnding(move, label, hand, sentence, forgone) {
  const body = [
    spread(hand, { owner: "Your hand" }),
    h("p", {}, sentence, forgone && h("b.objection", {}, ` This gives up ${forgone}.`)),
  ];
  return attemptIfSure(move, `${label}?`, body, { yes: label, no: "Not yet" });
}

export async function knock() {
  if (!state.table) return;
  const { discards, knock_limit: limit } = state.table;
  if (!state.busy && discards.length && !knockOption()) {
    const needed = limit ? `Knocking needs ${limit} deadwood or less` : "Gin needs no deadwood";
    return object(`${needed}; your best is ${discards[0].hand.deadwood}.`);
  }
  const { card, hand, ending } = knockOption() ?? {};
  if (!allows(`knock ${card}`)) return;
  const beaten = state.reply.standing.rule_values.tie_undercuts ? "no more than" : "less than";
  const risk = `. If ${rivalName()} has ${beaten} that after layoffs, you are undercut.`;
  const rest = ending === "gin" ? "no deadwood." : `${hand.deadwood} deadwood${risk}`;
  const sentence = ["You throw ", chip(card), ` and lay down ${rest}`];
  const label = ending === "gin" ? "Go gin" : "Knock";
  await confirmEnding(`knock ${card}`, label, hand, sentence, sureWin() !== ending && sureWin());
}

export async function bigGin() {
  if (!allows("big-gin")) return;
  await confirmEnding("big-gin", "Go big gin", state.table.hand, "You lay down all eleven cards.");
}

// From what the player does to a move, or to the reason why not.

import { chip, pretty } from "./cards.js";
import { confirm } from "./dialogs.js";
import { h } from "./dom.js";
import { announce } from "./notices.js";
import { promptFor } from "./prompt.js";
import { play, samePosition } from "./session.js";
import { spread } from "./spread.js";
import { canPlay, discardOption, rivalName, set, state } from "./state.js";

const isMyTurn = () => !state.busy && Boolean(state.table);

function object(objection) {
  set({ objection });
  announce(objection);
}

export async function attempt(move) {
  if (canPlay(move)) await play(move);
  else if (isMyTurn()) announce(promptFor(state.table).join(" "));
}

export async function discard(card) {
  if (!isMyTurn()) return;
  if (state.table.phase !== "discard") object("You need to pick up a card first.");
  else if (!card) object("Choose a card in your hand first.");
  else if (card !== state.table.just_taken) await attempt(`discard ${card}`);
  else object(`You just took the ${pretty(card)}, so it cannot go back this turn.`);
}

export function tapCard(card) {
  if (card !== state.selected) set({ selected: card, objection: null });
  else if (state.table.phase === "discard") discard(card);
  else set({ selected: null });
}

export function tapPile() {
  if (state.table?.phase !== "discard") attempt("take");
  else if (state.selected) discard(state.selected);
}

/** The chosen card if it can end the round, and otherwise the best one that can. */
export function knockOption() {
  return [discardOption(state.selected), state.table.discards[0]].find((each) => each?.ending);
}

/** Ending a round always takes a second, separate decision. */
async function confirmEnding(move, label, hand, sentence) {
  const asked = state.match;
  const body = [spread(hand, { owner: "Your hand" }), h("p", {}, sentence)];
  const agreed = await confirm(`${label}?`, body, { yes: label, no: "Not yet" });
  if (agreed && samePosition(asked, state.match)) await attempt(move);
}

export async function knock() {
  if (!isMyTurn() || state.table.phase !== "discard") return;
  const { discards, knock_limit: limit } = state.table;
  if (!knockOption()) {
    const needed = limit ? `Knocking needs ${limit} deadwood or less` : "Gin needs no deadwood";
    return object(`${needed}; your best is ${discards[0].hand.deadwood}.`);
  }
  const { card, hand, ending } = knockOption();
  const risk = `. If ${rivalName()} has no more than that after layoffs, you are undercut.`;
  const rest = ending === "gin" ? "no deadwood." : `${hand.deadwood} deadwood${risk}`;
  const sentence = ["You throw ", chip(card), ` and lay down ${rest}`];
  await confirmEnding(`knock ${card}`, ending === "gin" ? "Go gin" : "Knock", hand, sentence);
}

export async function bigGin() {
  if (!canPlay("big-gin")) return;
  await confirmEnding("big-gin", "Go big gin", state.table.hand, "You lay down all eleven cards.");
}

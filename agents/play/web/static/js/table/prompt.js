// Whose turn it is and what can be done, in words.

import { rivalName, shown } from "../state.js";
import { pretty } from "../ui/cards.js";
import { counted } from "../ui/words.js";

/** @import { Table } from "../engine/types.js" */

export const FEW_DRAWS = 4;

/**
 * The ending that wins the round outright, if there is one. Eleven melded cards always hold a gin
 * as well, and house rules can make that pay more than big gin.
 * @param {Table} table
 */
export function sureWin({ legal, discards }) {
  const rules = shown().reply.standing.rule_values;
  if (legal.includes("big-gin") && rules.big_gin_bonus >= rules.gin_bonus) return "big gin";
  return discards[0]?.ending === "gin" ? "gin" : null;
}

/**
 * A headline and a detail.
 * @param {Table} table
 */
export function promptFor(table) {
  if (table.to_move !== table.seat) return [`${rivalName()}'s turn.`, ""];
  if (table.phase === "discard") return discardPrompt(table);
  const top = pretty(table.pile[table.pile.length - 1]);
  switch (table.phase) {
    case "first-offer":
      return ["Your opening offer.", `Take the ${top}, or pass it to ${rivalName()}.`];
    case "second-offer":
      return ["Your opening offer.", `${rivalName()} passed. Take the ${top}, or pass too.`];
    case "must-draw":
      return ["Your turn.", "You both passed, so draw from the stock."];
    default:
      return ["Your turn.", stockWarning(table) ?? `Draw from the stock, or take the ${top}.`];
  }
}

/** @param {Table} table */
function stockWarning({ draws_left: left }) {
  if (left === 1) return "One draw is left. Whoever makes it must end the round, or it is void.";
  return left <= FEW_DRAWS ? `The stock is running out: ${counted(left, "draw")} left.` : null;
}

/** @param {Table} table */
function discardPrompt(table) {
  const { discards, just_taken: taken, discard_voids: voids } = table;
  const { ending, card } = discards[0];
  if (sureWin(table) === "big gin") return ["You have big gin!", "Press Big gin to win the round."];
  if (ending === "gin")
    return ["You have gin!", `Press Gin to throw the ${pretty(card)} and win the round.`];
  const headline = ending ? "Discard, or knock." : "Your turn: discard.";
  if (voids) return [headline, "This is the last turn: a discard ends the round with no score."];
  if (taken) return [headline, `The ${pretty(taken)} cannot go back this turn.`];
  return [headline, "Choose a card to throw."];
}

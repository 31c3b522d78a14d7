// Whose turn it is and what can be done, in words.

import { pretty } from "./cards.js";
import { rivalName } from "./state.js";
import { YOU, counted } from "./words.js";

export const FEW_DRAWS = 4;

/** A headline and a detail. */
export function promptFor(table) {
  if (table.to_move !== YOU) return [`${rivalName()}'s turn.`, ""];
  if (table.phase === "discard") return discardPrompt(table);
  const top = pretty(table.pile.at(-1));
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

function stockWarning({ draws_left: left }) {
  if (left === 1) return "One draw is left. Whoever makes it must end the round, or it is void.";
  return left <= FEW_DRAWS ? `The stock is running out: ${counted(left, "draw")} left.` : null;
}

function discardPrompt({ legal, discards, just_taken: taken, draws_left: left }) {
  const { ending } = discards[0];
  let headline = "Your turn: discard.";
  if (legal.includes("big-gin")) headline = "You have big gin!";
  else if (ending === "gin") headline = "You have gin!";
  else if (ending) headline = "Discard, or knock.";
  if (left === 0)
    return [headline, "The stock has run out: a discard ends the round with no score."];
  if (taken) return [headline, `The ${pretty(taken)} cannot go back this turn.`];
  return [headline, "Choose a card to throw."];
}

// How to play, told for the rules in force.

import { currentScreen, setup, state } from "../state.js";
import { withChips } from "../ui/cards.js";
import { $, fill, h } from "../ui/dom.js";
import { knockLimit, rulesText, ruleValues } from "../ui/rule-words.js";
import { spread } from "../ui/spread.js";
import { counted } from "../ui/words.js";
import { nextMatch } from "./next-match.js";

/** @import { Rules } from "../engine/types.js" */

const EXAMPLE = {
  melds: [
    ["7c", "7d", "7s"],
    ["9h", "Th", "Jh", "Qh"],
  ],
  unmelded: ["Ac", "2d", "4s"],
  deadwood: 7,
};

/**
 * Terms and their meanings. One that these rules do not have is falsy.
 * @param {Rules} rules
 */
function endings(rules) {
  const limit = knockLimit(rules);
  const isShort = rules.max_turns < setup().presets.standard.max_turns;
  const tie = rules.tie_undercuts ? "no more deadwood than" : "less deadwood than";
  return {
    Knock:
      limit &&
      `If your discard leaves ${limit}, you may knock. Both hands are shown, and you score the difference in deadwood.`,
    "Laying off":
      limit &&
      "Before the count, the other player adds any deadwood that fits the knocker's melds: above, 7♥ could join the set, or 8♥ and K♥ the run. Those cards no longer count. The knocker lays off nothing.",
    Undercut:
      limit &&
      `If the other player then has ${tie} the knocker, they score the difference and ${rules.undercut_bonus}.${rules.tie_undercuts ? "" : " A tie scores nothing."}`,
    Gin: `No deadwood at all: ${rules.gin_bonus} and all of the other player's deadwood, with no laying off.${limit ? "" : " These rules have no knocking."}`,
    "Big gin":
      rules.big_gin &&
      `All eleven cards melded after your draw: ${rules.big_gin_bonus} and their deadwood.`,
    Void: `A discard with ${counted(rules.stock_reserve, "card")} left in the stock${isShort ? `, or discard number ${rules.max_turns}` : ""}: nobody scores.`,
    Spades: rules.spades_double && "If the first upcard is a spade, the round's points double.",
  };
}

/** @param {Rules} rules */
function winning(rules) {
  const {
    target_score: target,
    box_bonus: box,
    game_bonus: game,
    shutout_doubles: shutout,
  } = rules;
  const isShort = rules.max_rounds < setup().presets.standard.max_rounds;
  return [
    rules.next_dealer === "alternate"
      ? "The deal alternates."
      : `A round's ${rules.next_dealer} deals the next.`,
    `The first to ${counted(target, "point")} wins the match.`,
    isShort && `It stops with no winner after ${counted(rules.max_rounds, "round")}.`,
    shutout && "If the loser never scored, the winner's points double in the final tally.",
    box && `The final tally adds ${box} for each round in which a player scored.`,
    game && `The winner gets ${game} more.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function openHelp() {
  const record = currentScreen() === "lobby" ? null : state.reply?.record;
  const { rules } = record ?? nextMatch();
  const values = ruleValues(rules);
  const terms = Object.entries(endings(values)).filter(([, meaning]) => meaning);
  fill($("help-melds"), spread(EXAMPLE, { owner: "An example hand" }));
  fill($("help-rules"), `Rules of ${record ? "this" : "your next"} match: ${rulesText(rules)}.`);
  fill(
    $("help-endings"),
    terms.map(([term, meaning]) => [h("dt", {}, term), h("dd", {}, withChips(String(meaning)))]),
  );
  fill($("help-winning"), winning(values));
  $("help-knocking").hidden = !knockLimit(values);
  $("help", HTMLDialogElement).showModal();
}

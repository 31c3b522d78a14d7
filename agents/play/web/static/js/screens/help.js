// The Rules dialog and How to play, both told for the rules in force.

import { currentScreen, nameAt, shown, state } from "../state.js";
import { dealer } from "../table/scores.js";
import { withChips } from "../ui/cards.js";
import { makeDialog } from "../ui/dialogs.js";
import { $, fill, h } from "../ui/dom.js";
import { faceOf, lineOf } from "../ui/rivals.js";
import { knockLimit, ruleSentences, ruleValues, TOPICS } from "../ui/rule-words.js";
import { spread } from "../ui/spread.js";
import { RIVAL, rivalOf } from "../ui/words.js";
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

/** @param {unknown} bonus */
const plus = (bonus) => (bonus ? `${bonus} plus ` : "");

/**
 * The ways in which a round ends, by name. The text is falsy for one that these rules lack.
 * @param {Rules} rules
 */
function endings(rules) {
  const limit = knockLimit(rules);
  const tie = rules.tie_undercuts ? "no more deadwood than" : "less deadwood than";
  return {
    Knock:
      limit &&
      `${ruleSentences(rules, ["knock_limit", "upcard_sets_limit", "ace_limit"])} That is the deadwood left after your discard. Both hands are shown, and you score the difference in deadwood.`,
    "Laying off":
      limit &&
      "Before the count, the other player adds any deadwood that fits the knocker's melds: above, 7♥ could join the set, or 8♥ and K♥ the run. Those cards no longer count. The knocker lays off nothing.",
    Undercut:
      limit &&
      `If the other player then has ${tie} the knocker, they score ${plus(rules.undercut_bonus)}the difference.${rules.tie_undercuts ? "" : " A tie scores nothing."}`,
    Gin: `No deadwood at all: ${plus(rules.gin_bonus)}all of the other player's deadwood, with no laying off.${limit ? "" : " These rules have no knocking."}`,
    "Big gin":
      rules.big_gin &&
      `All eleven cards melded after your draw: ${plus(rules.big_gin_bonus)}their deadwood.${rules.gin_bonus > rules.big_gin_bonus ? " Gin pays more here, so the table claims that instead." : ""}`,
    Void: `${ruleSentences(rules, TOPICS["Void rounds"])} Nobody scores.`,
    Spades: ruleSentences(rules, ["spades_double"]),
  };
}

const rulesDialog = makeDialog("rules", "Rules of this match");

/** The round on show: who dealt it, and what its upcard has decided. */
function thisRound() {
  const { record, standing } = shown().reply;
  const { table } = state;
  const limit = table?.knock_limit ? `knock with ${table.knock_limit} or less` : "play for gin";
  return [
    `${nameAt(dealer())} dealt round ${record.rounds.length}.`,
    table && standing.rule_values.upcard_sets_limit && ` In this round, ${limit}.`,
    table?.doubled && " Its points double.",
  ];
}

export function openRules() {
  const { record, standing, friend } = shown().reply;
  const rival = rivalOf(record);
  const about = h("span", {}, h("b", {}, nameAt(RIVAL)), " ", lineOf(rival));
  const topics = Object.entries(TOPICS).map(([topic, names]) => [
    h("h3", {}, topic),
    h("p", {}, ruleSentences(standing.rule_values, names)),
  ]);
  const more = h("p", {}, h("button.link", { "data-command": "help" }, "How to play"));
  fill(
    rulesDialog.body,
    h(
      "div.prose",
      {},
      !friend && h("p.about-rival", {}, faceOf(rival), about),
      h("p", {}, thisRound()),
      topics,
      more,
    ),
  );
  rulesDialog.dialog.showModal();
}

export function openHelp() {
  const record = currentScreen() === "lobby" ? null : state.reply?.record;
  const { rules } = record ?? nextMatch();
  const values = ruleValues(rules);
  const terms = Object.entries(endings(values)).filter(([, meaning]) => meaning);
  fill($("help-melds"), spread(EXAMPLE, { owner: "An example hand" }));
  fill($("help-rules"), `These are the rules of ${record ? "this" : "your next"} match.`);
  fill(
    $("help-endings"),
    terms.map(([term, meaning]) => [h("dt", {}, term), h("dd", {}, withChips(String(meaning)))]),
  );
  fill($("help-winning"), ruleSentences(values, [...TOPICS.Dealing, ...TOPICS.Winning]));
  $("help-knocking").hidden = !knockLimit(values);
  $("help", HTMLDialogElement).showModal();
}

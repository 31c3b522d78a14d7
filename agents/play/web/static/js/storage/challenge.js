// Sending a deal to a friend, with or without a result to beat, and comparing the two results.

import { matchSkill } from "../skill/report.js";
import { fill, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { RIVAL, rivalOf, YOU } from "../ui/words.js";
import { Refusal } from "../workers/ask.js";
import { dealLink } from "./deals.js";
import { shareLink } from "./share.js";

/** @import { Challenge, SavedMatch } from "./saved.js" */

/** @param {SavedMatch} match @param {Challenge["skill"]} skill @returns {Challenge | null} */
function resultOf({ standing, assisted }, skill = null) {
  if (!standing?.over) return null;
  const { winner, scores, rounds } = standing;
  return { winner, scores, rounds: rounds.length, assisted, skill };
}

/** @param {SavedMatch} match @returns {Promise<Challenge["skill"]>} Null if it cannot be had. */
async function skillIn({ record }) {
  try {
    return await matchSkill(record);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return null;
  }
}

/** @param {SavedMatch} match @param {Challenge | null} challenge */
function linkTo({ deal, record, swapped, friend }, challenge = null) {
  const rival = friend ? "" : rivalOf(record);
  return dealLink({ deal: Number(deal), rival, rules: record.rules, swapped, challenge });
}

/** @param {SavedMatch} match */
export function shareDeal(match) {
  const text = `Whoever opens this link gets the same cards in every round, and the same rules${match.friend ? "" : " and rival"}. It shows none of your moves.`;
  shareLink({ title: "Share this deal", text, url: linkTo(match) });
}

/** @param {SavedMatch} match A finished one. */
export async function challengeFriend(match) {
  const carried = h("span", { role: "status" }, "Your error rate will join it in a moment…");
  const text = [
    "Whoever opens this link plays your cards against the same rival, and then sees their result beside yours. ",
    carried,
  ];
  const replace = shareLink({
    title: "Challenge a friend",
    text,
    url: linkTo(match, resultOf(match)),
  });
  const skill = await skillIn(match);
  replace(linkTo(match, resultOf(match, skill)));
  fill(
    carried,
    skill ? `It carries your error rate, ${rateText(skill)}.` : "It has no error rate.",
  );
}

/** @param {Challenge["skill"]} skill */
const rateText = (skill) => (skill ? `${skill.rate.toFixed(2)} ± ${skill.margin.toFixed(2)}` : "–");

/** @type {Record<string, (result: Challenge) => string | number>} */
const ROWS = {
  Result: ({ winner }) => (winner === null ? "Drew" : ["Won", "Lost"][winner]),
  Score: ({ scores }) => `${scores[YOU]} : ${scores[RIVAL]}`,
  Rounds: ({ rounds }) => rounds,
  "Error rate": ({ skill }) => rateText(skill),
  Help: ({ assisted }) => (assisted ? "Some" : "None"),
};

/** @param {Challenge} own @param {Challenge} theirs */
function verdict(own, theirs) {
  const [lead, theirLead] = [own, theirs].map(({ scores }) => scores[YOU] - scores[RIVAL]);
  const ahead = Math.sign(lead - theirLead);
  const score = ["Your friend did better", "You both did as well", "You did better"][ahead + 1];
  if (!own.skill || !theirs.skill) return `${score} with these cards.`;
  const gap = own.skill.rate - theirs.skill.rate;
  const isClear = Math.abs(gap) > Math.hypot(own.skill.margin, theirs.skill.margin);
  const better = gap < 0 ? "Your choices were sounder" : "Your friend's choices were sounder";
  return `${score} with these cards. ${isClear ? better : "The error rates are too close to call"}.`;
}

/**
 * A friend's result, beside the player's once `match` is finished.
 * @param {Challenge} theirs @param {SavedMatch} [match]
 */
export function challengeSheet(theirs, match) {
  const sheet = h("div.challenge");
  /** @param {Challenge | null} own */
  function render(own, isRating = false) {
    const rows = Object.entries(ROWS).map(([label, cell]) => {
      const yours = own && (isRating && label === "Error rate" ? "…" : cell(own));
      return sheetRow(label, own ? [yours, cell(theirs)] : [cell(theirs)]);
    });
    const head = sheetHead(["This deal", ...(own ? ["You"] : []), "Your friend"]);
    const table = h("table.sheet", {}, head, h("tbody", {}, rows));
    return fill(sheet, table, own && h("p", {}, verdict(own, theirs)));
  }
  if (!match?.standing?.over) return render(null);
  skillIn(match).then((skill) => render(resultOf(match, skill)));
  return render(resultOf(match), true);
}

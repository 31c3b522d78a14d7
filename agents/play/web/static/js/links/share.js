// Handing a link to the player, challenging a friend with one, and comparing the results.

import { matchSkill } from "../skill/report.js";
import { resultOf } from "../storage/summaries.js";
import { makeDialog } from "../ui/dialogs.js";
import { $, fill, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { RIVAL, rivalOf, YOU } from "../ui/words.js";
import { Refusal } from "../workers/ask.js";
import { dealLink } from "./format.js";

/** @import { Challenge, SavedMatch } from "../storage/saved.js" */
/** @import { Child } from "../ui/dom.js" */

const { dialog, body } = makeDialog("share", "Share");

/**
 * @param {{title: string, text: Child, url: string}} link
 * @returns {(url: string) => void} It replaces the link on show.
 */
export function shareLink({ title, text, url }) {
  const attributes = { readonly: "", value: url, "aria-label": "Link" };
  const field = h("input", attributes);
  field.onfocus = () => field.select();
  const status = h("p.aside", { role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(field.value);
      fill(status, "Copied.");
    } catch {
      field.focus();
      fill(status, "This browser will not copy it for you. The link is selected, ready to copy.");
    }
  }
  // The promise rejects if the player closes the system's share sheet, which is no error.
  const send = () => navigator.share({ title: "Gin Rummy", url: field.value }).catch(() => {});
  const buttons = [
    h("button.button.primary", { onclick: copy }, "Copy link"),
    "share" in navigator && h("button.button", { onclick: send }, "Send…"),
  ];
  fill($("share-title"), title);
  fill(body, h("p", {}, text), field, h("div.buttons", {}, buttons), status);
  dialog.showModal();
  return (better) => {
    field.value = better;
    fill(status);
  };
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
  const text = `Whoever opens this link is dealt your hand in every round, with the same rules${match.friend ? "" : " and rival"}. It shows none of your moves.`;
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

/** @param {Challenge} own @param {Challenge} theirs @param {string} friend What to call them. */
function verdict(own, theirs, friend) {
  const [lead, theirLead] = [own, theirs].map(({ scores }) => scores[YOU] - scores[RIVAL]);
  const verdicts = [`${friend} did better`, "You both did as well", "You did better"];
  const score = `${verdicts[Math.sign(lead - theirLead) + 1]} with these cards.`;
  if (!own.skill || !theirs.skill) return score;
  const gap = own.skill.rate - theirs.skill.rate;
  const isClear = Math.abs(gap) > Math.hypot(own.skill.margin, theirs.skill.margin);
  const better = gap < 0 ? "Your choices were sounder" : `${friend}'s choices were sounder`;
  return `${score} ${isClear ? better : "The error rates are too close to call"}.`;
}

/**
 * A table for each friend's result, with the player's beside it once `match` is finished.
 * @param {Challenge[]} results @param {SavedMatch} [match]
 */
export function challengeSheet(results, match) {
  if (!results.length) return null;
  const sheet = h("div.challenge");
  /** @param {Challenge | null} own */
  function render(own, isRating = false) {
    const tables = results.map((theirs, index) => {
      const friend = results.length > 1 ? `Friend ${index + 1}` : "Your friend";
      const rows = Object.entries(ROWS).map(([label, cell]) => {
        const yours = own && (isRating && label === "Error rate" ? "…" : cell(own));
        return sheetRow(label, own ? [yours, cell(theirs)] : [cell(theirs)]);
      });
      const head = sheetHead(["This deal", ...(own ? ["You"] : []), friend]);
      const table = h("table.sheet", {}, head, h("tbody", {}, rows));
      return [table, own && h("p", {}, verdict(own, theirs, friend))];
    });
    return fill(sheet, tables);
  }
  if (!match?.standing?.over) return render(null);
  skillIn(match).then((skill) => render(resultOf(match, skill)));
  return render(resultOf(match), true);
}

// The lobby's button for the deal of the day.

import { dailyMatches, earlierPlay, helpWarning, todaysDeal } from "../records/deals.js";
import { state } from "../state.js";
import { isOver } from "../storage/copies.js";
import { beginMatch, resumeMatch } from "../storage/session.js";
import { archivedOn, saved } from "../storage/store.js";
import { confirm } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { dateText, RIVAL, YOU } from "../ui/words.js";
import { nextMatch } from "./next-match.js";

/** @type {number | null} The deal that the button offers to go on with. Midnight may have passed. */
let offered = null;

/** @param {number} deal */
const unfinishedOn = (deal) => dailyMatches(saved(), deal).find((match) => !isOver(match));

/** The button's second line. A tap does what it last said. */
export function todaysNews() {
  const deal = todaysDeal();
  offered = unfinishedOn(deal) ? deal : null;
  if (offered) return "Go on with today's match";
  const standing = dailyMatches(saved(), deal)[0]?.standing;
  if (!standing) return `${dateText(Date.now())} · the same for all`;
  const { winner, scores } = standing;
  return `You ${winner === null ? "drew" : ["won", "lost"][winner]} it, ${scores[YOU]} to ${scores[RIVAL]}`;
}

export async function playDaily() {
  if (state.busy) return;
  const deal = offered ?? todaysDeal();
  const unfinished = unfinishedOn(deal);
  if (unfinished) return resumeMatch(unfinished);
  const warning = helpWarning(earlierPlay(saved(), await archivedOn(deal), deal));
  const answers = { yes: "Play it again" };
  if (warning && !(await confirm("Play this deal again?", h("p", {}, warning), answers))) return;
  if (!state.busy) return beginMatch({ rival: nextMatch().rival, deal, rules: "standard" });
}

// Opening a link. It is text from a stranger, so nothing changes until the player agrees.

import { openBoardLink } from "../board/board.js";
import { dayOf, earlierPlay, helpWarning } from "../records/deals.js";
import { settingsInForce } from "../screens/next-match.js";
import { setup } from "../state.js";
import { isBegun, isCounted, isOver } from "../storage/copies.js";
import { sameJson } from "../storage/merging.js";
import { beginMatch, resumeMatch } from "../storage/session.js";
import { archivedOn, saved } from "../storage/store.js";
import { closeDialogs, confirm, questionAnswered, savedPosition } from "../ui/dialogs.js";
import { $, h } from "../ui/dom.js";
import { dismiss, notify } from "../ui/notices.js";
import { differences, rulesText, ruleValues } from "../ui/rule-words.js";
import { dateText, nameOf, rivalOf } from "../ui/words.js";
import { LinkError, readInvitation, readLink } from "./format.js";
import { challengeSheet } from "./share.js";

/** @import { Invitation } from "./format.js" */
/** @import { SavedMatch } from "../storage/saved.js" */

/**
 * Whether the player's match is the one that the link offers, and so can be compared with it.
 * @param {SavedMatch} match @param {Invitation} invitation
 */
const isLike = (match, { swapped, rival, rules }) =>
  isCounted(match) &&
  match.swapped === swapped &&
  rivalOf(match.record) === rival &&
  !Object.keys(differences(ruleValues(rules), ruleValues(match.record.rules))).length;

/** @param {Invitation} invitation @returns {Promise<void>} */
async function invite(invitation) {
  // A link is in lower case, whatever the rival's name is.
  const offered = setup().rivals.find((name) => name.toLowerCase() === invitation.rival);
  const match = { ...invitation, rival: offered ?? settingsInForce().rival };
  const archived = await archivedOn(match.deal);
  if ($("question", HTMLDialogElement).open) await questionAnswered();
  const [{ challenge }, current] = [match, saved().match];
  const earlier = earlierPlay(saved(), archived, match.deal);
  // A challenge is answered by the first try, since a second has seen the cards.
  const answer = challenge ? earlier.tries.find((each) => isLike(each, match)) : undefined;
  const isAtStake = current && isBegun(current) && !isOver(current) && current.id !== answer?.id;
  const sentences = [
    `${answer ? "You have played" : "Play"} the same cards against ${nameOf(match.rival)}. Rules: ${rulesText(match.rules)}.`,
    invitation.rival && !offered && "The sender's rival is not on offer here.",
    !answer && helpWarning(earlier),
    isAtStake &&
      "Your match in progress would move to Past matches, where you can take it up again.",
  ];
  const body = [
    sentences.map((sentence) => sentence && h("p", {}, sentence)),
    challenge && challengeSheet([challenge], answer),
  ];
  const day = dayOf(match.deal);
  const title = challenge ? "A challenge" : day ? `The deal of ${dateText(day)}` : "A shared deal";
  const yes = answer ? (isOver(answer) ? "Show my match" : "Play on") : "Play it";
  const no = isAtStake ? "Keep mine" : "Not now";
  const asked = savedPosition();
  const agreed = await confirm(title, body, { yes, no, about: savedPosition });
  // The link has left the address bar, so a question that another tab has outdated is asked anew.
  if (!sameJson(asked, savedPosition())) return invite(invitation);
  if (!agreed) return;
  closeDialogs();
  await (answer ? resumeMatch(answer, challenge) : beginMatch(match));
}

/** Act on the address's fragment, once: a reload does not ask again. */
export async function openLink() {
  const { hash } = location;
  if (!hash) return;
  history.replaceState(history.state, "", location.href.split("#")[0]);
  dismiss("link");
  try {
    const fields = readLink(hash);
    await ("board" in fields ? openBoardLink(fields) : invite(readInvitation(fields)));
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    const advice = "Ask for it again. Nothing has changed.";
    notify("link", `This link cannot be opened: ${error.message}. ${advice}`);
  }
}

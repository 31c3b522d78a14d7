// Opening a link. It is text from a stranger, so nothing changes until the player agrees.

import { openBoardLink } from "../board/board.js";
import { settingsInForce } from "../screens/next-match.js";
import { setup } from "../state.js";
import { closeDialogs, confirm, questionAnswered } from "../ui/dialogs.js";
import { $, h } from "../ui/dom.js";
import { dismiss, notify } from "../ui/notices.js";
import { differences, rulesText, ruleValues } from "../ui/rule-words.js";
import { dateText, nameOf, rivalOf } from "../ui/words.js";
import { challengeSheet } from "./challenge.js";
import { everyMatch, isBegun, isCounted, isOver } from "./copies.js";
import { dayOf, LinkError, readInvitation, readLink } from "./deals.js";
import { beginMatch, resumeMatch } from "./session.js";
import { saved, update } from "./store.js";

/** @import { Invitation } from "./deals.js" */
/** @import { SavedMatch } from "./saved.js" */

/**
 * The player's own first try at the same match, if there has been one.
 * @param {Invitation} match
 */
function ownTry({ deal, swapped, rival, rules }) {
  /** @param {SavedMatch} match */
  const isSame = (match) =>
    match.deal === deal &&
    match.swapped === swapped &&
    rivalOf(match.record) === rival &&
    !Object.keys(differences(ruleValues(rules), ruleValues(match.record.rules))).length;
  const tries = everyMatch(saved()).filter(
    (each) => isCounted(each) && isBegun(each) && isSame(each),
  );
  return tries.sort((a, b) => a.played - b.played)[0];
}

/** @param {Invitation} invitation */
async function invite(invitation) {
  const isOnOffer = setup().rivals.includes(invitation.rival);
  const match = isOnOffer ? invitation : { ...invitation, rival: settingsInForce().rival };
  if ($("question", HTMLDialogElement).open) await questionAnswered();
  const [{ challenge }, current, own] = [match, saved().match, ownTry(match)];
  // A challenge is answered by the first try, since a second has seen the cards.
  const answer = challenge ? own : undefined;
  const isAtStake = current && isBegun(current) && !isOver(current) && current.id !== answer?.id;
  const sentences = [
    `${answer ? "You have played" : "Play"} the same cards against ${nameOf(match.rival)}. Rules: ${rulesText(match.rules)}.`,
    invitation.rival && !isOnOffer && "The sender's rival is not on offer here.",
    own && !answer && "You have played this deal before, so it would count as played with help.",
    isAtStake &&
      "Your match in progress would move to Past matches, where you can take it up again.",
  ];
  const body = [
    sentences.map((sentence) => sentence && h("p", {}, sentence)),
    challenge && challengeSheet(challenge, own),
  ];
  const day = dayOf(match.deal);
  const title = challenge ? "A challenge" : day ? `The deal of ${dateText(day)}` : "A shared deal";
  const yes = answer ? (isOver(answer) ? "Show my match" : "Play on") : "Play it";
  if (!(await confirm(title, body, { yes, no: isAtStake ? "Keep mine" : "Not now" }))) return;
  closeDialogs();
  if (!answer) return beginMatch(match);
  update((data) => {
    for (const copy of everyMatch(data)) if (copy.id === answer.id) copy.challenge = challenge;
  });
  await resumeMatch(answer);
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

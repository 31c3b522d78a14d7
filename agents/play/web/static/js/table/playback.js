// Shows the engine's reply one move at a time, with animation, sound and announcements.

import { currentScreen, nameAt, ownSeat, set, state } from "../state.js";
import { $, all } from "../ui/dom.js";
import { fly, glide, pause } from "../ui/motion.js";
import { announce } from "../ui/notices.js";
import { playSound, tick } from "../ui/sound.js";
import { deed, splitMove, YOU } from "../ui/words.js";
import { takeDropPoint } from "./drag.js";
import { handCard } from "./hand.js";
import { promptFor } from "./prompt.js";

/**
 * @import { Reply, RoundResult, Table } from "../engine/types.js"
 * @import { ShownMatch } from "../state.js"
 */

/** @param {string} id */
const topOf = (id) => $(id).lastElementChild ?? $(id);
const middleOfRivalHand = () => $("rival-hand").children[5];

function deal() {
  playSound("deal");
  const from = topOf("stock").getBoundingClientRect();
  for (const hand of [$("hand"), $("rival-hand")]) {
    for (const [place, card] of all(".card", hand).entries()) glide(card, from, 320, place * 40);
  }
}

/** @param {Table} table After the move. */
async function showMove(table) {
  const event = table.history[table.history.length - 1];
  const { seat, card } = event;
  const { verb } = splitMove(event.move);
  const isOwn = seat === table.seat;
  const inHand = () => (isOwn && card ? handCard(card) : middleOfRivalHand());
  const [source, target] =
    {
      draw: [() => topOf("stock"), inHand],
      take: [() => topOf("pile"), inHand],
      discard: [inHand, () => topOf("pile")],
    }[verb] ?? [];
  const from = source && (takeDropPoint() ?? source().getBoundingClientRect());
  set({ table, selected: isOwn ? null : state.selected });
  announce(`${nameAt(seat)} ${deed(event)}.`);
  if (isOwn) tick();
  if (!from || !target) return;
  playSound(verb === "discard" ? "putDown" : "pickUp");
  await fly(card, from, target());
}

/** @param {RoundResult} result */
async function shout({ kind, knocker }) {
  const name = nameAt(knocker ?? YOU);
  const [go, knock] = name === "You" ? ["go", "knock"] : ["goes", "knocks"];
  const call = { gin: `${go} gin`, "big-gin": `${go} big gin` }[kind] ?? knock;
  $("shout").textContent = knocker === null ? "Void round" : `${name} ${call}!`;
  $("shout").hidden = false;
  if (knocker !== null) playSound("knock");
  tick();
  await pause(900);
  $("shout").hidden = true;
}

/** @param {Reply} reply */
function soundResult({ result, standing, friend }) {
  const winner = (standing.is_over ? standing : result)?.winner ?? null;
  if (winner === null) return;
  if (winner !== YOU && !friend) playSound("lose");
  else playSound(standing.is_over ? "winMatch" : "winRound");
}

/** @param {Reply} reply */
function announceOutcome({ table, result, standing }) {
  if (result) {
    announce([result.headline, ...result.details, standing.verdict ?? ""].join(" "));
  } else if (table && currentScreen() === "table") {
    announceTurn(table);
  }
}

/** @param {Table} table */
export function announceTurn(table) {
  const { deadwood } = (table.discards[0] ?? table).hand;
  announce(`${promptFor(table).join(" ")} Deadwood ${deadwood}.`);
}

/**
 * @param {ShownMatch} match
 * @param {Reply} reply
 * @param {boolean} dealt The reply begins with a new deal.
 */
export async function playBack(match, reply, dealt) {
  // A card map left open would count as help in a match that has not asked for any.
  if (match.id !== state.match?.id) state.panels.clear();
  const seat = ownSeat();
  const before = !dealt && reply.steps[0]?.seat === seat ? state.reply : null;
  const table = before ? state.table : (reply.opening ?? state.table);
  // In pass and play, anything but the holder's own move hides the hand again.
  if (!before) state.holder = null;
  state.selected = null;
  const fresh = { match, lobby: false, hint: null };
  if (table && (dealt || reply.steps.length)) {
    // The scores wait for the result, so that they do not give the ending away.
    set({ ...fresh, reply: { ...reply, standing: (before ?? reply).standing }, table });
    if (dealt) {
      announce(`Round ${reply.record.rounds.length} is dealt.`);
      deal();
      if (reply.steps.length) await pause(750);
    }
    for (const step of reply.steps) {
      if (step.seat !== table.seat) await pause(380);
      const shown = step.table ? showMove(step.table) : reply.result && shout(reply.result);
      // The player may move as soon as the prompt says so, even while the last card is in flight.
      if (step.table?.to_move !== table.seat) await shown;
    }
    if (reply.table && reply.table.seat !== table.seat) await pause(380);
    if (reply.result) soundResult(reply);
  }
  set({ ...fresh, reply, table: reply.table });
  announceOutcome(reply);
}

// Show a reply one move at a time.

import { $ } from "./dom.js";
import { takeDropPoint } from "./drag.js";
import { handCard } from "./hand.js";
import { fly, glide, pause } from "./motion.js";
import { announce } from "./notices.js";
import { promptFor } from "./prompt.js";
import { rivalName, set, state } from "./state.js";
import { ENDINGS, YOU, deed, splitMove } from "./words.js";

const box = (element) => element.getBoundingClientRect();
const topOf = (id) => $(id).lastElementChild ?? $(id);
const rivalCard = () => $("rival-hand").children[5];

async function deal() {
  const from = box(topOf("stock"));
  for (const hand of [$("hand"), $("rival-hand")]) {
    hand.querySelectorAll(".card").forEach((card, place) => glide(card, from, 320, place * 40));
  }
  await pause(750);
}

async function showMove({ seat, move, table }) {
  const event = table.history.at(-1);
  const { verb } = splitMove(move);
  const inHand = () => (seat === YOU ? handCard(event.card) : rivalCard());
  const [source, target] =
    {
      draw: [() => topOf("stock"), inHand],
      take: [() => topOf("pile"), inHand],
      discard: [inHand, () => topOf("pile")],
    }[verb] ?? [];
  const from = source && (takeDropPoint() ?? box(source()));
  set({ table, selected: null });
  announce(`${seat === YOU ? "You" : rivalName()} ${deed(event)}.`);
  if (source) await fly(event.card, from, target());
}

async function shout({ kind }) {
  $("shout").textContent = { undercut: "Knock!", void: "Void round" }[kind] ?? `${ENDINGS[kind]}!`;
  $("shout").hidden = false;
  await pause(900);
  $("shout").hidden = true;
}

export async function playBack(match, reply, dealt) {
  // A card map left open would count as help in a match that has not asked for any.
  if (match.id !== state.match?.id) state.panels.clear();
  const isMove = !dealt && reply.steps[0]?.seat === YOU;
  // The scores wait for the result, so that they do not give the ending away.
  const meanwhile = { ...reply, standing: isMove ? state.reply.standing : reply.standing };
  const table = isMove ? state.table : (reply.opening ?? state.table);
  if (table && (dealt || reply.steps.length)) {
    set({ match, reply: meanwhile, table, lobby: false, hint: null, selected: null });
    if (dealt) {
      announce(`Round ${reply.record.rounds.length} is dealt.`);
      await deal();
    }
    for (const step of reply.steps) {
      if (step.seat !== YOU) await pause(380);
      await (step.table ? showMove(step) : shout(reply.result));
    }
  }
  set({
    match,
    reply,
    table: reply.table,
    lobby: false,
    hint: null,
    chances: null,
    selected: null,
  });
  if (reply.table) {
    announce(`${promptFor(reply.table).join(" ")} Deadwood ${reply.table.hand.deadwood}.`);
  } else {
    const { headline, details } = reply.result;
    announce([headline, ...details, reply.standing.verdict ?? ""].join(" "));
  }
}

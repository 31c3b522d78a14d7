// Show a reply one move at a time.

import { rivalName, set, state } from "../state.js";
import { $ } from "../ui/dom.js";
import { fly, glide, pause } from "../ui/motion.js";
import { announce } from "../ui/notices.js";
import { deed, splitMove, YOU } from "../ui/words.js";
import { takeDropPoint } from "./drag.js";
import { handCard } from "./hand.js";
import { promptFor } from "./prompt.js";

const box = (element) => element.getBoundingClientRect();
const topOf = (id) => $(id).lastElementChild ?? $(id);
const rivalCard = () => $("rival-hand").children[5];

function deal() {
  const from = box(topOf("stock"));
  for (const hand of [$("hand"), $("rival-hand")]) {
    hand.querySelectorAll(".card").forEach((card, place) => glide(card, from, 320, place * 40));
  }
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
  set({ table, selected: seat === YOU ? null : state.selected });
  announce(`${seat === YOU ? "You" : rivalName()} ${deed(event)}.`);
  if (source) await fly(event.card, from, target());
}

async function shout({ kind, knocker }) {
  const [name, go, knock] =
    knocker === YOU ? ["You", "go", "knock"] : [rivalName(), "goes", "knocks"];
  const call = { gin: `${go} gin`, "big-gin": `${go} big gin` }[kind] ?? knock;
  $("shout").textContent = kind === "void" ? "Void round" : `${name} ${call}!`;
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
  const fresh = { match, lobby: false, hint: null };
  state.selected = null;
  if (table && (dealt || reply.steps.length)) {
    set({ ...fresh, reply: meanwhile, table });
    if (dealt) {
      announce(`Round ${reply.record.rounds.length} is dealt.`);
      deal();
      if (reply.steps.length) await pause(750);
    }
    for (const step of reply.steps) {
      if (step.seat !== YOU) await pause(380);
      const shown = step.table ? showMove(step) : shout(reply.result);
      // Once the table says that it is the player's turn, it is, even with a card in the air.
      if (step.table?.to_move !== YOU) await shown;
    }
  }
  set({ ...fresh, reply, table: reply.table });
  if (reply.table) {
    const { deadwood } = (reply.table.discards[0] ?? reply.table).hand;
    announce(`${promptFor(reply.table).join(" ")} Deadwood ${deadwood}.`);
  } else {
    const { headline, details } = reply.result;
    announce([headline, ...details, reply.standing.verdict ?? ""].join(" "));
  }
}

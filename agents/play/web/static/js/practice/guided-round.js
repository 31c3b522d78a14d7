// The guided round: a stacked deal against `easy`, with a lesson at each of the player's moves.

import { set, state } from "../state.js";
import { beginExercise, showStoredMatch } from "../storage/session.js";
import { RANKS, SUITS } from "../ui/cards.js";
import { YOU } from "../ui/words.js";

const YOUR_HAND = "9c 9d 9s 4h 5h Js Qs 3c 4s Kc";
const RIVAL_HAND = "2c 2d 2h 5d 6d 7d 3h 7h 8s Td";
const UPCARD_AND_STOCK = "6h Qh Ts";

/** @type {import("../state.js").Lesson[]} */
const LESSONS = [
  {
    title: "Melds",
    text: "Collect melds: three or more of one rank, like your nines, or in a row in one suit. 6♥ makes a run of 4♥ 5♥, so take it.",
    move: "take",
  },
  {
    title: "Deadwood",
    text: "Cards in no meld are deadwood: aces count 1, court cards 10, the rest their number. You want little. Tap K♣, then Discard.",
    move: "discard Kc",
  },
  {
    title: "Drawing",
    text: "Each turn you pick up one card and throw one. Your rival's discard makes no meld for you, so draw from the stock.",
    move: "draw",
  },
  {
    title: "Knocking",
    text: "A third meld! With 10 deadwood or less you may knock, which ends the round: the lower hand scores. With none, it is gin. Knock now.",
    move: "knock 4s",
  },
  {
    title: "Laying off",
    text: "After a knock, the other player adds what fits to your melds, as 3♥ and 7♥ here, and those cards no longer count. You score the difference.",
    action: ["Play a match", () => showStoredMatch().then(() => set({ lobby: true }))],
  },
];

function lesson() {
  const made = state.table?.history.filter(({ seat }) => seat === YOU).length ?? LESSONS.length - 1;
  return { ...LESSONS[made], title: `${made + 1} of ${LESSONS.length} · ${LESSONS[made].title}` };
}

export function beginGuide() {
  const top = [YOUR_HAND, RIVAL_HAND, UPCARD_AND_STOCK].join(" ").split(" ");
  const all = [...SUITS].flatMap((suit) => [...RANKS].map((rank) => rank + suit));
  const round = { first: YOU, deck: [...new Set([...top, ...all])].join(" "), moves: [] };
  const record = {
    format: "gin-record/1",
    rules: "standard",
    players: ["you", "easy"],
    rounds: [round],
  };
  return beginExercise({ kind: "guide", lesson }, record, { dealt: true });
}

// The 4×13 map of the cards that the rival may hold.

import { pip, RANKS, rankText, SUITS, suitName } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { percent } from "../ui/words.js";

const SHADES = [0.1, 0.2, 0.35, 0.5, 0.7];
const SEEN = { own: "in your hand", pile: "in the pile", known: "picked up" };

const unseen = (text) => h("span.unseen", {}, text);
/** Any unseen card may be held, and none surely is. */
const figure = (chance) => Math.min(99, Math.round(chance * 100)) || "<1";

/** Without `chances`, it is the same grid while they are awaited. */
export function beliefMap(chances, { hand, pile, rival_known: known }) {
  const places = { own: [...hand.melds.flat(), ...hand.unmelded], pile, known };
  function cell(card) {
    const seen = Object.keys(places).find((place) => places[place].includes(card));
    if (seen) return h("td", { "data-seen": seen }, unseen(SEEN[seen]));
    if (!chances) return h("td.awaited");
    const shade = SHADES.filter((step) => chances[card] >= step).length;
    const attributes = { "data-shade": shade, title: percent(chances[card]) };
    return h("td", attributes, figure(chances[card]), unseen("%"));
  }
  const heads = [...RANKS].map((rank) => h("th", { scope: "col" }, rankText(rank)));
  const rows = [...SUITS].reverse().map((suit) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("span.chip", { "data-suit": suit }, pip(suit)),
        unseen(suitName(suit)),
      ),
      [...RANKS].map((rank) => cell(rank + suit)),
    ),
  );
  const key = Object.entries(SEEN).map(([seen, text]) =>
    h("span", {}, h("i", { "data-seen": seen }), text),
  );
  return [
    h(
      "table.map",
      {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, unseen("Suit")), heads)),
      h("tbody", {}, rows),
    ),
    h("p.key", { "aria-hidden": true }, key),
    chances
      ? h("p.aside", {}, "Chances in percent, judged only from what you have seen.")
      : h("p.aside.thinking", {}, "Working out the chances…"),
  ];
}

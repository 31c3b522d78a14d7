// The 4×13 map of the cards that the rival may hold.

import { state } from "../state.js";
import { markAssisted } from "../storage/session.js";
import { pip, RANKS, rankText, SUITS, suitName } from "../ui/cards.js";
import { $, fill, h } from "../ui/dom.js";
import { percent } from "../ui/words.js";
import { consult } from "../workers/ask.js";
import { failure } from "./coaching.js";

/** @import { Card, Table } from "../engine/types.js" */
/** @import { ShownMatch } from "../state.js" */

const SHADES = [0.1, 0.2, 0.35, 0.5, 0.7];
const SEEN = { own: "in your hand", pile: "in the pile", known: "picked up" };

/** @type {{table: Table, isAsked: boolean} | null} What the open map is about. */
let drawn = null;

/** @param {string} text */
const unseen = (text) => h("span.unseen", {}, text);
/** Any unseen card may be held, and none surely is while the stock lasts. @param {number} chance */
const figure = (chance) => Math.min(99, Math.round(chance * 100)) || "<1";

/**
 * Without `chances`, it is the same grid while they are awaited.
 * @param {Record<Card, number> | null} chances @param {Table} table
 */
export function cardMap(chances, { hand, pile, rival_known: known, stock }) {
  const places = Object.entries({ own: [...hand.melds.flat(), ...hand.unmelded], pile, known });
  /** @param {Card} card */
  function cell(card) {
    const seen = places.find(([, cards]) => cards.includes(card))?.[0];
    if (seen) return h("td", { "data-seen": seen }, unseen(Reflect.get(SEEN, seen)));
    if (!chances) return h("td.awaited");
    const chance = stock ? chances[card] : 1;
    const shade = SHADES.filter((step) => chance >= step).length;
    const attributes = { "data-shade": shade, title: percent(chance) };
    return h("td", attributes, stock ? figure(chance) : 100, unseen("%"));
  }
  /** @param {string} suit */
  function row(suit) {
    const sign = [h("span.chip", { "data-suit": suit }, pip(suit)), unseen(suitName(suit))];
    const cells = [...RANKS].map((rank) => cell(rank + suit));
    return h("tr", {}, h("th", { scope: "row" }, sign), cells);
  }
  const heads = [...RANKS].map((rank) => h("th", { scope: "col" }, rankText(rank)));
  const key = Object.entries(SEEN).map(([seen, text]) =>
    h("span", {}, h("i", { "data-seen": seen }), text),
  );
  return [
    h(
      "table.map",
      {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, unseen("Suit")), heads)),
      h("tbody", {}, [...SUITS].reverse().map(row)),
    ),
    h("p.key", { "aria-hidden": true }, key),
    chances
      ? h("p.aside", {}, "Chances in percent, judged only from what you have seen.")
      : h("p.aside.thinking", {}, "Working out the chances…"),
  ];
}

/** The chances count as help only if they are shown. @param {ShownMatch} match @param {Table} table */
async function showChances(match, table) {
  const own = { table, isAsked: true };
  drawn = own;
  fill($("map-body"), cardMap(null, table));
  try {
    const { chances } = await consult("beliefs", { record: match.record });
    if (drawn !== own) return;
    markAssisted(match.record);
    fill($("map-body"), cardMap(chances, table));
  } catch (error) {
    const message = failure(error, () => showChances(match, table));
    if (drawn === own) fill($("map-body"), message);
  }
}

/** The last turn's chances are never shown for this one, nor while moves are being played. */
export function followCardMap() {
  const { match, table, busy, panels } = state;
  if (!match || !table || !panels.has("map")) {
    if (drawn) fill($("map-body"));
    drawn = null;
  } else if (!busy && !(drawn?.table === table && drawn.isAsked)) showChances(match, table);
  else if (drawn?.table !== table) {
    drawn = { table, isAsked: false };
    fill($("map-body"), cardMap(null, table));
  }
}

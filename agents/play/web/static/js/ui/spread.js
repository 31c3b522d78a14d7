// A hand laid face up in its groups.

import { byRank, cardName, meldKind, picture } from "./cards.js";
import { h } from "./dom.js";

/** @import { Card, Hand } from "../engine/types.js" */

/** @param {Card[]} cards */
const names = (cards) => cards.map(cardName).join(", ");

/**
 * @param {Card[]} cards
 * @param {import("./dom.js").Child} caption
 * @param {string} label
 * @param {(card: Card) => string | null} markOf
 */
function group(cards, caption, label, markOf) {
  const slots = cards.map((card) => h("span.slot", { "data-mark": markOf(card) }, picture(card)));
  const attributes = { role: "img", "aria-label": label, "--count": cards.length };
  return h("div.group", attributes, h("div.overlap", {}, slots), h("span.caption", {}, caption));
}

/**
 * `layoffs` lists the other player's cards that join each meld. `marked` is a card to point out.
 * @param {Hand} hand
 * @param {{owner: string, layoffs?: Card[][], marked?: Card | null}} options
 */
export function spread({ melds, unmelded, deadwood }, { owner, layoffs = [], marked = null }) {
  /** @param {Card} card */
  const markOf = (card) => {
    if (layoffs.flat().includes(card)) return "layoff";
    return card === marked ? "move" : null;
  };
  const groups = melds.map((meld, index) => {
    const laid = layoffs[index] ?? [];
    const kind = meldKind(meld);
    const caption = [kind, laid.length > 0 && h("em", {}, ` +${laid.length} laid off`)];
    const label = `${kind}: ${names(meld)}${laid.length ? `; laid off: ${names(laid)}` : ""}`;
    return group([...meld, ...laid].sort(byRank), caption, label, markOf);
  });
  if (unmelded.length) {
    const label = `${deadwood} deadwood: ${names(unmelded)}`;
    groups.push(group(unmelded, [h("b", {}, deadwood), " left"], label, markOf));
  }
  const count = [melds, unmelded, layoffs].flat(2).length;
  const sizes = { "--cards": count, "--groups": groups.length };
  return h("div.spread", { role: "group", "aria-label": owner, ...sizes }, groups);
}

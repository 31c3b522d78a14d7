// The 52 cards as buttons. Tab stops on one of them, and the arrow keys move among them.

import { cardName, pip, RANKS, rankText, SUITS } from "../ui/cards.js";
import { h } from "../ui/dom.js";

/** @import { Card } from "../engine/types.js" */

/** @type {Record<string, number>} */
const STRIDES = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -RANKS.length, ArrowDown: RANKS.length };

/** @param {(card: Card) => void} onTap */
export function makeGrid(onTap) {
  const cards = [...SUITS].reverse().flatMap((suit) => [...RANKS].map((rank) => rank + suit));
  const buttons = cards.map((card, place) => {
    const face = h("span", { "data-suit": card[1] }, rankText(card[0]), pip(card[1]));
    /** @param {KeyboardEvent} event */
    function onkeydown(event) {
      if (!Object.hasOwn(STRIDES, event.key)) return;
      event.preventDefault();
      buttons.at((place + STRIDES[event.key]) % cards.length)?.focus();
    }
    const onfocus = () => {
      for (const [other, button] of buttons.entries()) button.tabIndex = other === place ? 0 : -1;
    };
    const handlers = { onclick: () => onTap(card), onkeydown, onfocus };
    return h("button", { "data-card": card, tabindex: place ? -1 : 0, ...handlers }, face);
  });

  /** @param {(card: Card) => {zone: string, name: string} | undefined} whereIs */
  function mark(whereIs) {
    for (const [place, button] of buttons.entries()) {
      const where = whereIs(cards[place]);
      button.dataset.zone = where?.zone ?? "";
      button.ariaLabel = [cardName(cards[place]), where?.name].filter(Boolean).join(": ");
    }
  }
  return {
    element: h("div.deck-grid", { role: "group", "aria-label": "The deck" }, buttons),
    mark,
  };
}

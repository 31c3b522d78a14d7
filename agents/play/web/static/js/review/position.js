// One move of a finished round, with every card face up.

import { cardName, picture } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { spread } from "../ui/spread.js";
import { capitalised, RIVAL, YOU } from "../ui/words.js";

function heap(top, caption, isMarked, face = top && picture(top)) {
  const label = top ? `${caption}, ${cardName(top)} on top` : caption;
  const attributes = { role: "img", "aria-label": label, "data-mark": isMarked ? "move" : null };
  return h("div.heap", attributes, h("span.slot", {}, face), h("span.caption", {}, caption));
}

/** `names` is by seat. */
export function frameTable({ hands, pile, stock_size: stock, seat, move, card }, names) {
  const hand = (each) => {
    const owner = capitalised(names[each]);
    return h(
      "div.laid-out",
      {},
      h("p.owner", {}, h("b", {}, owner), ` ${hands[each].deadwood} deadwood`),
      spread(hands[each], { owner, marked: each === seat ? card : null }),
    );
  };
  const drawn = move === "draw" ? card : null;
  const piles = [
    heap(drawn, `Stock · ${stock}`, drawn, picture(drawn)),
    heap(pile.at(-1), "Discards", move === "take"),
  ];
  return h("div.frame", {}, hand(RIVAL), h("div.heaps", {}, piles), hand(YOU));
}

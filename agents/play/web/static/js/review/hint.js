// The hint: the best few moves, each with its price, the fact for it, and what it gives up.

import { withChips } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { glossary } from "./coaching.js";

function advice({ move, label, win_chance: chance, price, gap, favours, reason }, rank) {
  return h(
    "li",
    { "data-move": move, "--share": chance },
    h("p.advice", {}, h("b", {}, withChips(label)), h("span", {}, rank ? gap : "The coach's move")),
    h("p.price", {}, price),
    h("p", {}, withChips(favours), h("span.drawback", {}, withChips(reason.slice(favours.length)))),
  );
}

export const hintList = ({ moves }) => [h("ol.hints", {}, moves.map(advice)), glossary()];

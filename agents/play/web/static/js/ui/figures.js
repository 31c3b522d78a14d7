// The parts of a table of figures.

import { h } from "./dom.js";

export const sheetHead = (titles) =>
  h(
    "thead",
    {},
    h(
      "tr",
      {},
      titles.map((title) => h("th", { scope: "col" }, title)),
    ),
  );

export const sheetRow = (label, cells, attributes = {}) =>
  h(
    "tr",
    attributes,
    h("th", { scope: "row" }, label),
    cells.map((cell) => h("td", {}, cell)),
  );

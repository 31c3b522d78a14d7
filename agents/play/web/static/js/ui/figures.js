// The parts of a table of figures.

import { h } from "./dom.js";

/** @import { Attribute, Child } from "./dom.js" */

/** @param {Child[]} titles */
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

/**
 * @param {Child} label
 * @param {Child[]} cells
 * @param {Record<string, Attribute>} attributes
 */
export const sheetRow = (label, cells, attributes = {}) =>
  h(
    "tr",
    attributes,
    h("th", { scope: "row" }, label),
    cells.map((cell) => h("td", {}, cell)),
  );

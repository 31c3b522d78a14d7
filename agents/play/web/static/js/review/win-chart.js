// The chance of winning a match, move by move.

import { h } from "../ui/dom.js";
import { percent } from "../ui/words.js";

/** @import { Place } from "../engine/types.js" */

/** @param {string} tag @param {Record<string, string>} attributes @param {Element[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * `rounds` has, for each, its chances from before the deal to after the last move. `marks` are
 * moves to number, and `open(round, move)` is called for a tap on the plot. All count from 0.
 * @param {number[][]} rounds @param {Place[]} marks
 * @param {(round: number, move?: number) => unknown} open
 */
export function chancePlot(rounds, marks, open) {
  let width = 0;
  const starts = rounds.map((chances) => {
    const start = width;
    width += chances.length - 1;
    return start;
  });
  const line = rounds
    .flatMap((chances, round) => chances.map((y, x) => `${starts[round] + x},${1 - y}`))
    .join(" ");
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("polygon", { points: `0,0.5 ${line} ${width},0.5` }),
    svg("polyline", { points: line }),
  );
  /** @param {number[]} chances @param {number} round */
  const band = (chances, round) => {
    const [moves, from, to] = [
      chances.length - 2,
      percent(chances[0]),
      percent(chances[chances.length - 1]),
    ];
    /** @param {MouseEvent & {currentTarget: Element}} event */
    const onclick = ({ detail, x, currentTarget }) => {
      const { left, width: pixels } = currentTarget.getBoundingClientRect();
      // A key press has no place on the plot.
      open(round, detail ? Math.floor(((x - left) / pixels) * (moves + 1)) - 1 : undefined);
    };
    const label = `Review round ${round + 1}, in which the chance went from ${from} to ${to}`;
    return h(
      "button",
      { "--moves": moves + 1, "aria-label": label, onclick },
      h("span", {}, round + 1),
    );
  };
  /** @param {Place} place @param {number} rank */
  const mark = ({ round, move }, rank) =>
    h("i", { "--x": (starts[round] + move + 2) / width, "--y": rounds[round][move + 2] }, rank + 1);
  const hidden = { "aria-hidden": true };
  return h(
    "div.plot",
    {},
    h(
      "div.scale",
      hidden,
      ["100%", "50%", "0%"].map((text) => h("span", {}, text)),
    ),
    h("div.field", {}, drawing, rounds.map(band), h("div.marks", hidden, marks.map(mark))),
  );
}

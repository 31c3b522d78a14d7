// The error rate over time, among the levels' own rates. Stronger play is higher up.

import { h } from "../ui/dom.js";
import { dateText } from "../ui/words.js";

/** @import { Ladder, Skill } from "../engine/types.js" */
/** @import { Graded } from "../storage/saved.js" */

/** The share of the height that a level's name needs. */
const LABEL_ROOM = 0.055;

/** @param {Graded[][]} groups @param {(Skill | null)[]} skills One for each group. @param {Ladder} ladder */
export function skillChart(groups, skills, ladder) {
  const points = skills.flatMap((skill, index) =>
    skill ? { ...skill, rounds: groups[index] } : [],
  );
  if (!points.length) return null;
  // One blunder in a short round must not squeeze the levels together: it lies on the floor.
  const worst = 2 * ladder[0].rate;
  /** The strong levels lie close together, and a root spreads them out. @param {number} rate */
  const depth = (rate) => Math.sqrt(Math.min(1, Math.max(0, rate / worst)));

  let lastNamed = Infinity;
  const levels = ladder.map(({ name, rate }) => {
    const hasRoom = lastNamed - depth(rate) >= LABEL_ROOM;
    if (hasRoom) lastNamed = depth(rate);
    return h("i", { "--y": depth(rate) }, hasRoom && h("span", {}, name));
  });
  const dots = points.map(({ rate, margin, text, rounds }) => {
    const title = `${dateText(rounds[0].time)}: ${text}`;
    const place = {
      "--y": depth(rate),
      "--from": depth(rate - margin),
      "--to": depth(rate + margin),
    };
    const isAssisted = rounds.some(({ assisted }) => assisted);
    return h("li", { title, ...place, "data-assisted": isAssisted }, h("span.unseen", {}, title));
  });
  const dates = new Set(
    [points[0], ...points.slice(-1)].map(({ rounds }) => dateText(rounds[0].time)),
  );
  const unit = groups.some((rounds) => rounds.length > 1) ? "match" : "round";
  const hidden = { "aria-hidden": true };
  return h(
    "figure.skill-chart",
    {},
    h(
      "div",
      {},
      h("div", hidden, levels),
      h("ol", { "aria-label": `The error rate of each ${unit}` }, dots),
    ),
    h(
      "p.aside",
      hidden,
      [...dates].map((date) => h("span", {}, date)),
    ),
    h(
      "figcaption.aside",
      {},
      `A dot is a ${unit}, hollow if played with help. Its line is the margin.`,
    ),
  );
}

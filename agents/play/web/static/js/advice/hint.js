// The hint: one sentence and the cards that it names, with the figures behind a tap.

import { set, state } from "../state.js";
import { markAssisted } from "../storage/session.js";
import { helpsPlayer } from "../table/aids.js";
import { withChips } from "../ui/cards.js";
import { $, fill, h } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { consult } from "../workers/ask.js";
import { cautionOnce, failure, makeFigures } from "./coaching.js";

/** @import { Advice, Hint } from "../engine/types.js" */
/** @import { ShownMatch } from "../state.js" */

/** The wait before the coach is loaded, so that opening the page and dealing come first. */
const WARM_UP_AFTER_MS = 2000;

let isWarm = false;
/** @type {{match: ShownMatch} | null} What the open hint is about. */
let request = null;

/** @param {Advice} advice @param {number} rank */
function figuresOf(advice, rank) {
  const { move, label, win_chance: chance, price, gap, favours, reason } = advice;
  return h(
    "li",
    { "data-move": move, "--share": chance },
    h("p.advice", {}, h("b", {}, withChips(label)), h("span", {}, rank ? gap : "The coach's move")),
    h("p.price", {}, price),
    h("p", {}, withChips(favours), h("span.drawback", {}, withChips(reason.slice(favours.length)))),
  );
}

/** Lay out the panel. The function that it returns refills it, and leaves the focus alone. */
function layOut() {
  const words = h("p.thinking", { id: "hint-sentence" }, "Playing out your best moves…");
  const [aside, list] = [h("p.tip", { id: "hint-tip" }), h("ol.hints")];
  const figures = Object.assign(makeFigures()(list), { hidden: true });
  fill($("hint-body"), words, aside, figures);
  let said = "";
  /** @param {Hint} hint @param {boolean} isFinal */
  return ({ sentence, tip, moves, caution }, isFinal) => {
    const note = cautionOnce(caution);
    if (note) figures.before(note);
    fill(words, withChips(sentence)).className = isFinal ? "refined" : "";
    fill(aside, withChips(tip));
    fill(list, moves.map(figuresOf));
    figures.hidden = false;
    if (sentence !== said) announce(`${said ? "On a longer look" : "Hint"}: ${sentence}`);
    if (tip) announce(tip);
    said = sentence;
  };
}

/** A quick answer, and then a better one. It counts as help only if it is shown. @param {ShownMatch} match */
async function advise(match) {
  const [own, show] = [{ match }, layOut()];
  request = own;
  try {
    for (const quick of [true, false]) {
      const hint = await consult("hint", { record: match.record, quick });
      if (request !== own) return;
      if (quick) markAssisted(match.record);
      show(hint, !quick);
      set({ hint: { moves: hint.equal } });
    }
  } catch (error) {
    const message = failure(error, () => advise(match));
    if (request === own) fill($("hint-body"), message);
  }
}

/**
 * A thread's first answer takes several times as long as the rest, so it is one that nobody sees.
 * @param {ShownMatch} match
 */
function warmUp({ record }) {
  isWarm = true;
  setTimeout(() => consult("hint", { record, quick: true }).catch(() => {}), WARM_UP_AFTER_MS);
}

/** Ask when the panel opens, and close it when the position changes. */
export function followHint() {
  const { match, panels, table, busy } = state;
  if (!isWarm && match && table && !busy && helpsPlayer()) warmUp(match);
  if (request && (request.match !== match || !panels.has("hint"))) {
    request = null;
    panels.delete("hint");
    set({ hint: null });
  } else if (!request && match && panels.has("hint")) advise(match);
}

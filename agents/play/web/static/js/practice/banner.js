// The banner above an exercise: the guided round, a puzzle, or an old deal played again.

import { state } from "../state.js";
import { withChips } from "../ui/cards.js";
import { $, fill } from "../ui/dom.js";
import { announce } from "../ui/notices.js";

/** @type {string | null} */
let shown = null;

export function renderLesson() {
  const lesson = state.reply && !state.lobby && state.exercise?.lesson();
  const words = lesson ? `${lesson.title}. ${lesson.text}` : null;
  document.body.dataset.exercise = state.exercise?.kind ?? "";
  $("lesson").hidden = !lesson;
  if (words === shown) return;
  shown = words;
  if (!lesson || !words) return;
  const [label, action] = lesson.action ?? [];
  fill($("lesson-title"), lesson.title);
  fill($("lesson-text"), withChips(lesson.text));
  Object.assign(fill($("lesson-action"), label), { onclick: action ?? null, hidden: !action });
  announce(words);
}

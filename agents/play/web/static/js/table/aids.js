// The help that the table gives, and when it gives none.

import { state } from "../state.js";
import { splitMove } from "../ui/words.js";

export const advice = () =>
  splitMove(state.hint?.moves[0].move ?? state.exercise?.lesson().move ?? "");
export const offers = (_tool) => !["guide", "puzzle"].includes(state.exercise?.kind ?? "");

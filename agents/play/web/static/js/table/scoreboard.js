// The two scores, and the round between them.

import { nameAt, shown, state } from "../state.js";
import { dayOf } from "../storage/deals.js";
import { saved } from "../storage/store.js";
import { $, fill, h } from "../ui/dom.js";
import { presetName, RIVAL, YOU } from "../ui/words.js";

export function renderScoreboard() {
  const { standing, record } = shown().reply;
  for (const seat of [YOU, RIVAL]) {
    const element = $(`seat-${seat}`);
    const [name, score] = element.children;
    fill(name, nameAt(seat));
    fill(score, standing.scores[seat]);
    const share = Math.min(1, standing.scores[seat] / standing.target);
    element.style.setProperty("--share", String(share));
    element.classList.toggle("to-move", state.table?.to_move === seat);
  }
  const isDaily = !state.exercise && Boolean(dayOf(saved().match?.deal ?? null));
  const rules = standing.rules !== "standard" && h("span", {}, `${presetName(standing.rules)} · `);
  const goal = h("small", {}, " ", isDaily && "Daily · ", rules, `to ${standing.target}`);
  fill($("round-label"), `Round ${record.rounds.length}`, goal);
}

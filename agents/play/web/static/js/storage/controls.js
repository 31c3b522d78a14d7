// The buttons for the player's records and data.

import { nextMatch } from "../screens/next-match.js";
import { state } from "../state.js";
import { addCommands } from "../ui/commands.js";
import { h } from "../ui/dom.js";
import { addTo } from "../ui/places.js";
import { challengeSheet, shareDeal } from "./challenge.js";
import { isOver } from "./copies.js";
import { todaysDeal, unfinishedDaily } from "./deals.js";
import { luckReport } from "./luck.js";
import { dealButtons, openPast } from "./past.js";
import { beginMatch, resumeMatch } from "./session.js";
import { openStatistics } from "./statistics.js";
import { saved } from "./store.js";
import { keepData, yourData } from "./your-data.js";

function playDaily() {
  if (state.busy) return;
  const unfinished = unfinishedDaily(saved());
  if (unfinished) return resumeMatch(unfinished);
  return beginMatch({ rival: nextMatch().rival, deal: todaysDeal(), rules: "standard" });
}

function afterTheMatch() {
  const { match } = saved();
  if (state.exercise || !match || !isOver(match)) return null;
  return [
    match.challenge && challengeSheet(match.challenge, match),
    h("p.links", {}, dealButtons(match, "button.link")),
  ];
}

export function addStorageControls() {
  addCommands({
    statistics: openStatistics,
    past: openPast,
    share() {
      const { match } = saved();
      if (match) shareDeal(match);
    },
    daily: playDaily,
  });
  addTo("settings", yourData);
  addTo("result", afterTheMatch);
  addTo("fair", () => luckReport(saved().results, saved().graded));
  keepData();
}

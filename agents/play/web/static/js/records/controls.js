// The buttons for the player's records and data.

import { challengeSheet, shareDeal } from "../links/share.js";
import { state } from "../state.js";
import { challengesOf, isOver } from "../storage/copies.js";
import { allResults, saved } from "../storage/store.js";
import { addCommands } from "../ui/commands.js";
import { h } from "../ui/dom.js";
import { addTo } from "../ui/places.js";
import { dealButtons, openPast } from "./past.js";
import { openStatistics } from "./statistics.js";
import { luckReport } from "./words.js";
import { keepData, yourData } from "./your-data.js";

function afterTheMatch() {
  const { match } = saved();
  if (state.exercise || !match || !isOver(match)) return null;
  return [
    challengeSheet(challengesOf(match), match),
    h("p.links", {}, dealButtons(match, "button.link")),
  ];
}

export function addRecordControls() {
  addCommands({
    statistics: openStatistics,
    past: openPast,
    share() {
      const { match } = saved();
      if (match) shareDeal(match);
    },
  });
  addTo("settings", yourData);
  addTo("result", afterTheMatch);
  addTo("fair", () => luckReport(allResults(), saved().graded));
  keepData();
}

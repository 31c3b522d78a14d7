// The buttons for the player's records and data.

import { state } from "../state.js";
import { addCommands } from "../ui/commands.js";
import { h } from "../ui/dom.js";
import { addTo } from "../ui/places.js";
import { challengeSheet, shareDeal } from "./challenge.js";
import { challengesOf, isOver } from "./copies.js";
import { luckReport } from "./luck.js";
import { dealButtons, openPast } from "./past.js";
import { openStatistics } from "./statistics.js";
import { allResults, saved } from "./store.js";
import { keepData, yourData } from "./your-data.js";

function afterTheMatch() {
  const { match } = saved();
  if (state.exercise || !match || !isOver(match)) return null;
  return [
    challengeSheet(challengesOf(match), match),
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
  });
  addTo("settings", yourData);
  addTo("result", afterTheMatch);
  addTo("fair", () => luckReport(allResults(), saved().graded));
  keepData();
}

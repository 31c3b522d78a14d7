// The buttons for the player's records and data.

import { nextMatch } from "../screens/next-match.js";
import { state } from "../state.js";
import { addCommands } from "../ui/commands.js";
import { $, fill, h } from "../ui/dom.js";
import { addTo } from "../ui/places.js";
import { todaysDeal } from "./deals.js";
import { shareDeal } from "./links.js";
import { openPast } from "./past.js";
import { beginMatch } from "./session.js";
import { openStatistics } from "./statistics.js";
import { exportAll, saved } from "./store.js";
import { exportRecord, listenToImport } from "./transfer.js";

const dataSection = () =>
  h(
    "section",
    {},
    h("h3", {}, "Your data"),
    h(
      "p.aside",
      {},
      "Your matches, statistics, puzzles and settings stay in this browser. An import adds to them, and asks before it replaces anything.",
    ),
    h(
      "div.buttons",
      {},
      h("button.button", { "data-command": "exportAll" }, "Export"),
      h("button.button", { "data-command": "chooseImport" }, "Import"),
      h(
        "button.button",
        { id: "save-record", "data-command": "exportRecord" },
        "Save match record",
      ),
    ),
    h("input", { id: "import-file", type: "file", accept: ".json,application/json", hidden: "" }),
    h("p", { id: "import-status", role: "status" }),
  );

export function addStorageControls() {
  addCommands({
    statistics: openStatistics,
    past: openPast,
    share: () => shareDeal(),
    daily: () =>
      state.busy || beginMatch({ ...nextMatch(), deal: todaysDeal(), rules: "standard" }),
    exportAll,
    exportRecord: () => exportRecord(),
    chooseImport: () => $("import-file").click(),
  });
  const section = $("settings-more").appendChild(dataSection());
  addTo("settings", () => {
    fill($("import-status"));
    $("save-record").hidden = !saved().match;
    return section;
  });
  listenToImport();
}

// The "Your data" part of the settings, and keeping the browser from erasing that data.

import { isReadyOffline } from "../offline.js";
import { onChange, state } from "../state.js";
import { NewerFormatError } from "../storage/saved.js";
import { exportAll, isBeingSaved, saved } from "../storage/store.js";
import { fill, h } from "../ui/dom.js";
import { dismiss, notify } from "../ui/notices.js";
import { Refusal } from "../workers/ask.js";
import { exportRecord, importFile, NotImported, PartlyDamaged } from "./transfer.js";

/** @import { Child } from "../ui/dom.js" */

/** When this browser's player was last reminded. It is no part of an export. */
const REMINDED = "gin-rummy.reminded";
const REMINDER_MS = 30 * 86_400_000;
const MAY_ERASE =
  "This browser may erase your matches, as Safari does after a week away. Export them. To keep them for good, add the game to your home screen and import them there.";

const status = h("p", { id: "import-status", role: "status" });
const picker = h("input", {
  id: "import-file",
  type: "file",
  accept: ".json,application/json",
  hidden: "",
});
picker.onchange = () => {
  const file = picker.files?.[0];
  picker.value = "";
  if (file) importAndReport(file, false);
};

const saveRecord = h("button.button", {}, "Save match record");
saveRecord.onclick = () => {
  const { match } = saved();
  if (match) exportRecord(match);
};

/** @param {Child[]} words */
const report = (...words) => fill(status, words).scrollIntoView({ block: "center" });

/** @param {File} file @param {boolean} maySkip */
async function importAndReport(file, maySkip) {
  report(`Reading ${file.name}…`);
  /** @param {number} share */
  const onProgress = (share) =>
    fill(status, `Reading ${file.name}… ${Math.floor(share * 10) * 10}%`);
  try {
    report(await importFile(file, maySkip, onProgress));
    saveRecord.hidden = !saved().match;
  } catch (error) {
    const expected = [NotImported, NewerFormatError, Refusal, DOMException];
    if (!(error instanceof Error && expected.some((kind) => error instanceof kind))) throw error;
    const rest = h(
      "button.link",
      { onclick: () => importAndReport(file, true) },
      "Import the rest",
    );
    const refusal = `Nothing was imported from ${file.name}: ${error.message}.`;
    report(refusal, error instanceof PartlyDamaged && [" ", rest]);
  }
}

async function safety() {
  const [isKept, isOffline] = await Promise.all([
    navigator.storage?.persisted?.(),
    isReadyOffline(),
  ]);
  const kept = isKept ? "This browser has agreed to keep them." : MAY_ERASE;
  return `${kept} The game ${isOffline ? "is ready" : "has not been stored"} for offline play.`;
}

export function yourData() {
  const about = h("p.aside", { id: "storage-status" });
  safety().then((words) => fill(about, words));
  saveRecord.hidden = !saved().match;
  const buttons = [
    h("button.button", { onclick: exportAll }, "Export"),
    h("button.button", { onclick: () => picker.click() }, "Import"),
    saveRecord,
  ];
  const intro =
    "Your matches, statistics, puzzles and settings stay in this browser. An import adds to them, and asks before it replaces anything.";
  return h(
    "section.your-data",
    {},
    h("h3", {}, "Your data"),
    h("p.aside", {}, intro),
    about,
    h("div.buttons", {}, buttons),
    picker,
    fill(status),
  );
}

function remind() {
  if (!isBeingSaved() || Date.now() - Number(localStorage.getItem(REMINDED)) < REMINDER_MS) return;
  notify("erasure", MAY_ERASE, { Export: exportAll });
  try {
    localStorage.setItem(REMINDED, String(Date.now()));
  } catch {
    // With storage full, the reminder comes again.
  }
}

/**
 * Ask the browser to keep the data once there is a finished round, since some browsers put the
 * question to the player. If it refuses, tell the player at the end of a match.
 */
export function keepData() {
  /** @type {Promise<boolean> | undefined} */
  let isKept;
  let wasOver = false;
  onChange(async () => {
    const standing = state.exercise ? null : state.reply?.standing;
    const isOver = Boolean(standing?.is_over);
    const hasJustEnded = isOver && !wasOver;
    wasOver = isOver;
    if (!isOver) dismiss("erasure");
    if (standing?.rounds.length) isKept ??= navigator.storage?.persist?.().catch(() => false);
    if (hasJustEnded && !(await isKept)) remind();
  });
}

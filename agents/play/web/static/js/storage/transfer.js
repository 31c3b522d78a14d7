// Files in and out. An import changes nothing unless the whole file is sound.

import { set } from "../state.js";
import { confirm } from "../ui/dialogs.js";
import { $, download, fill, h } from "../ui/dom.js";
import { ask, Refusal } from "../workers/ask.js";
import { addLists, continues, sameJson, samePosition, seat } from "./merging.js";
import { blank, NewerFormatError, newMatch, parseJson, salvage } from "./saved.js";
import { showStoredMatch } from "./session.js";
import { isBeingSaved, saved, update } from "./store.js";
import { catchUp } from "./summaries.js";

const MAX_FILE_MB = 8;

class NotImported extends Error {}

export function exportRecord({ record } = saved().match) {
  download("gin-rummy-match.json", `${JSON.stringify(record)}\n`);
}

/** An export, or a bare match record. The record shows its decks, so it is only for practice. */
async function read(file) {
  if (file.size > MAX_FILE_MB * 2 ** 20) throw new NotImported(`it is over ${MAX_FILE_MB} MB`);
  const found = parseJson(await file.text());
  const isRecord = Object.values(found ?? {}).some(
    (value) => typeof value === "string" && /^\s*gin-record\//i.test(value),
  );
  if (isRecord) return { ...blank(), settings: null, match: newMatch(found, { practice: true }) };
  const { data, damage } = salvage(found);
  if (damage) throw new NotImported(damage);
  return data;
}

/** A sound match may still need a rival that is not on offer here. */
async function canGoOn(match) {
  try {
    catchUp(match, await ask("resume", { record: match.record }));
    return true;
  } catch (error) {
    if (error.kind !== "rival") throw error;
    return false;
  }
}

async function choose(title, sentence, yes) {
  const answer = await confirm(title, h("p", {}, sentence), { yes, no: "Keep mine" });
  if (answer === null) throw new NotImported("you cancelled it");
  return answer;
}

function mayReplaceMatch(match) {
  const { match: current, past } = saved();
  if (samePosition(current, match)) return true;
  const overtakes = (kept) => kept.id === match.id && !continues(match.record, kept.record);
  if (past.some(overtakes)) return false;
  if (!current || current.standing?.over) return true;
  const sentence =
    current.id === match.id
      ? "The file holds another copy of the match in progress."
      : "The file holds a match. Whichever is not on the table is kept in Past matches.";
  return choose("Replace your match?", sentence, "Replace it");
}

function mayReplaceSettings(settings) {
  if (!settings || sameJson(settings, saved().settings)) return false;
  if (sameJson(saved(), blank())) return true;
  return choose(
    "Replace your settings?",
    "The file's settings differ from yours.",
    "Use the file's",
  );
}

/** Going back to an earlier copy of a match, or another line of it, is an undo by another name. */
function markIfTakenBack(match, { match: current, past }) {
  const known = [current, ...past].find((each) => each?.id === match.id);
  if (known) match.assisted ||= known.assisted || !continues(match.record, known.record);
}

async function importFile(file) {
  const { settings, match, ...lists } = await read(file);
  const withMatch = match && (await canGoOn(match)) && (await mayReplaceMatch(match));
  const withSettings = await mayReplaceSettings(settings);
  const [added, isShelved] = update((data) => {
    const before = data.results.length;
    if (withSettings) data.settings = settings;
    if (withMatch) {
      markIfTakenBack(match, data);
      seat(data, match);
    }
    addLists(data, { ...lists, past: [...lists.past, ...(match && !withMatch ? [match] : [])] });
    return [data.results.length - before, data.past.some(({ id }) => id === match?.id)];
  });
  set();
  if (withMatch) await showStoredMatch();
  const taken = `${file.name}${withMatch ? " and its match" : ""}`;
  const areSettingsKept = settings && !sameJson(settings, saved().settings);
  const isWhole = isBeingSaved() && (!match || withMatch) && !areSettingsKept;
  const sentences = [
    `${isWhole ? "Imported" : "Read"} ${taken}.`,
    `New results: ${added}.`,
    match && !withMatch && (isShelved ? "Its match is in Past matches." : "Your match is kept."),
    areSettingsKept && "Your settings are kept.",
    !isBeingSaved() && "None of it could be saved, so it lasts only until this page is closed.",
  ];
  return sentences.filter(Boolean).join(" ");
}

function report(text) {
  fill($("import-status"), text).scrollIntoView({ block: "center" });
}

export function listenToImport() {
  $("import-file").addEventListener("change", async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    report(`Reading ${file.name}…`);
    try {
      report(await importFile(file));
    } catch (error) {
      const expected = [NotImported, NewerFormatError, Refusal, DOMException];
      if (!expected.some((kind) => error instanceof kind)) throw error;
      report(`Nothing was imported from ${file.name}: ${error.message}.`);
    } finally {
      target.value = "";
    }
  });
}

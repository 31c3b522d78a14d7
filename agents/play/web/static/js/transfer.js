// Files in and out. An import changes nothing unless the whole file is sound.

import { Refusal, ask } from "./api.js";
import { confirm } from "./dialogs.js";
import { $, download, fill, h } from "./dom.js";
import { NewerFormatError, mergeResults, newMatch, parseJson, salvage } from "./saved.js";
import { followStore, samePosition } from "./session.js";
import { set, state } from "./state.js";
import { saved, update } from "./store.js";

const MAX_FILE_MB = 8;

class UnreadableError extends Error {}

export function exportRecord() {
  download("gin-rummy-match.json", `${JSON.stringify(saved().match.record)}\n`);
}

/** An export, or a bare match record. The record shows its decks, so it is only for practice. */
async function read(file) {
  if (file.size > MAX_FILE_MB * 2 ** 20) throw new UnreadableError(`it is over ${MAX_FILE_MB} MB`);
  const found = parseJson(await file.text());
  const isRecord = Object.values(found ?? {}).some(
    (value) => typeof value === "string" && /^\s*gin-record\//i.test(value),
  );
  if (isRecord) return { settings: {}, results: [], match: newMatch(found, true) };
  const { data, damage } = salvage(found);
  if (damage) throw new UnreadableError(damage);
  return data;
}

async function mayReplaceMatch(match) {
  const current = saved().match;
  if (!current || state.reply?.standing.is_over || samePosition(current, match)) return true;
  const body = h("p", {}, "The file holds a match. It would replace the one in progress.");
  return confirm("Replace your match?", body, { yes: "Replace it", no: "Keep mine" });
}

async function importFile(file) {
  const { settings, results, match } = await read(file);
  if (match) await ask("resume", { record: match.record });
  const withMatch = match && (await mayReplaceMatch(match));
  const added = update((data) => {
    const before = data.results.length;
    Object.assign(data.settings, settings);
    data.results = mergeResults(data.results, results);
    if (withMatch) {
      // Going back to an earlier copy of the same match is an undo by another name.
      if (data.match?.id === match.id) {
        match.assisted ||= data.match.assisted || !samePosition(data.match, match);
      }
      data.match = match;
    }
    return data.results.length - before;
  });
  set();
  await followStore();
  return `Imported ${file.name}${withMatch ? " and its match" : ""}. New results: ${added}.`;
}

export function listenToImport() {
  $("import-file").addEventListener("change", async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    fill($("import-status"), `Reading ${file.name}…`);
    try {
      fill($("import-status"), await importFile(file));
    } catch (error) {
      const expected = [UnreadableError, NewerFormatError, Refusal, DOMException];
      if (!expected.some((kind) => error instanceof kind)) throw error;
      fill($("import-status"), `Nothing was imported from ${file.name}: ${error.message}.`);
    } finally {
      target.value = "";
    }
  });
}

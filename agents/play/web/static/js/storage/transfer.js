// Files in and out. An import adds to the player's data, and asks before it displaces anything.

import { set } from "../state.js";
import { confirm } from "../ui/dialogs.js";
import { download, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { capitalised, counted, dateText, nameOf, rivalOf } from "../ui/words.js";
import { ask } from "../workers/ask.js";
import { continues, everyMatch, holds, isOver, MATCHES_KEPT } from "./copies.js";
import { progressText, scoreText, timeText } from "./match-words.js";
import { addFile, sameJson, samePosition } from "./merging.js";
import { blank, newMatch, parseJson, salvage } from "./saved.js";
import { showStoredMatch } from "./session.js";
import { isName } from "./shapes.js";
import { isBeingSaved, saved, setAside, update } from "./store.js";
import { catchUp } from "./summaries.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Saved, SavedMatch } from "./saved.js" */
/** @import { Checked } from "./summaries.js" */

const MAX_FILE_MB = 8;
const MAX_RECORDS = 2000;

export class NotImported extends Error {}
/** The rest of the file is sound. */
export class PartlyDamaged extends NotImported {}

/** @param {SavedMatch} match */
export function exportRecord({ record, names }) {
  const text = JSON.stringify(names ? { ...record, players: names } : record);
  download("gin-rummy-match.json", `${text}\n`);
}

/**
 * @param {{record: RecordJson}[]} items
 * @returns {Promise<(Checked | string)[]>} For each, the engine's word on it, or what is wrong.
 */
const check = (items) => ask("check", { records: items.map(({ record }) => record) });

/** @param {any} json It shows its decks, so it is only for practice. @returns {Promise<Saved>} */
async function readRecord(json) {
  const [checked] = await check([{ record: json }]);
  if (typeof checked === "string") throw new NotImported(checked);
  const players = Object.entries(json).find(([key]) => key.trim().toLowerCase() === "players")?.[1];
  const names = players?.every(isName) ? players : null;
  const match = newMatch(checked.record, { practice: true, names, played: Date.now() });
  catchUp(match, checked);
  const same = everyMatch(saved()).find(
    (own) => holds(own, match) && continues(match.record, own.record),
  );
  return { ...blank(), settings: saved().settings, match: structuredClone(same ?? match) };
}

/** @param {any} json @param {boolean} maySkip Damaged matches and puzzles are left out. */
async function readExport(json, maySkip) {
  const { data, damage } = salvage(json);
  if (damage) throw new NotImported(damage);
  const items = [...everyMatch(data), ...data.puzzles];
  if (items.length > MAX_RECORDS) {
    throw new NotImported(`it holds over ${MAX_RECORDS} matches and puzzles`);
  }
  const damaged = new Set();
  for (const [index, checked] of (await check(items)).entries()) {
    const item = items[index];
    if (typeof checked === "string") {
      const day = "played" in item && item.played ? ` of ${dateText(item.played)}` : "";
      const what = "played" in item ? `its match${day}` : "a puzzle in it";
      if (!maySkip) throw new PartlyDamaged(`${what} is damaged: ${checked}`);
      damaged.add(item);
    } else if ("played" in item) catchUp(item, checked);
    else item.record = checked.record;
  }
  if (damaged.has(data.match)) data.match = null;
  data.past = data.past.filter((match) => !damaged.has(match));
  data.puzzles = data.puzzles.filter((puzzle) => !damaged.has(puzzle));
  return data;
}

/** @param {File} file An export, or a bare match record. @param {boolean} maySkip */
async function read(file, maySkip) {
  if (file.size > MAX_FILE_MB * 2 ** 20) throw new NotImported(`it is over ${MAX_FILE_MB} MB`);
  const json = parseJson(await file.text());
  const values = typeof json === "object" ? Object.values(json ?? {}) : [];
  const isRecord = values.some(
    (each) => typeof each === "string" && /^\s*gin-record\//i.test(each),
  );
  return isRecord ? readRecord(json) : readExport(json, maySkip);
}

/** @param {Saved} file @returns {Promise<{record: RecordJson}[]>} What it can mend of ours. */
async function damagedCopies(file) {
  const ids = new Set([...everyMatch(file), ...file.puzzles].map(({ id }) => id));
  const own = [...saved().past, ...saved().puzzles].filter(({ id }) => ids.has(id));
  const checked = await check(own);
  return own.filter((_, index) => typeof checked[index] === "string");
}

/** @param {SavedMatch} match It may need a rival that is not on offer here. */
const canGoOn = ({ record }) =>
  ask("resume", { record }).then(
    () => true,
    (error) => (error.kind === "rival" ? false : Promise.reject(error)),
  );

/** @param {string} title @param {Child} body @param {string} yes */
async function choose(title, body, yes, no = "Keep mine") {
  const answer = await confirm(title, body, { yes, no });
  if (answer === null) throw new NotImported("you cancelled it");
  return answer;
}

/** @param {SavedMatch} own @param {SavedMatch} other */
function comparison(own, other) {
  /** @type {Record<string, (match: SavedMatch) => Child>} */
  const cells = {
    Against: ({ record }) => nameOf(rivalOf(record)),
    Reached: (match) => capitalised(progressText(match)),
    Score: ({ standing }) => standing && scoreText(standing.scores),
    Played: ({ played, names }) => (played && !names ? timeText(played) : "–"),
  };
  const rows = Object.entries(cells).map(([label, cell]) =>
    sheetRow(label, [own, other].map(cell)),
  );
  const kept = "Whichever is not on the table is kept in Past matches.";
  let sentence = `The file holds ${own.id === other.id ? "another line of this" : "another"} match. ${kept}`;
  if (holds(other, own)) sentence = "The file's copy is further on, and has every move of yours.";
  if (holds(own, other)) {
    sentence =
      "The file's copy is older. Going back to it counts as help, and yours is kept in Past matches.";
  }
  const head = sheetHead(["Copy", "Yours", "The file's"]);
  return [h("p", {}, sentence), h("table.sheet.copies", {}, head, h("tbody", {}, rows))];
}

/** @param {SavedMatch} match */
function maySeat(match) {
  const { match: current, past } = saved();
  if (samePosition(current, match)) return true;
  /** @param {SavedMatch} kept */
  const isFurther = (kept) => kept.id === match.id && holds(kept, match) && !holds(match, kept);
  if (past.some(isFurther)) return false;
  if (!current || isOver(current)) return true;
  return choose("Replace your match?", comparison(current, match), "Replace it");
}

/** @param {Saved} file */
function mayReplaceSettings({ settings }) {
  if (sameJson(settings, saved().settings)) return false;
  if (sameJson(saved(), blank())) return true;
  const body = h("p", {}, "The file's settings differ from yours.");
  return choose("Replace your settings?", body, "Use the file's");
}

/** @param {Saved} file Its matches may push the player's oldest past the limit. */
async function agreeToCrowding(file) {
  const merged = structuredClone(saved());
  addFile(merged, file, false);
  const lost = saved().past.filter((own) => !everyMatch(merged).some((copy) => holds(copy, own)));
  if (!lost.length) return;
  const sentence = `Only the latest ${MATCHES_KEPT} finished matches keep their moves. With this file's, ${counted(lost.length, "result")} of yours would be left without them.`;
  if (!(await choose("Make room?", h("p", {}, sentence), "Import", "Cancel"))) {
    throw new NotImported("you cancelled it");
  }
}

/** @param {File} source @param {boolean} maySkip @returns {Promise<string>} What was done. */
export async function importFile(source, maySkip) {
  const file = await read(source, maySkip);
  const { match, settings } = file;
  const damaged = await damagedCopies(file);
  await agreeToCrowding(file);
  const withMatch = Boolean(match && (await canGoOn(match)) && (await maySeat(match)));
  const withSettings = await mayReplaceSettings(file);
  const added = update((data) => {
    const before = data.results.length;
    if (damaged.length) {
      /** @param {{record: RecordJson}} item */
      const isSound = ({ record }) => !damaged.some((each) => sameJson(each.record, record));
      setAside(damaged, "the file had a sound copy");
      Object.assign(data, {
        past: data.past.filter(isSound),
        puzzles: data.puzzles.filter(isSound),
      });
    }
    if (withSettings) data.settings = settings;
    addFile(data, file, withMatch);
    return data.results.length - before;
  });
  set();
  if (withMatch) await showStoredMatch();
  const isShelved = saved().past.some(({ id }) => id === match?.id);
  const areSettingsKept = !sameJson(settings, saved().settings);
  const isWhole = isBeingSaved() && (!match || withMatch) && !areSettingsKept && !maySkip;
  const sentences = [
    `${isWhole ? "Imported" : "Read"} ${source.name}${withMatch ? " and its match" : ""}.`,
    `New results: ${added}.`,
    match && !withMatch && (isShelved ? "Its match is in Past matches." : "Your match is kept."),
    maySkip && "What was damaged is left out.",
    areSettingsKept && "Your settings are kept.",
    !isBeingSaved() && "None of it could be saved, so it lasts only until this page is closed.",
  ];
  return sentences.filter(Boolean).join(" ");
}

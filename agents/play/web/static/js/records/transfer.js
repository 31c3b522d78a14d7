// Files in and out. An import adds to the player's data, and asks before it displaces anything.

import { set } from "../state.js";
import { continues, countAsHelp, everyMatch, holds, isOver, sameDeal } from "../storage/copies.js";
import { addFile, sameJson, samePosition } from "../storage/merging.js";
import { blank, newMatch, parseJson, salvage } from "../storage/saved.js";
import { showStoredMatch } from "../storage/session.js";
import { isName } from "../storage/shapes.js";
import {
  allResults,
  archive,
  archivedOn,
  isBeingSaved,
  saved,
  setAside,
  unlessBlocked,
  update,
} from "../storage/store.js";
import { catchUp } from "../storage/summaries.js";
import { confirm, savedPosition } from "../ui/dialogs.js";
import { download, h } from "../ui/dom.js";
import { sheetHead, sheetRow } from "../ui/figures.js";
import { capitalised, dateText, nameOf, rivalOf } from "../ui/words.js";
import { ask } from "../workers/ask.js";
import { progressText, scoreText, timeText } from "./words.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Saved, SavedMatch } from "../storage/saved.js" */
/** @import { Checked } from "../storage/summaries.js" */

/** Chromium's longest string is 512 MB. A match takes about 4 kB. */
const MAX_FILE_MB = 500;
/** The engine checks this many records at a time, which leaves it free for moves in between. */
const RECORDS_A_CHECK = 250;

const CHANGED_MEANWHILE = "your game changed in another tab meanwhile, so please try again";

export class NotImported extends Error {}
/** Some of a file is damaged, and the player may choose to import the rest. */
export class PartlyDamaged extends NotImported {}

/** @param {SavedMatch} match */
export function exportRecord({ record, names }) {
  const text = JSON.stringify(names ? { ...record, players: names } : record);
  download("gin-rummy-match.json", `${text}\n`);
}

/**
 * @param {{record: RecordJson}[]} items
 * @returns {Promise<(Checked | string)[]>} For each, how it stands, or what is wrong with it.
 */
const check = (items) => ask("check", { records: items.map(({ record }) => record) });

/**
 * A `gin-record` file shows its decks to whoever opens it, so its match is not counted.
 * @param {any} json @returns {Promise<Saved>}
 */
async function readRecord(json) {
  const [checked] = await check([{ record: json }]);
  if (typeof checked === "string") throw new NotImported(checked);
  const players = Object.entries(json).find(([key]) => key.trim().toLowerCase() === "players")?.[1];
  const names = players?.every(isName) ? players : null;
  const match = newMatch(checked.record, { practice: true, names, played: Date.now() });
  catchUp(match, checked);
  const known = [...everyMatch(saved()), ...(await archivedOn(match.record))];
  const same = known.find((own) => holds(own, match) && continues(match.record, own.record));
  return { ...blank(), settings: saved().settings, match: structuredClone(same ?? match) };
}

/**
 * @param {any} json @param {boolean} maySkip Whatever is damaged is left out.
 * @param {(share: number) => void} onProgress
 */
async function readExport(json, maySkip, onProgress) {
  const { data, damage, isForeign } = salvage(json);
  if (isForeign) throw new NotImported(damage);
  if (damage && !maySkip) throw new PartlyDamaged(damage);
  const items = [...everyMatch(data), ...data.puzzles];
  const damaged = new Set();
  for (let start = 0; start < items.length; start += RECORDS_A_CHECK) {
    if (start) onProgress(start / items.length);
    const batch = items.slice(start, start + RECORDS_A_CHECK);
    for (const [index, checked] of (await check(batch)).entries()) {
      const item = batch[index];
      if (typeof checked === "string") {
        const day = "played" in item && item.played ? ` of ${dateText(item.played)}` : "";
        const what = "played" in item ? `its match${day}` : "a puzzle in it";
        if (!maySkip) throw new PartlyDamaged(`${what} is damaged: ${checked}`);
        damaged.add(item);
        continue;
      }
      // Keeping the parsed record, where it is the same, spares a second copy of the file in memory.
      if (!sameJson(item.record, checked.record)) item.record = checked.record;
      if ("played" in item) catchUp(item, { ...checked, record: item.record });
    }
  }
  if (damaged.has(data.match)) data.match = null;
  data.past = data.past.filter((match) => !damaged.has(match));
  data.puzzles = data.puzzles.filter((puzzle) => !damaged.has(puzzle));
  return data;
}

/**
 * @param {File} file An export, or a bare match record.
 * @param {boolean} maySkip @param {(share: number) => void} onProgress
 */
async function read(file, maySkip, onProgress) {
  if (file.size > MAX_FILE_MB * 2 ** 20) throw new NotImported(`it is over ${MAX_FILE_MB} MB`);
  const json = parseJson(await file.text());
  const values = typeof json === "object" ? Object.values(json ?? {}) : [];
  const isRecord = values.some(
    (each) => typeof each === "string" && /^\s*gin-record\//i.test(each),
  );
  return isRecord ? readRecord(json) : readExport(json, maySkip, onProgress);
}

/**
 * The player's own matches and puzzles that are damaged, and of which the file has a copy.
 * @param {Saved} file @returns {Promise<{record: RecordJson}[]>}
 */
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

/**
 * @param {string} title @param {Child} body @param {string} yes
 * @param {() => unknown} about What agreeing would replace.
 */
async function choose(title, body, yes, about) {
  const asked = JSON.stringify(about());
  const answer = await confirm(title, body, { yes, no: "Keep mine", about });
  if (answer !== null) return answer;
  throw new NotImported(asked === JSON.stringify(about()) ? "you cancelled it" : CHANGED_MEANWHILE);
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

/**
 * Whether the file's match goes on the table.
 * @param {SavedMatch} match @param {SavedMatch[]} archived The archive's matches on its deal.
 */
function maySeat(match, archived) {
  const { match: current, past } = saved();
  if (samePosition(current, match)) return true;
  /** @param {SavedMatch} kept */
  const isFurther = (kept) => kept.id === match.id && holds(kept, match) && !holds(match, kept);
  if ([...past, ...archived].some(isFurther)) return false;
  if (!current || isOver(current)) return true;
  return choose("Replace your match?", comparison(current, match), "Replace it", savedPosition);
}

/** @param {Saved} file */
function mayReplaceSettings({ settings }) {
  if (sameJson(settings, saved().settings)) return false;
  if (sameJson(saved(), blank())) return true;
  const body = h("p", {}, "The file's settings differ from yours.");
  return choose("Replace your settings?", body, "Use the file's", () => saved().settings);
}

/**
 * @param {File} source @param {boolean} maySkip Whatever is damaged is left out.
 * @param {(share: number) => void} onProgress It is told how much of a long file has been checked.
 * @returns {Promise<string>} What was done.
 */
export async function importFile(source, maySkip, onProgress) {
  const file = await read(source, maySkip, onProgress);
  const { match, settings } = file;
  const damaged = await damagedCopies(file);
  const archived = match ? await archivedOn(match.record) : [];
  const maySit = Boolean(match && (await canGoOn(match)) && (await maySeat(match, archived)));
  const agreed = savedPosition();
  const withSettings = await mayReplaceSettings(file);
  await unlessBlocked(archive.refresh());
  const before = allResults().length;
  if ((await unlessBlocked(archive.takeOlderOfFile(file))) === null) {
    throw new NotImported("this browser's storage is blocked, or has no room for so many matches");
  }
  const onTable = [match, saved().match].flatMap((each) => (each ? archivedOn(each.record) : []));
  const onTheirDeals = (await Promise.all(onTable)).flat();
  const withMatch = update((data) => {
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
    // If another tab has played on since the player agreed, its match stays on the table.
    const isSeated = maySit && sameJson(agreed, savedPosition());
    addFile(data, file, isSeated);
    const { match: seated } = data;
    if (seated)
      countAsHelp(
        seated,
        onTheirDeals.filter(({ record }) => sameDeal(record, seated.record)),
      );
    return isSeated;
  });
  const added = allResults().length - before;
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

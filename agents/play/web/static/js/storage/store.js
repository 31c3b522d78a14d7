// The player's data in this tab, and what the player is told when it is at risk.

import { set } from "../state.js";
import { download } from "../ui/dom.js";
import { dismiss, notify } from "../ui/notices.js";
import { Archive, joined } from "./archive.js";
import { database } from "./database.js";
import { Keeper } from "./keeper.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Saved } from "./saved.js" */

const keeper = new Keeper(() => localStorage);
/** @type {BroadcastChannel | undefined} IndexedDB has no event that tells other tabs of a change. */
let archiveNews;
export const archive = new Archive(database, () => archiveNews?.postMessage(null));
/** The last damage and unsaved position that the player was told of, and the data last exported. */
const known = { damage: "", unsaved: "", exported: "" };

/** The settings, the match on the table, and what is too recent for the archive. */
export const saved = () => keeper.data;
/** Recent and archived results, oldest first. */
export const allResults = () => archive.resultsWith(saved());
export const isBeingSaved = () => !keeper.hasFailed && !keeper.isBlocked && !keeper.newer;

/**
 * What a request to the archive gives, or null if the browser's database is blocked or full.
 * @template T
 * @param {Promise<T>} request
 */
export const unlessBlocked = (request) =>
  request.catch((error) => (error instanceof DOMException ? null : Promise.reject(error)));

/** @param {RecordJson | number} deal A match on the deal, or the deal's number. */
export const archivedOn = async (deal) => (await unlessBlocked(archive.matchesOn(deal))) ?? [];

let isArchiving = false;

/** If this fails, nothing leaves localStorage, and the next save tries again. */
async function archiveOlder() {
  if (isArchiving || keeper.newer) return;
  isArchiving = true;
  try {
    await unlessBlocked(archive.takeOlder(saved(), update));
  } finally {
    isArchiving = false;
  }
}

export async function exportAll() {
  // This is copied before the archive is read, so whatever is archived meanwhile is in one of them.
  const recent = structuredClone(saved());
  const archived = await unlessBlocked(archive.read());
  known.exported = JSON.stringify(recent);
  download("gin-rummy-data.json", JSON.stringify(archived ? joined(recent, archived) : recent));
  if (archived || keeper.isBlocked) return dismiss("export");
  notify("export", "This browser's database cannot be read, so the file has only recent matches.");
}

function offerDamaged() {
  const texts = keeper.damaged;
  known.damage = keeper.damage;
  if (!texts.length) return;
  const why = keeper.damage && `: ${keeper.damage}`;
  notify("damaged", `Some saved data was damaged and has been set aside${why}.`, {
    Download: () => download("gin-rummy-damaged.txt", texts.join("\n")),
    Delete() {
      keeper.deleteDamaged();
      update(() => {});
      dismiss("damaged");
    },
  });
}

/** A warning that is dismissed comes back with the next move that is not saved. */
function warn() {
  if (keeper.damage !== known.damage) offerDamaged();
  const unsaved = isBeingSaved() ? "" : JSON.stringify(saved().match?.record ?? null);
  if (unsaved === known.unsaved) return;
  known.unsaved = unsaved;
  const actions = { Export: exportAll };
  if (!unsaved) {
    dismiss("storage");
    dismiss("newer");
  } else if (keeper.newer) {
    const text = `Your saved data is left as it is, and nothing new is saved: ${keeper.newer}.`;
    notify("newer", text, actions);
  } else {
    notify("storage", "Storage is blocked or full, so your game is not being saved.", actions);
  }
}

/**
 * Apply `change` to the very latest data, and save it. Returns what `change` returns.
 * @template T
 * @param {(data: Saved) => T} change
 */
export function update(change) {
  const outcome = keeper.update(change);
  warn();
  archiveOlder();
  return outcome;
}

/** @param {unknown} damaged A copy is kept for the player to download. @param {string} reason */
export function setAside(damaged, reason) {
  keeper.setAside(JSON.stringify(damaged), reason);
}

/** @param {() => unknown} onChangeElsewhere */
export function openStore(onChangeElsewhere) {
  keeper.refresh();
  offerDamaged();
  warn();
  const lookInArchive = () => unlessBlocked(archive.refresh()).then(() => set());
  archiveNews = new BroadcastChannel("gin-rummy-archive");
  archiveNews.onmessage = lookInArchive;
  lookInArchive().then(archiveOlder);
  const look = () => {
    keeper.refresh();
    warn();
    onChangeElsewhere();
  };
  addEventListener("storage", look);
  // A page restored by the Back button has missed the events.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    look();
    lookInArchive();
  });
  addEventListener("beforeunload", (event) => {
    if (keeper.isUnsaved && known.exported !== JSON.stringify(saved())) event.preventDefault();
  });
}

// The player's data, under one key of localStorage, so that every save is all or nothing.
// If storage is blocked or full, the data lives on in memory.

import { download } from "../ui/dom.js";
import { dismiss, notify } from "../ui/notices.js";
import { reconcile } from "./merging.js";
import { blank, NewerFormatError, parseJson, salvage } from "./saved.js";

const KEY = "gin-rummy";
const DAMAGED = "gin-rummy.damaged.";

let data = blank();
let lastSeen = null;
let unsaved = false;
/** Set when storage holds the only copy of something that must not be overwritten. */
let readOnly = false;
const damagedInMemory = [];

export const saved = () => data;
export const isBeingSaved = () => !unsaved && !readOnly;

export function exportAll() {
  download("gin-rummy-data.json", JSON.stringify(data));
}

function warnUnsaved() {
  if (!unsaved) {
    const text = "This browser's storage is blocked or full, so your game is not being saved.";
    notify("storage", `${text} You can play on, and export it.`, { Export: exportAll });
  }
  unsaved = true;
}

function write() {
  if (readOnly) return;
  try {
    const text = JSON.stringify(data);
    localStorage.setItem(KEY, text);
    lastSeen = text;
    unsaved = false;
    dismiss("storage");
  } catch {
    warnUnsaved();
  }
}

function damagedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(DAMAGED));
  } catch {
    return [];
  }
}

function offerDamaged(reason) {
  const texts = [...damagedKeys().map((key) => localStorage.getItem(key)), ...damagedInMemory];
  if (!texts.length) return;
  const why = reason ? `: ${reason}` : "";
  notify("damaged", `Some saved data was damaged and has been set aside${why}.`, {
    Download: () => download("gin-rummy-damaged.txt", texts.join("\n")),
    Delete() {
      for (const key of damagedKeys()) localStorage.removeItem(key);
      if (damagedInMemory.splice(0).length) readOnly = false;
      write();
      dismiss("damaged");
    },
  });
}

function setAside(text, reason) {
  try {
    localStorage.setItem(DAMAGED + Date.now(), text);
  } catch {
    damagedInMemory.push(text);
    readOnly = true;
    warnUnsaved();
  }
  offerDamaged(reason);
}

const decode = (text) => (text === null ? { data: blank() } : salvage(parseJson(text)));

/** Take in whatever another tab has saved since we last looked. */
function refresh() {
  let text;
  try {
    text = localStorage.getItem(KEY);
  } catch {
    return warnUnsaved();
  }
  if (text === lastSeen) return;
  const before = lastSeen;
  lastSeen = text;
  try {
    const found = decode(text);
    data = unsaved ? reconcile(decode(before).data, data, found.data) : found.data;
    if (found.damage) {
      setAside(text, found.damage);
      write();
    }
  } catch (error) {
    if (!(error instanceof NewerFormatError)) throw error;
    readOnly = true;
    notify(
      "newer",
      `Your saved data is left as it is, and nothing new is saved: ${error.message}.`,
    );
  }
}

/** Apply `change` to the very latest data and save it. Returns what `change` returns. */
export function update(change) {
  refresh();
  const outcome = change(data);
  write();
  return outcome;
}

/** Keep a copy of a match that the engine cannot replay, and carry on without it. */
export function setMatchAside(reason) {
  setAside(JSON.stringify(data), reason);
  data.match = null;
  write();
}

export function openStore(onChangeElsewhere) {
  offerDamaged();
  refresh();
  const look = () => {
    refresh();
    onChangeElsewhere();
  };
  addEventListener("storage", look);
  // A page restored by the Back button has missed the events.
  addEventListener("pageshow", (event) => event.persisted && look());
}

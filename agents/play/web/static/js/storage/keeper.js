// One tab's copy of the player's recent data. It is under one key of localStorage, so every save is all
// or nothing. If storage is blocked or full, the data lives on in memory.

import { hasMissed } from "./copies.js";
import { addFile, reconcile, tidy } from "./merging.js";
import { blank, NewerFormatError, parseJson, salvage } from "./saved.js";

/** @import { Saved } from "./saved.js" */

const KEY = "gin-rummy";
const DAMAGED = "gin-rummy.damaged.";

/** @param {string | null} text */
const decode = (text) => (text === null ? { data: blank() } : salvage(parseJson(text)));

export class Keeper {
  data = blank();
  /** Memory holds something that storage does not. */
  isUnsaved = false;
  /** The last save did not work. */
  hasFailed = false;
  /** Storage cannot even be read. */
  isBlocked = false;
  /** Why storage is left alone, if a newer version of the game wrote it. */
  newer = "";
  /** What was wrong with the last thing to be set aside. */
  damage = "";
  /** @type {string[]} Damaged texts with no room for a copy. Storage is not overwritten meanwhile. */
  #damagedInMemory = [];
  /** @type {string | null} The text in storage that `data` comes from. */
  #base = null;
  #storage;

  /** @param {() => Storage} storage It is a function because even reading `localStorage` may throw. */
  constructor(storage) {
    this.#storage = storage;
  }

  /** Take in whatever another tab has saved since we last looked. */
  refresh() {
    let text;
    try {
      text = this.#storage().getItem(KEY);
    } catch {
      this.isBlocked = true;
      return;
    }
    if (text === this.#base) return;
    if (text === null) {
      // Any other page of this origin can clear it. The next save puts it back.
      [this.#base, this.isUnsaved] = [null, true];
      return;
    }
    try {
      const { data, damage } = decode(text);
      tidy(data);
      const isStale = !this.isUnsaved && hasMissed(data, this.data.match);
      if (isStale) addFile(data, this.data, true);
      this.data = this.isUnsaved ? reconcile(decode(this.#base).data, this.data, data) : data;
      [this.#base, this.newer] = [text, ""];
      if (damage) this.setAside(text, damage);
      if (damage || isStale) this.#write();
    } catch (error) {
      if (!(error instanceof NewerFormatError)) throw error;
      this.newer = error.message;
    }
  }

  #write() {
    [this.isUnsaved, this.hasFailed] = [true, true];
    if (this.newer || this.#damagedInMemory.length) return;
    try {
      const text = JSON.stringify(this.data);
      this.#storage().setItem(KEY, text);
      [this.#base, this.isUnsaved, this.hasFailed] = [text, false, false];
    } catch {
      // It is tried again at the next change.
    }
  }

  /**
   * Apply `change` to the very latest data, and save it. Returns what `change` returns.
   * @template T
   * @param {(data: Saved) => T} change
   */
  update(change) {
    this.refresh();
    const outcome = change(this.data);
    tidy(this.data);
    this.#write();
    return outcome;
  }

  /** @param {string} text A copy of something damaged. @param {string} reason */
  setAside(text, reason) {
    this.damage = reason;
    try {
      this.#storage().setItem(DAMAGED + Date.now(), text);
    } catch {
      this.#damagedInMemory.push(text);
    }
  }

  #damagedKeys() {
    const keys = this.isBlocked ? [] : Object.keys(this.#storage());
    return keys.filter((key) => key.startsWith(DAMAGED));
  }

  get damaged() {
    const stored = this.#damagedKeys().map((key) => this.#storage().getItem(key));
    return [...stored, ...this.#damagedInMemory];
  }

  deleteDamaged() {
    for (const key of this.#damagedKeys()) this.#storage().removeItem(key);
    [this.#damagedInMemory, this.damage] = [[], ""];
  }
}

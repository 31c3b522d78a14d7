// Older matches and results. Every move rewrites all that is in localStorage, so only recent ones
// stay there, and the rest move to a database.
//
// Something leaves localStorage only once the database has it, and leaves the database only when the
// player deletes it. So it may be in both for a while, and whoever reads both merges the copies.

import { covers, deckOf, distinct, groupBy } from "./copies.js";
import { firstToEnd, mergeResults, tidy } from "./merging.js";
import { digest } from "./saved.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Change, Database, Row } from "./database.js" */
/** @import { Result, Saved, SavedMatch } from "./saved.js" */
/** @typedef {Pick<Saved, "past" | "results">} Lists */

/** What stays in localStorage: about 90 matches in 400 kB, and their results and more in 150 kB. */
const RECENT = { rounds: 600, results: 500 };
/** A list is cut back only when it is this many times too long, so that it happens seldom. */
const SLACK = 1.25;

/**
 * The first items of a list that is too long, up to those that fit in `room`.
 * @template T
 * @param {T[]} items Oldest first. @param {number} room @param {(item: T) => number} sizeOf
 */
function overflow(items, room, sizeOf) {
  let [size, count] = [items.reduce((sum, item) => sum + sizeOf(item), 0), 0];
  if (size <= room * SLACK) return [];
  while (size > room) size -= sizeOf(items[count++]);
  return items.slice(0, count);
}

/** @param {Row | undefined} row @returns {SavedMatch[]} */
const copiesIn = (row) => (row ? JSON.parse(row.text) : []);

/** @param {RecordJson} record */
const tagOf = (record) => digest(deckOf(record));

/** @param {string} id @param {SavedMatch[]} copies @returns {Row | null} */
function matchRow(id, copies) {
  const tags = copies.flatMap(({ record, deal }) => [tagOf(record), deal ?? []].flat());
  return copies.length ? { id, tags, text: JSON.stringify(copies) } : null;
}

/** @param {Lists} lists @returns {Change[]} */
const additions = ({ past, results }) => [
  ...[...groupBy(past, ({ id }) => id)].map(
    /** @returns {Change} */
    ([id, copies]) => ({
      table: "past",
      id,
      edit: (row) => matchRow(id, distinct([...copiesIn(row), ...copies])),
    }),
  ),
  ...results.map(
    /** @returns {Change} */
    (result) => ({
      table: "results",
      id: result.id,
      edit(row) {
        const kept = row ? firstToEnd(JSON.parse(row.text), result) : result;
        return { id: result.id, tags: [], text: JSON.stringify(kept) };
      },
    }),
  ),
];

/**
 * Recent and archived data as one, with nothing in it twice.
 * @param {Saved} recent It is left as it is. @param {Lists} archived
 */
export function joined(recent, { past, results }) {
  const data = structuredClone(recent);
  [data.past, data.results] = [past.concat(data.past), results.concat(data.results)];
  tidy(data);
  return data;
}

export class Archive {
  /** Whether it held nothing when it was last looked at. */
  isEmpty = true;
  /** @type {Result[]} They are kept in memory too, since they are small and often shown. */
  #results = [];
  #database;
  #onChange;
  #recent;

  /** @param {Database} database @param {() => unknown} onChange It is called after each write. */
  constructor(database, onChange, recent = RECENT) {
    this.#database = database;
    this.#onChange = onChange;
    this.#recent = recent;
  }

  /** Take in whatever has been archived, here or in another tab. */
  async refresh() {
    this.#results = (await this.#database.all("results")).map(({ text }) => JSON.parse(text));
    this.isEmpty = !this.#results.length && !(await this.#database.count("past"));
  }

  /** Every result, oldest first. @param {Saved} recent */
  resultsWith = ({ results, graded }) =>
    this.#results.length ? mergeResults(this.#results.concat(results), graded) : results;

  /** @returns {Promise<Lists>} */
  async read() {
    await this.refresh();
    return { past: (await this.#database.all("past")).flatMap(copiesIn), results: this.#results };
  }

  /** @param {RecordJson | number} deal A match on the deal, or the deal's number. */
  async matchesOn(deal) {
    const isNumber = typeof deal === "number";
    const rows = await this.#database.find("past", isNumber ? deal : tagOf(deal));
    return rows
      .flatMap(copiesIn)
      .filter(({ record }) => isNumber || deckOf(record) === deckOf(deal));
  }

  /** @param {Change[]} changes */
  async #change(changes) {
    if (!changes.length) return;
    await this.#database.change(changes);
    await this.refresh();
    this.#onChange();
  }

  /** @param {Lists} lists Both are oldest first. @returns {Lists} */
  #olderOf({ past, results }) {
    return {
      past: overflow(past, this.#recent.rounds, ({ record }) => record.rounds?.length || 1),
      results: overflow(results, this.#recent.results, () => 1),
    };
  }

  /**
   * Move the older part of the stored data here. Whatever changes meanwhile stays in both places.
   * @param {Saved} recent @param {(change: (data: Saved) => void) => void} update It saves a change.
   */
  async takeOlder(recent, update) {
    const { past, results } = structuredClone(this.#olderOf(recent));
    const taken = new Set([...past, ...results].map((item) => JSON.stringify(item)));
    if (!taken.size) return;
    await this.#change(additions({ past, results }));
    /** @param {object} item */
    const stays = (item) => !taken.has(JSON.stringify(item));
    update((data) => {
      [data.past, data.results] = [data.past.filter(stays), data.results.filter(stays)];
    });
  }

  /** Move the older part of a file here, so that the rest fits in localStorage. @param {Saved} file */
  async takeOlderOfFile(file) {
    tidy(file);
    const older = this.#olderOf(file);
    await this.#change(additions(older));
    file.past.splice(0, older.past.length);
    file.results.splice(0, older.results.length);
  }

  /** Delete the copy that the player was shown, and any earlier state of it. @param {SavedMatch} seen */
  async remove(seen) {
    const covered = (await this.matchesOn(seen.record)).filter((copy) => covers(seen, copy));
    /** @param {Row | undefined} row */
    const others = (row) => copiesIn(row).filter((copy) => !covers(seen, copy));
    await this.#change(
      covered.map(({ id }) => ({ table: "past", id, edit: (row) => matchRow(id, others(row)) })),
    );
  }
}

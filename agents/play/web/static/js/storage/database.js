// The archive's tables in IndexedDB, which has room for far more than localStorage's few megabytes.

/**
 * @typedef {"past" | "results"} TableName
 *
 * @typedef {object} Row
 * @property {string} id The id of a match.
 * @property {(string | number)[]} tags What `find` can find the row by.
 * @property {string} text JSON, which browsers store far faster than the objects that it describes.
 *
 * @typedef {(row: Row | undefined) => Row | null} Edit It returns null to delete the row.
 * @typedef {{table: TableName, id: string, edit: Edit}} Change
 * @typedef {typeof database} Database
 */

const NAME = "gin-rummy";
/** @type {TableName[]} */
const TABLES = ["past", "results"];
/** Browsers limit the size of one answer, so a table is read this many rows at a time. */
const ROWS_A_READ = 2000;

/** @type {Promise<IDBDatabase> | null} */
let connection = null;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => {
    for (const name of TABLES) {
      const table = request.result.createObjectStore(name, { keyPath: "id" });
      table.createIndex("tags", "tags", { multiEntry: true });
    }
  };
  const opened = await outcome(request);
  opened.onversionchange = () => opened.close();
  return opened;
}

/** @param {IDBTransactionMode} mode */
async function begin(mode) {
  connection ??= connect();
  try {
    // With "strict", a write is on disk before localStorage gives up its own copy.
    return (await connection).transaction(TABLES, mode, { durability: "strict" });
  } catch (error) {
    connection = null;
    throw error;
  }
}

/** Each method rejects with a DOMException if storage is blocked or full. */
export const database = {
  /** @param {TableName} name */
  count: async (name) => outcome((await begin("readonly")).objectStore(name).count()),

  /** @param {TableName} name @returns {Promise<Row[]>} */
  async all(name) {
    const table = (await begin("readonly")).objectStore(name);
    const rows = [];
    for (let range = null; ; range = IDBKeyRange.lowerBound(rows.at(-1).id, true)) {
      /** @type {any[]} */
      const more = await outcome(table.getAll(range, ROWS_A_READ));
      rows.push(...more);
      if (more.length < ROWS_A_READ) return rows;
    }
  },

  /** @param {TableName} name @param {string | number} tag @returns {Promise<Row[]>} */
  find: async (name, tag) =>
    outcome((await begin("readonly")).objectStore(name).index("tags").getAll(tag)),

  /** Make all of these changes, or none. @param {Change[]} changes @returns {Promise<void>} */
  async change(changes) {
    const transaction = await begin("readwrite");
    for (const { table: name, id, edit } of changes) {
      const table = transaction.objectStore(name);
      const request = table.get(id);
      request.onsuccess = () => {
        const row = edit(request.result);
        if (!row) table.delete(id);
        else if (row.text !== request.result?.text) table.put(row);
      };
    }
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
    });
  },
};

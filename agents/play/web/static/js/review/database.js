// Finished reviews in IndexedDB, so that they outlive a reload. They can all be worked out again,
// so a database that is blocked, full or cleared costs only time.

/** @import { RoundReview } from "../engine/types.js" */

const NAME = "gin-rummy-reviews";
const STORE = "reviews";
/** At about 50 kB each. */
const KEPT = 200;

/** @type {Promise<IDBDatabase> | undefined} */
let opening;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function open() {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () =>
    request.result.createObjectStore(STORE, { autoIncrement: true }).createIndex("key", "key");
  return outcome(request);
}

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  opening ??= open();
  return (await opening).transaction(STORE, mode).objectStore(STORE);
}

/** @param {string} key @returns {Promise<RoundReview | undefined>} */
export const keptReview = (key) =>
  store("readonly")
    .then((reviews) => outcome(reviews.index("key").get(key)))
    .then((row) => row?.review)
    .catch(() => undefined);

/** @param {string} key @param {RoundReview} review */
export const keepReview = (key, review) =>
  store("readwrite")
    .then(async (reviews) => {
      const number = Number(await outcome(reviews.add({ key, review })));
      reviews.delete(IDBKeyRange.upperBound(number - KEPT));
    })
    .catch(() => undefined);

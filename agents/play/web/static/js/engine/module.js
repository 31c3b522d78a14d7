// The project's compiled code, as WebAssembly. Nothing here may be used until `start` is done.

import { Heap, wordsOf } from "./memory.js";

/** @import { Arrays, Data, Models } from "./data.js" */
/** @import { Constants, Entries, Records } from "./generated.js" */

const FRAME_WORDS = 1024;
const SPARE_BYTES = 2 ** 20;
/** Room for the steps of 400 rounds that each use the whole stock. */
const LOAN_BYTES = 2 ** 24;

/** @type {Data} Layouts, constants, presets and sentences. */
export let data;
/** @type {Constants} The compiled code's constants, by their names in Python. */
export let C;
/** Each entry point, by its name in Python. */
export const call = /** @type {Entries} */ ({});

/** @type {Heap} */
let heap;
/** @type {Uint8Array} */
let loan;
const models = new Map();

/** A file that did not arrive. Asking again may help. */
export class AwayError extends Error {}

/** @param {string} name @param {string} [integrity] */
async function download(name, integrity) {
  try {
    const url = new URL(`../../engine/${name}`, import.meta.url);
    const response = await fetch(url, { integrity, cache: "no-cache" });
    if (response.ok) return await response.arrayBuffer();
  } catch {
    // Reported below, like a bad status.
  }
  throw new AwayError(`${name} did not arrive`);
}

/**
 * Zeros: a record by its name in Python, or an array of records or of a NumPy type.
 * @type {{
 *   <K extends keyof Records>(kind: K): Records[K],
 *   <K extends keyof Records>(kind: K, length: number): Records[K][],
 *   <K extends keyof Arrays>(kind: K, length: number): Arrays[K],
 * }}
 */
export const zeros = (/** @type {string} */ kind, /** @type {number[]} */ ...shape) =>
  heap.zeros(data.records[kind] ?? kind, shape);

/**
 * Zeroed records that last until the next are borrowed, or null if there are too many.
 * @template {keyof Records} K
 * @param {K} kind @param {number} count
 * @returns {Records[K][] | null}
 */
export function borrow(kind, count) {
  const layout = data.records[kind];
  if (count * layout.size > LOAN_BYTES) return null;
  return heap.at(loan.fill(0, 0, count * layout.size).byteOffset, layout, [count]);
}

/**
 * What `make` returns, made at the first call. Buffers are kept so, since none is ever freed.
 * @template T
 * @param {() => T} make
 */
export function once(make) {
  /** @type {T} */
  let made;
  return () => (made ??= make());
}

/**
 * A network or work space. Each is fetched only when it is first needed.
 * @template {string} K
 * @param {K} name
 * @returns {Promise<Models[K]>}
 */
export function model(name) {
  if (!models.has(name)) {
    const image = data.models[name];
    const content = image.integrity
      ? download(`${name}.bin`, image.integrity)
      : Promise.resolve(new ArrayBuffer(0));
    const loading = content.then((bytes) => heap.unpack(image, bytes));
    loading.catch(() => models.delete(name));
    models.set(name, loading);
  }
  return models.get(name);
}

/** @param {Record<string, (...addresses: bigint[]) => number>} exports */
function bind(exports) {
  const [frame, returned, raised] = [FRAME_WORDS, 64, 1].map((words) => zeros("int64", words));
  const floats = new Float64Array(frame.buffer, frame.byteOffset, FRAME_WORDS);
  const addresses = [returned, raised, frame].map(({ byteOffset }) => BigInt(byteOffset));
  for (const [name, { words: kinds, results }] of Object.entries(data.entries)) {
    const record = heap.at(returned.byteOffset, results);
    /** @param {(object | number | bigint | boolean)[]} args */
    const entry = (...args) => {
      const words = args.flatMap(wordsOf);
      if (words.length !== kinds.length) throw new Error(`${name} was given the wrong arguments`);
      words.forEach((word, place) => {
        if (kinds[place] === "f") floats[place] = Number(word);
        else frame[place] = BigInt(word);
      });
      // Numba's status is 0 for a value, -2 for None, and positive for an exception.
      if (exports[name](...addresses) > 0) throw new Error(`${name} failed`);
      const values = Object.values(record);
      return values.length > 1 ? values : values[0];
    };
    Object.assign(call, { [name]: entry });
  }
}

export async function start() {
  const [text, binary] = await Promise.all([download("data.json"), download("module.wasm")]);
  data = JSON.parse(new TextDecoder().decode(text));
  C = data.constants;
  const env = Object.fromEntries(
    data.imports.map((name) => [name, Reflect.get(Math, name.replace(/f$/, ""))]),
  );
  /** @type {{exports: Record<string, any>}} */
  const { exports } = (await WebAssembly.instantiate(binary, { env })).instance;
  const needed = Object.values(data.models).reduce((sum, { size }) => sum + size, SPARE_BYTES);
  heap = new Heap(exports.memory, Number(exports.__heap_base.value), needed + LOAN_BYTES);
  loan = zeros("uint8", LOAN_BYTES);
  bind(exports);
}

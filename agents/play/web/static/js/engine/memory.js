// NumPy's records and arrays in the module's memory, from the layouts that wasm/layout.py writes.

/** @import { Image, Layout, Plan, RecordLayout } from "./data.js" */

const ARRAYS = {
  bool: Uint8Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};
const ALIGNMENT = 64;
const PAGE = 65536;

/**
 * For each record or array: its `words` in a call's frame, and its `bytes`.
 * @type {WeakMap<object, {words: number[], bytes: Uint8Array}>}
 */
const places = new WeakMap();

/** @param {number[]} shape */
const product = (shape) => shape.reduce((a, b) => a * b, 1);
/** @param {Layout} layout */
const sizeOf = (layout) =>
  typeof layout === "string" ? ARRAYS[layout].BYTES_PER_ELEMENT : layout.size;

/** @param {object} value A record or an array in the module's memory. */
export function bytesOf(value) {
  const place = places.get(value);
  if (!place) throw new Error("this is not in the module's memory");
  return place.bytes;
}

/** @type {<T extends object>(target: T, source: T) => void} */
export const copy = (target, source) => bytesOf(target).set(bytesOf(source));

/**
 * An argument as an entry point reads it.
 * @param {object | number | bigint | boolean} value
 * @returns {(number | bigint | boolean)[]}
 */
export function wordsOf(value) {
  if (typeof value !== "object") return [value];
  const place = places.get(value);
  if (place) return place.words;
  // A slice of a flat array, or else a tuple.
  if (ArrayBuffer.isView(value) && "length" in value)
    return [value.byteOffset, Number(value.length)];
  return Object.values(value).flatMap(wordsOf);
}

/** Space is never given back. The memory grows only here, as growing detaches every view of it. */
export class Heap {
  #buffer;
  #free;

  /** @param {WebAssembly.Memory} memory @param {number} start @param {number} size */
  constructor(memory, start, size) {
    memory.grow(Math.ceil(size / PAGE));
    this.#buffer = memory.buffer;
    this.#free = start;
  }

  /** @param {number} size */
  #reserve(size) {
    const address = Math.ceil(this.#free / ALIGNMENT) * ALIGNMENT;
    this.#free = address + size;
    return address;
  }

  /**
   * A record, or with a shape an array. An array of numbers is flat, whatever its shape.
   * @param {number} address @param {Layout} layout @param {number[]} shape
   * @returns {any} Only the caller knows which record a layout describes.
   */
  at(address, layout, shape = []) {
    const length = product(shape);
    let value;
    if (typeof layout === "string") value = new ARRAYS[layout](this.#buffer, address, length);
    else if (!shape.length) value = this.#record(address, layout);
    else value = Array.from({ length }, (_, n) => this.at(address + n * layout.size, layout));
    const bytes = new Uint8Array(this.#buffer, address, length * sizeOf(layout));
    places.set(value, { words: [address, ...shape], bytes });
    return value;
  }

  /**
   * Its fields are properties. A 64-bit one, such as a set of cards, is a BigInt.
   * @param {number} address @param {RecordLayout} layout
   */
  #record(address, { fields }) {
    const record = {};
    for (const [name, { at, layout, shape }] of Object.entries(fields)) {
      const value = this.at(address + at, layout, shape);
      const scalar = {
        get: layout === "bool" ? () => value[0] !== 0 : () => value[0],
        /** @param {number | bigint | boolean} number */
        set(number) {
          value[0] = typeof value[0] === "bigint" ? BigInt(number) : number;
        },
      };
      const property = typeof layout === "object" || shape.length ? { value } : scalar;
      Object.defineProperty(record, name, { ...property, enumerable: true });
    }
    return record;
  }

  /** @param {Layout} layout @param {number[]} shape */
  zeros(layout, shape = []) {
    return this.at(this.#reserve(product(shape) * sizeOf(layout)), layout, shape);
  }

  /**
   * Nested tuples of arrays and numbers, such as a network, from their image.
   * @param {Image} image @param {ArrayBuffer} content
   */
  unpack({ size, plan }, content) {
    const start = this.#reserve(size);
    new Uint8Array(this.#buffer, start, size).set(new Uint8Array(content));
    /** @type {(part: Plan) => any} */
    const build = (part) => {
      if (typeof part !== "object") return part;
      if ("layout" in part) return this.at(start + part.at, part.layout, part.shape);
      return Object.fromEntries(Object.entries(part.members).map(([k, v]) => [k, build(v)]));
    };
    return build(plan);
  }
}

// How the engine says no.

/** @import { RecordJson } from "./types.js" */

/** The request was understood, and refused. `kind` is record, move, rival, request or server. */
export class Refusal extends Error {
  /** @type {RecordJson | undefined} The match so far, if a missing rival is to move. */
  record;

  /** @param {{error: string, kind: string}} reason */
  constructor({ error, kind }) {
    super(error);
    this.kind = kind;
  }
}

/** @param {string} kind @param {string} error @returns {never} */
export function refuse(kind, error) {
  throw new Refusal({ error, kind });
}

/** @param {unknown} value A user's value, for a message: it is cut to a readable length. */
export function quote(value) {
  if (typeof value === "object" && value) return Array.isArray(value) ? "a list" : "an object";
  const text = JSON.stringify(value ?? null);
  return text.length <= 40 ? text : `${text.slice(0, 39)}…`;
}

/**
 * What `task` gives. If it refuses, the fault is the record's, at this place.
 * @template T
 * @param {string} place @param {() => T} task
 */
export function blaming(place, task) {
  try {
    return task();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return refuse("record", `${place}: ${error.message}`);
  }
}

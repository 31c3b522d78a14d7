// How the engine says no.

/** The request was understood, and refused. `kind` is record, move, rival, request or server. */
export class Refusal extends Error {
  constructor({ error, kind }) {
    super(error);
    this.kind = kind;
  }
}

export function refuse(kind, error) {
  throw new Refusal({ error, kind });
}

/** A user's value inside a message, at a readable length. */
export function quote(value) {
  if (typeof value === "object" && value) return Array.isArray(value) ? "a list" : "an object";
  const text = JSON.stringify(value ?? null);
  return text.length <= 40 ? text : `${text.slice(0, 39)}…`;
}

/** What `task` gives. If it refuses, the fault is the record's, at this place. */
export function blaming(place, task) {
  try {
    return task();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return refuse("record", `${place}: ${error.message}`);
  }
}

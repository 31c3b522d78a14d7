// How each player is shown: a face, and for the computer a line about how it plays.

import { sprite } from "./dom.js";
import { LEVELS } from "./words.js";

/** @param {string} rival */
const isLevel = (rival) => Object.hasOwn(LEVELS, rival);

/** @param {string} rival */
export const lineOf = (rival) =>
  isLevel(rival) ? LEVELS[rival] : "A guest at this table, with a style of its own.";

/**
 * Each level has its own face, and all other programs share a neutral one.
 * @param {string | null} rival It is null for a person.
 */
export function faceOf(rival) {
  const name = rival === null ? "person" : isLevel(rival) ? rival : "other";
  const face = sprite(`art/faces.svg#${name}`, "0 0 64 64");
  face.classList.add("face");
  return face;
}

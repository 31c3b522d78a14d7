// Places on shared screens, to which any part of the page can add something of its own.

/** @import { Child } from "./dom.js" */

/** @type {Record<"result" | "fair" | "settings", (() => Child)[]>} */
const builders = { result: [], fair: [], settings: [] };

/**
 * @param {keyof typeof builders} place
 * @param {() => Child} build It is called whenever the place is drawn.
 */
export function addTo(place, build) {
  builders[place].push(build);
}

/** @param {keyof typeof builders} place */
export const addedTo = (place) => builders[place].map((build) => build());

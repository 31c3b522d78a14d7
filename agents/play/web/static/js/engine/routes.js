// Every request that the engine answers.

import { routes as coach } from "./coach.js";
import { routes as judging } from "./judging.js";
import { routes as table } from "./match.js";
import { routes as skill } from "./skill.js";

/** @type {Record<string, (body: any, progress: (share: number) => void) => unknown>} */
export const routes = { ...table, ...coach, ...judging, ...skill };

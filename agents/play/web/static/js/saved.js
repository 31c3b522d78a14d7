// The `gin-browser/1` format: what the browser stores, exports and imports.

const VERSION = 1;
export const FORMAT = `gin-browser/${VERSION}`;

export class NewerFormatError extends Error {}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isName = (value) => typeof value === "string" && value.length > 0 && value.length <= 100;
const isFlag = (value) => typeof value === "boolean";
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isPair = (value) => Array.isArray(value) && value.length === 2 && value.every(isCount);
const oneOf =
  (...choices) =>
  (value) =>
    choices.includes(value);
const fits = (value, shape) =>
  isObject(value) && Object.entries(shape).every(([key, isValid]) => isValid(value[key]));

/** Each setting's default, and its test. */
const SETTINGS = {
  rival: ["champion", isName],
  rules: ["standard", isName],
  speed: ["normal", oneOf("slow", "normal", "fast", "instant")],
  theme: ["green", oneOf("green", "blue", "red")],
  sort: ["melds", oneOf("melds", "rank", "suit")],
  fourColour: [false, isFlag],
  shortcuts: [true, isFlag],
};

// The server checks the record, because only it knows the rules.
const MATCH = {
  id: isName,
  record: isObject,
  assisted: isFlag,
  practice: isFlag,
  order: (order) => order === null || (Array.isArray(order) && order.every(isName)),
};

const RESULT = {
  id: isName,
  ended: isCount,
  rival: isName,
  rules: isName,
  assisted: isFlag,
  winner: oneOf(0, 1, null),
  scores: isPair,
  rounds: isCount,
  gins: isPair,
  undercuts: isPair,
};

export function blank() {
  const defaults = Object.entries(SETTINGS).map(([name, [value]]) => [name, value]);
  return { format: FORMAT, settings: Object.fromEntries(defaults), match: null, results: [] };
}

export function newMatch(record, practice = false) {
  const id = [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");
  return { id, record, assisted: false, practice, order: null };
}

/** Oldest first, with each match once: the first result seen for an id stands. */
export function mergeResults(...lists) {
  const byId = new Map();
  for (const result of lists.flat()) if (!byId.has(result.id)) byId.set(result.id, result);
  return [...byId.values()].sort((a, b) => a.ended - b.ended);
}

export function parseJson(text) {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    return undefined;
  }
}

/** All that is sound in parsed JSON, and `damage`: the first thing wrong with it, if any. */
export function salvage(found) {
  const data = blank();
  if (found === undefined) return { data, damage: "it is not valid JSON" };
  const label = typeof found?.format === "string" ? found.format : "";
  const version = Number(/^gin-browser\/(\d+)$/.exec(label)?.[1]);
  if (version > VERSION) {
    throw new NewerFormatError(`${label} is newer than ${FORMAT}; upgrade gin-rummy-rl to read it`);
  }
  if (version !== VERSION) return { data, damage: `its format is not ${FORMAT}` };

  const faults = [];
  for (const [name, [, isValid]] of Object.entries(SETTINGS)) {
    const value = found.settings?.[name];
    if (isValid(value)) data.settings[name] = value;
    else if (value !== undefined) faults.push(`the setting "${name}" is not valid`);
  }
  if (fits(found.match, MATCH)) data.match = found.match;
  else if (found.match !== null) faults.push("its match is not valid");
  const results = Array.isArray(found.results) ? found.results : [null];
  const sound = results.filter((result) => fits(result, RESULT));
  if (sound.length < results.length) faults.push("some of its statistics are not valid");
  data.results = mergeResults(sound);
  return { data, damage: faults[0] };
}

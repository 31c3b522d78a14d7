// Tests of a value's shape, for JSON that may have come from anywhere.

/** @typedef {(value: any) => boolean} Test */

/** @type {Test} */
export const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);
/** @type {Test} */
export const isName = (value) =>
  typeof value === "string" && value.length > 0 && value.length <= 100;
/** @type {Test} */
export const isFlag = (value) => typeof value === "boolean";
/** @type {Test} */
export const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
/** @type {Test} */
export const isTime = (value) => isCount(value) && !Number.isNaN(new Date(value).getTime());

/** @type {(...choices: unknown[]) => Test} */
export const oneOf =
  (...choices) =>
  (value) =>
    choices.includes(value);
/** @type {(isValid: Test) => Test} */
export const orNull = (isValid) => (value) => value === null || isValid(value);
/** @type {(isValid: Test) => Test} */
export const listOf = (isValid) => (value) => Array.isArray(value) && value.every(isValid);
/** @type {(isValid: Test) => Test} */
export const pairOf = (isValid) => (value) => listOf(isValid)(value) && value.length === 2;
/** @type {(isValid: Test) => Test} */
export const tableOf = (isValid) => (value) =>
  isObject(value) && Object.values(value).every(isValid);
/** @type {(shape: Record<string, Test>) => Test} */
export const shaped = (shape) => (value) =>
  isObject(value) && Object.entries(shape).every(([key, isValid]) => isValid(value[key]));

export const isRuleTable = tableOf((rule) => isFlag(rule) || isCount(rule) || isName(rule));

// The player's settings. One that is missing from saved data gets its default.

import { isFlag, isName, isRuleTable, oneOf, orNull, pairOf } from "./shapes.js";

/** @import { Rules } from "../engine/types.js" */
/** @import { Test } from "./shapes.js" */

/** @type {<T>(initial: T, isValid?: Test) => {initial: T, isValid: Test}} */
const setting = (initial, isValid = isFlag) => ({ initial, isValid });
const optionalName = setting(/** @type {string | null} */ (null), orNull(isName));

export const SETTINGS = {
  rival: setting("beginner", isName),
  /** The command line's rival, once the player has chosen another. Likewise for the rules. */
  declinedRival: optionalName,
  rules: setting("standard", isName),
  house: setting(/** @type {Record<string, Rules[string]>} */ ({}), isRuleTable),
  declinedRules: optionalName,
  friends: setting(["Player 1", "Player 2"], pairOf(isName)),
  speed: setting("normal", oneOf("slow", "normal", "fast", "instant")),
  theme: setting("green", oneOf("green", "blue", "red")),
  sort: setting("melds", oneOf("melds", "rank", "suit")),
  fourColour: setting(false),
  shortcuts: setting(true),
  sound: setting(true),
  oneTap: setting(false),
  askToKnock: setting(true),
  realTable: setting(false),
};

/** @typedef {{[Name in keyof typeof SETTINGS]: (typeof SETTINGS)[Name]["initial"]}} Settings */

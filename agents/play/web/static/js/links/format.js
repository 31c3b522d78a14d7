// Writing and reading links. A deal's number fixes every deck of a match, on any device.

import { setup } from "../state.js";
import { digest, isChallenge, parseJson } from "../storage/saved.js";
import { asSettings, fitsField, ruleValues } from "../ui/rule-words.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Challenge } from "../storage/saved.js" */

/**
 * @typedef {object} Invitation
 * @property {number} deal
 * @property {string} rival
 * @property {RecordJson["rules"]} rules
 * @property {boolean} swapped
 * @property {Challenge | null} challenge
 */

const LINK_VERSION = 2;
const LONGEST_LINK = 2000;
const OUTCOMES = ["won", "lost"];

export class LinkError extends Error {}

/**
 * A link to this page. The values are in the URL's fragment, so it works under any path, and a
 * checksum catches a link that is cut or mistyped.
 * @param {Record<string, unknown>} values They come back as text in lower case.
 */
export function linkFrom(values, version = LINK_VERSION) {
  const pairs = Object.entries({ v: version, ...values });
  const fields = new URLSearchParams(pairs.map(([key, value]) => [key, `${value}`.toLowerCase()]));
  fields.append("check", digest(String(fields)));
  return new URL(`#${fields}`, location.href).href;
}

/**
 * A link's fields, whatever case it is in, and whatever punctuation a message has left after it.
 * @param {string} fragment
 */
export function readLink(fragment) {
  if (fragment.length > LONGEST_LINK)
    throw new LinkError("it is too long to be one of this game's");
  const fields = new URLSearchParams(fragment.slice(1).toLowerCase());
  if (Number(fields.get("v")) > LINK_VERSION) {
    throw new LinkError("it was made by a newer version of the game");
  }
  const check = fields.get("check")?.split(/\W/)[0];
  fields.delete("check");
  if (check !== digest(String(fields))) throw new LinkError("it is damaged or cut short");
  fields.delete("v");
  return Object.fromEntries(fields);
}

/** @param {Challenge} challenge */
const challengeFields = ({ winner, scores, rounds, assisted, skill }) => ({
  result: winner === null ? "drew" : OUTCOMES[winner],
  score: scores.join("-"),
  rounds,
  ...(assisted && { helped: true }),
  ...(skill && { rate: Math.max(0, skill.rate).toFixed(2), margin: skill.margin.toFixed(2) }),
});

/** @param {RecordJson["rules"]} given */
export function rulesAsFields(given) {
  const { rules, house } = asSettings(given);
  return { rules, ...house };
}

/** @param {Record<string, string>} fields A preset, and house rules. @returns {RecordJson["rules"]} */
export function rulesFromFields({ rules: preset, ...texts }) {
  if (!setup().rules.includes(preset)) throw new LinkError("its rules are unknown here");
  const house = Object.entries(texts).map(([name, text]) => {
    const field = setup().rule_fields.find((each) => each.name === name);
    if (!field) throw new LinkError("one of its rules is unknown here");
    const value = field.kind === "choice" ? text : parseJson(text);
    if (!fitsField(field, value)) throw new LinkError(`its rule "${field.label}" is not valid`);
    return [name, value];
  });
  return house.length ? { ...ruleValues(preset), ...Object.fromEntries(house) } : preset;
}

/**
 * A link that needs nothing of version 2 is written as version 1, which any site can open.
 * @param {Invitation} invitation
 */
export function dealLink({ deal, rival, rules, swapped, challenge }) {
  const fields = { deal, rival, ...rulesAsFields(rules) };
  const hasNewRule = setup().rule_fields.some(({ name, since }) => since > 2 && name in fields);
  const more = { ...(swapped && { swapped }), ...(challenge && challengeFields(challenge)) };
  return linkFrom({ ...fields, ...more }, hasNewRule || swapped || challenge ? LINK_VERSION : 1);
}

/** @param {string | undefined} text */
const numberIn = (text) => (/^\d{1,10}(\.\d+)?$/.test(text ?? "") ? Number(text) : Number.NaN);

/** @param {Record<string, string | undefined>} fields @returns {Challenge | null} */
function readChallenge({ result, score, rounds, helped, rate, margin }) {
  if (result === undefined) return null;
  const challenge = {
    winner: result === "drew" ? null : OUTCOMES.indexOf(result),
    scores: score?.split("-").map(numberIn) ?? [],
    rounds: numberIn(rounds),
    assisted: helped === "true",
    skill: rate === undefined ? null : { rate: numberIn(rate), margin: numberIn(margin) },
  };
  if (!isChallenge(challenge)) throw new LinkError("its result is not valid");
  return challenge;
}

/** @param {Record<string, string>} fields @returns {Invitation} */
export function readInvitation(fields) {
  const {
    deal: number,
    rival,
    swapped,
    result,
    score,
    rounds,
    helped,
    rate,
    margin,
    ...rules
  } = fields;
  const [deal, challenge] = [numberIn(number), readChallenge(fields)];
  if (deal >>> 0 !== deal) throw new LinkError("it names no deal");
  return { deal, rival, rules: rulesFromFields(rules), swapped: swapped === "true", challenge };
}

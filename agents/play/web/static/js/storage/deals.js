// Deals as numbers and as links. A number fixes every deck of a match, on any device.

import { setup } from "../state.js";
import { asSettings, fitsField, ruleValues } from "../ui/rule-words.js";
import { rivalOf } from "../ui/words.js";
import { joined } from "./archive.js";
import { everyMatch, isBegun, isCounted, isOver } from "./copies.js";
import { digest, isChallenge, parseJson } from "./saved.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Challenge, Saved, SavedMatch } from "./saved.js" */

/**
 * @typedef {object} Invitation
 * @property {number} deal
 * @property {string} rival
 * @property {RecordJson["rules"]} rules
 * @property {boolean} swapped
 * @property {Challenge | null} challenge
 */

export { digest };

const LINK_VERSION = 2;
const LONGEST_LINK = 2000;
const OUTCOMES = ["won", "lost"];

export class LinkError extends Error {}

/** The deal of the day is the date on the player's own calendar, as a number: 20261225. */
export function todaysDeal() {
  const now = new Date();
  return now.getFullYear() * 10_000 + (now.getMonth() + 1) * 100 + now.getDate();
}

/** @param {number | null | undefined} deal @returns {Date | null} The day whose deal this is. */
export function dayOf(deal) {
  const found = /^(20\d\d)(0[1-9]|1[0-2])([0-2]\d|3[01])$/.exec(String(deal));
  const [, year, month, day] = found?.map(Number) ?? [];
  return year ? new Date(year, month - 1, day) : null;
}

/**
 * The player's own matches on the deal of a day, as it is offered in the lobby, oldest first.
 * @param {Saved} data @param {number} deal
 */
export const dailyMatches = (data, deal) =>
  everyMatch(data)
    .filter((each) => each.deal === deal && each.record.rules === "standard" && !each.swapped)
    .filter((each) => isCounted(each) && isBegun(each))
    .sort((a, b) => a.played - b.played);

/**
 * What the player has already seen of a deal, against any rival and under any rules.
 * @param {Saved} data @param {SavedMatch[]} archived The archive's matches on the deal.
 * @param {number} deal
 * @returns {{tries: SavedMatch[], isSeen: boolean, spoils: boolean}} `tries` is oldest first. With
 *   `isSeen`, a new match would count as played with help. With `spoils`, so would an old one.
 */
export function earlierPlay(data, archived, deal) {
  const { match, past, deleted } = joined(data, { past: archived, results: [] });
  const tries = everyMatch({ match, past })
    .filter((each) => each.deal === deal && isBegun(each))
    .sort((a, b) => a.played - b.played);
  return {
    tries,
    isSeen: tries.length > 0 || deleted.some((each) => each.deal === deal),
    spoils: tries.some((each) => isCounted(each) && !isOver(each) && !each.assisted),
  };
}

/** What playing a deal again would cost. @param {ReturnType<typeof earlierPlay>} earlier */
export const helpWarning = ({ isSeen, spoils }) =>
  isSeen &&
  `You have played this deal before, so it would count as played with help.${spoils ? " So would your unfinished match on it, unless you finish that first." : ""}`;

/**
 * Another match between the same players under the same rules, with new cards.
 * @param {RecordJson} record
 */
export const rematchOf = (record) => ({
  ...(record.pass_and_play ? { friends: [...record.players] } : { rival: rivalOf(record) }),
  rules: record.rules,
});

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

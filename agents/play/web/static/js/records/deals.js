// The deal of the day, rematches, and what the player has already seen of a deal.

import { joined } from "../storage/archive.js";
import { everyMatch, isBegun, isCounted, isOver } from "../storage/copies.js";
import { rivalOf } from "../ui/words.js";

/** @import { RecordJson } from "../engine/types.js" */
/** @import { Saved, SavedMatch } from "../storage/saved.js" */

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

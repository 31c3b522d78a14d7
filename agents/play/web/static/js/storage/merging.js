// Two copies of the player's data meet, from two tabs or from a file, and neither loses anything.

/** So many records take about a quarter of what a browser lets a site store. */
export const MATCHES_KEPT = 300;

export const sameJson = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const samePosition = (a, b) => a?.id === b?.id && sameJson(a?.record, b?.record);

/** A record as the list of all that has happened in it. It may not have been checked yet. */
export const happenings = ({ rounds }) =>
  [rounds].flat().flatMap((round) => [round?.deck, round?.moves].flat());

/** Whether `later` is the record `earlier`, as it was or played on. */
export function continues(later, earlier) {
  const events = happenings(later);
  return happenings(earlier).every((event, place) => event === events[place]);
}

/** Each id once. `choose` gets the item kept so far and another with its id. */
export function uniqueById(items, choose = (first) => first) {
  const byId = new Map();
  for (const item of items)
    byId.set(item.id, byId.has(item.id) ? choose(byId.get(item.id), item) : item);
  return [...byId.values()];
}

/** Oldest first. The first result for a match stands, and gains any rounds reviewed elsewhere. */
export function mergeResults(results) {
  const withCosts = (first, other) => {
    const length = Math.max(first.costs.length, other.costs.length);
    const costs = Array.from({ length }, (_, n) => first.costs[n] ?? other.costs[n] ?? null);
    return { ...first, costs };
  };
  return uniqueById(results, withCosts).sort((a, b) => a.ended - b.ended);
}

/** Of two copies of a match, the one that ended first, or else the one that got further. */
function further(first, other) {
  if (first.standing?.over) return first;
  const isOn =
    other.standing?.over || happenings(other.record).length > happenings(first.record).length;
  return { ...(isOn ? other : first), assisted: first.assisted || other.assisted };
}

export const mergeMatches = (matches) =>
  uniqueById(matches, further)
    .sort((a, b) => a.played - b.played)
    .slice(-MATCHES_KEPT);

export function addLists(data, { results = [], past = [], puzzles = [] }) {
  data.results = mergeResults([...data.results, ...results]);
  data.puzzles = uniqueById([...data.puzzles, ...puzzles]);
  const isOnTheTable = ({ id, standing }) => id === data.match?.id && !standing?.over;
  data.past = mergeMatches([...data.past, ...past].filter((match) => !isOnTheTable(match)));
}

/** Put `match` on the table. The one that was there joins the past matches, if it had begun. */
export function seat(data, match) {
  const leaving = data.match;
  data.match = match;
  addLists(data, { past: leaving && leaving.standing?.begun !== false ? [leaving] : [] });
}

/** `ours` could not be saved, and meanwhile another tab has turned `base` into `theirs`. */
export function reconcile(base, ours, theirs) {
  for (const [name, value] of Object.entries(ours.settings)) {
    if (!sameJson(value, base.settings[name])) theirs.settings[name] = value;
  }
  addLists(theirs, ours);
  if (!ours.match || sameJson(ours.match, base.match)) return theirs;
  const haveBothMoved =
    ours.match.id === theirs.match?.id && !samePosition(theirs.match, base.match);
  seat(theirs, haveBothMoved ? further(ours.match, theirs.match) : ours.match);
  return theirs;
}

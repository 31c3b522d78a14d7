// Deals as numbers and as links. A number fixes every deck of a match, on any device.

const LINK_VERSION = 1;

export class LinkError extends Error {}

/** The deal of the day is the date on the player's own calendar, as a number: 20261225. */
export function todaysDeal() {
  const now = new Date();
  return now.getFullYear() * 10_000 + (now.getMonth() + 1) * 100 + now.getDate();
}

/** The day whose deal this is, or null. */
export function dayOf(deal) {
  const [, year, month, day] = /^(20\d\d)(0[1-9]|1[0-2])([0-2]\d|3[01])$/.exec(deal) ?? [];
  return year ? new Date(year, month - 1, day) : null;
}

/** A short name for a text. It catches accidents, and is no defence against a forger. */
export const digest = (text) =>
  [...text]
    .reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(), 16_777_619) >>> 0, 1)
    .toString(36);

/** It is all in the fragment, so it works under any path. A cut or mistyped link fails its check. */
export function linkTo({ deal, rival, preset, house }) {
  const fields = new URLSearchParams({ v: LINK_VERSION, deal, rival, rules: preset, ...house });
  fields.append("check", digest(String(fields)));
  return new URL(`#${fields}`, location.href).href;
}

/** Whatever case it is in, and with any punctuation that a message has left after it. */
export function readLink(fragment) {
  const fields = new URLSearchParams(fragment.slice(1).toLowerCase());
  if (Number(fields.get("v")) > LINK_VERSION) {
    throw new LinkError("it was made by a newer version of the game");
  }
  const check = /^\w*/.exec(fields.get("check") ?? "")[0];
  fields.delete("check");
  if (check !== digest(String(fields))) throw new LinkError("it is damaged or cut short");
  const { v: _, deal, rival, rules: preset, ...house } = Object.fromEntries(fields);
  const parsed = (text) => ({ true: true, false: false })[text] ?? Number(text);
  const values = Object.entries(house).map(([name, text]) => [name, parsed(text)]);
  return { deal: Number(deal), rival, preset, house: Object.fromEntries(values) };
}

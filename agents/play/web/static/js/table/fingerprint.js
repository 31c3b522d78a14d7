// A deck's fingerprint: the SHA-256 of its cards from the top, as a record writes them.

/** The hex digits to note down. A changed deck has the same ones once in four billion times. */
export const SHORT_LENGTH = 8;

/**
 * It is null where the browser offers no hashing: on plain HTTP from another machine.
 * @param {string} deck
 */
export async function fingerprint(deck) {
  if (!crypto.subtle) return null;
  const text = new TextEncoder().encode(deck.trim().split(/\s+/).join(" "));
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", text));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Whether a deck has the fingerprint that the player noted, whole or only its start.
 * @param {string} deck
 * @param {string} noted
 */
export async function hasFingerprint(deck, noted) {
  const digits = noted.replace(/\s/g, "").toLowerCase();
  return digits.length >= SHORT_LENGTH && Boolean((await fingerprint(deck))?.startsWith(digits));
}

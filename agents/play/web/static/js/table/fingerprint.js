// A deck's fingerprint: the SHA-256 of its cards from the top, as a record writes them.

/** Enough digits to note down. A changed deck shares them once in four thousand million. */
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

/** @type {WeakMap<Element, string>} */
const decksShown = new WeakMap();

/**
 * @param {Element} element
 * @param {string} deck
 */
export async function showFingerprint(element, deck) {
  if (decksShown.get(element) === deck) return;
  decksShown.set(element, deck);
  const digits = await fingerprint(deck);
  if (decksShown.get(element) === deck) element.textContent = digits?.slice(0, SHORT_LENGTH) ?? "";
}

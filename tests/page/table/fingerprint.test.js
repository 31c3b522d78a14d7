import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import {
  fingerprint,
  hasFingerprint,
} from "../../../agents/play/web/static/js/table/fingerprint.js";

const DECK = [..."cdhs"]
  .flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit))
  .join(" ");
const DIGITS = createHash("sha256").update(DECK).digest("hex");

test("a fingerprint is what any SHA-256 tool gives for the deck's text", async () => {
  assert.equal(await fingerprint(DECK), DIGITS);
});

test("a check forgives case and spacing, and no moved card or short note", async () => {
  const noted = `${DIGITS.slice(0, 4)} ${DIGITS.slice(4, 8)}`.toUpperCase();
  assert.equal(await hasFingerprint(` ${DECK.replace(" ", "\n")}\n`, noted), true);
  assert.equal(await hasFingerprint(DECK.replace("Qs Ks", "Ks Qs"), noted), false);
  assert.equal(await hasFingerprint(DECK, DIGITS.slice(0, 7)), false);
  assert.equal(await hasFingerprint(DECK, ""), false);
});

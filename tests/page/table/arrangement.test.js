import assert from "node:assert/strict";
import { test } from "node:test";
import {
  firstRowLength,
  inOrder,
  nearMeldsTogether,
  placed,
} from "../../../agents/play/web/static/js/table/arrangement.js";

const cards = (text) => text.split(" ");

test("near-melds stand side by side, and lone cards last", () => {
  const order = (text) => nearMeldsTogether(cards(text)).join(" ");
  assert.equal(order("5h 5s 6c 6h 7d Kc"), "5s 5h 6h 6c 7d Kc");
  assert.equal(order("4h 5c 6h Ad Qs Qd"), "4h 6h Qd Qs Ad 5c");
  assert.equal(order("Ac Kc Qc"), "Qc Kc Ac");
});

test("a ring of near-melds loses no card, whatever order it comes in", () => {
  const ring = cards("7c 7d 8c 8d Tc Td Jc Jd 2s 2h 3s");
  const order = nearMeldsTogether(ring);
  assert.deepEqual([...order].sort(), [...ring].sort());
  assert.deepEqual(nearMeldsTogether([...ring].reverse()), order);
});

test("two rows part no meld unless a row would be too long for a finger", () => {
  const first = (...groups) => {
    const melds = groups.slice(0, -1).map(cards);
    return firstRowLength(groups.flatMap(cards), melds);
  };
  assert.equal(first("2c 2d 2h", "5s 6s 7s", "9d Td Jd", "Kc Ah"), 6);
  assert.equal(first("2c 2d 2h 2s", "5s 6s 7s", "9d Td Jd", "Kc"), 7);
  assert.equal(first("2c 2d 2h 2s", "5s 6s 7s 8s", "Kc Ah 9d"), 4);
  assert.equal(first("2c 2d 2h", "5s 6s 7s 8s 9s", "Kc Ah 9d"), 6);
  assert.equal(first("2c 2d 2h", "5s Kh 7c 7d Td Qs Ah"), 5);
});

test("cards that have left the hand keep their places for any number of undos", () => {
  const dealt = cards("Kd 2c 9h 5s");
  let order = placed([], dealt, "5s", 0);
  order = placed(order, dealt, "Ac");
  order = placed(order, cards("5s 2c 9h Ac"), "Jd", 1);
  order = placed(order, cards("5s Jd 2c Ac"), "3h");
  assert.deepEqual(inOrder(cards("Ac 2c 3h 5s Jd"), order), cards("5s Jd 2c Ac 3h"));
  assert.deepEqual(inOrder(dealt, order), cards("5s Kd 2c 9h"));
});

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  discardAt,
  pickupAt,
  variation,
} from "../../../agents/play/web/static/js/review/variations.js";

const record = {
  format: "gin-record/2",
  rules: "standard",
  players: ["Ann", "Ben"],
  pass_and_play: true,
  start_scores: [10, 20],
  rounds: [
    { first: 0, deck: "one", moves: ["take", "knock Kd"] },
    { first: 1, deck: "two", moves: ["take", "discard 2c", "draw"] },
    { first: 0, deck: "three", moves: [] },
  ],
};

test("a variation for the second seat changes places, and leaves the record alone", () => {
  const before = structuredClone(record);
  const change = { round: 1, move: 1, instead: "discard 9s", seat: 1, rival: "champion" };
  assert.deepEqual(variation(record, change), {
    format: "gin-record/2",
    rules: "standard",
    players: ["you", "champion"],
    start_scores: [20, 10],
    rounds: [
      { first: 1, deck: "one", moves: ["take", "knock Kd"] },
      { first: 0, deck: "two", moves: ["take", "discard 9s"] },
    ],
  });
  assert.deepEqual(record, before);
});

test("a tap asks about the player's nearest choice that concerned the card", () => {
  const hands = (own) => [own, ["Qs"]].map((unmelded) => ({ melds: [], unmelded }));
  const steps = [
    { seat: 0, move: "draw", hands: hands(["2c", "Kd"]) },
    { seat: 0, move: "discard Kd", hands: hands(["2c", "Kd"]) },
    { seat: 1, move: "draw", hands: hands(["2c"]) },
    { seat: 1, move: "discard Qs", hands: hands(["2c"]) },
    { seat: 0, move: "take", hands: hands(["2c"]) },
    { seat: 0, move: "knock 2c", hands: hands(["2c"]) },
  ];
  const asked = (card) => [...steps.keys()].map((place) => discardAt(steps, place, card, 0));
  assert.deepEqual(asked("2c"), [1, 1, 5, 5, 5, 5]);
  assert.deepEqual(asked("Kd"), [1, 1, 1, 1, 1, 1]);
  assert.deepEqual(asked("Qs"), [-1, -1, -1, -1, -1, -1]);
  assert.equal(discardAt(steps, 0, "7h", 0), -1);
  assert.deepEqual(
    [...steps.keys()].map((place) => pickupAt(steps, place)),
    [0, 0, 2, 2, 4, 4],
  );
});

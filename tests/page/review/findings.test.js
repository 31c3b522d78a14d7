import assert from "node:assert/strict";
import { test } from "node:test";
import { addFindings } from "../../../agents/play/web/static/js/review/findings.js";
import { blank, newMatch } from "../../../agents/play/web/static/js/storage/saved.js";

const moves = ["take", "discard 2c", "draw", "discard 3c", "draw", "knock 4c"];
const record = {
  format: "gin-record/1",
  rules: "standard",
  players: ["you", "easy"],
  rounds: [{ first: 0, deck: "As", moves }],
};
const erring = (seat, move, cost, sure, leak) => ({
  seat,
  move,
  coach_move: "pass",
  comparison: { win_cost: cost, sure },
  leak,
});
const review = {
  round_index: 0,
  luck: [0.25, -0.5],
  tallies: [{ decisions: 4 }, { decisions: 2 }],
  steps: [
    erring(0, "take", 0.05, true, "useless_pickup"),
    erring(0, "discard 2c", 0.02, false, "other"),
    erring(1, "draw", 0.2, true, "missed_pickup"),
    {
      seat: 1,
      move: "discard 3c",
      coach_move: "discard 3c",
      comparison: null,
      leak: null,
    },
    erring(0, "draw", 0.002, true, "missed_pickup"),
  ],
};
const dataWith = (details) => ({ ...blank(), match: newMatch(record, { id: "a", ...details }) });

test("a round is graded once, and the player's clear mistakes become puzzles", () => {
  const data = dataWith({ assisted: true });
  addFindings(data, record, review, false);
  addFindings(data, record, { ...review, tallies: [{ decisions: 9 }] });
  const [{ id, assisted, luck, tally }, ...others] = data.graded;
  assert.deepEqual([id, assisted, luck, tally, others], ["a 0", false, 0.75, { decisions: 4 }, []]);
  const puzzles = data.puzzles.map(({ leak, record }) => [leak, record.rounds[0].moves.length]);
  assert.deepEqual(puzzles, [["useless_pickup", 0]]);
});

test("a round that is not the player's own match is not graded", () => {
  const undone = { ...record, rounds: [{ ...record.rounds[0], moves: moves.slice(0, 2) }] };
  for (const details of [{ practice: true }, { friend: { order: null } }, { record: undone }]) {
    const data = dataWith(details);
    addFindings(data, record, review);
    assert.deepEqual([data.graded, data.puzzles], [[], []]);
  }
});

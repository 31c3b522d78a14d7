import assert from "node:assert/strict";
import { test } from "node:test";
import {
  drillOf,
  isDue,
  isLearnt,
  isRight,
  schedule,
  worthKeeping,
} from "../../../agents/play/web/static/js/practice/schedule.js";

const DAY = 86_400_000;
const puzzle = (changes) => ({
  move: "discard 8c",
  best: "discard Kd",
  cost: 0.08,
  leak: null,
  solved: 0,
  due: 0,
  tried: 0,
  ...changes,
});

test("a puzzle is learnt when it has been solved after a day, and again after four", () => {
  const own = puzzle();
  for (const day of [0, 1, 5]) {
    assert.ok(isDue(own, day * DAY) && (day === 0 || !isDue(own, day * DAY - 1)));
    schedule(own, true, day * DAY);
  }
  assert.ok(isLearnt(own) && !isDue(own, 99 * DAY));
});

test("whatever follows the first answer of a day changes nothing", () => {
  for (const first of [true, false]) {
    for (let answers = 0; answers < 16; answers++) {
      const own = puzzle({ solved: 1 });
      schedule(own, first, DAY);
      const settled = { ...own };
      for (const bit of [0, 1, 2, 3])
        schedule(own, Boolean((answers >> bit) & 1), DAY + 1000 * bit);
      assert.deepEqual(own, settled);
      assert.equal(own.solved, first ? 2 : 0);
    }
  }
});

test("a learnt puzzle stays learnt when it is gone through again", () => {
  const own = puzzle({ solved: 3 });
  schedule(own, false, DAY);
  assert.ok(isLearnt(own));
});

test("an answer is right if it is the coach's, as good, or wins back most of the cost", () => {
  const costs = { Qh: 0, Kd: 0.03, Js: 0.025, "9c": 0.02, "7c": 0.021, "8c": 0.01 };
  const moves = Object.entries(costs).map(([card, win_cost]) => ({
    move: `discard ${card}`,
    win_cost,
  }));
  const prices = { moves, equal: ["discard Qh", "discard Js"] };
  const right = Object.keys(costs).filter((card) => isRight(puzzle(), `discard ${card}`, prices));
  assert.deepEqual(right, ["Qh", "Kd", "Js", "9c"]);
});

test("costly puzzles of one kind do not crowd out the drill of another", () => {
  const many = Array.from({ length: 60 }, (_, n) =>
    puzzle({ cost: 0.02 + n / 1000, leak: "late_knock" }),
  );
  const cheap = Array.from({ length: 9 }, (_, n) =>
    puzzle({ cost: 0.01 + n / 1000, leak: "high_card" }),
  );
  const kept = worthKeeping([...cheap, ...many]);
  assert.deepEqual(kept.slice(0, 40), many.slice(20).reverse());
  assert.deepEqual(drillOf(kept, "high_card"), cheap.slice(4).reverse());
  assert.equal(kept.length, 45);
});

test("a drill sets only clear mistakes, even if that leaves fewer than five", () => {
  const cases = [0.002, 0.04, 0.009, 0.01, 0].map((cost) => puzzle({ cost, leak: "high_card" }));
  assert.deepEqual(drillOf(cases, "high_card"), [cases[1], cases[3]]);
});

test("an answer that the coach calls as good as the best is never marked wrong", () => {
  const moves = ["Kd", "8c"].map((card) => ({ move: `discard ${card}`, win_cost: 0 }));
  assert.ok(isRight(puzzle(), "discard 8c", { moves, equal: ["discard Kd", "discard 8c"] }));
});

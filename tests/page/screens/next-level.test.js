import assert from "node:assert/strict";
import { test } from "node:test";
import { levelToOffer } from "../../../agents/play/web/static/js/screens/next-level.js";

const against = (rival, ...winners) => winners.map((winner) => ({ rival, winner }));

test("three wins in a row offer the level above, and three losses the one below", () => {
  assert.deepEqual(levelToOffer(against("beginner", 1, 0, 0, 0), "beginner"), {
    level: "easy",
    won: true,
  });
  assert.deepEqual(levelToOffer(against("hard", 1, 1, 1), "hard"), { level: "medium", won: false });
});

test("nothing is offered without a run, past either end, or once the player has moved on", () => {
  for (const [results, rival] of [
    [[], "easy"],
    [against("easy", 0, 0), "easy"],
    [against("easy", 0, 1, 0), "easy"],
    [against("easy", null, null, null), "easy"],
    [against("grandmaster", 0, 0, 0), "grandmaster"],
    [against("beginner", 1, 1, 1), "beginner"],
    [against("custom", 0, 0, 0), "custom"],
    [against("easy", 0, 0, 0), "medium"],
    [[...against("easy", 0, 0, 0), ...against("medium", 1)], "easy"],
  ]) {
    assert.equal(levelToOffer(results, rival), null);
  }
});

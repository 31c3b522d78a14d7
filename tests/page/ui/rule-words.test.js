import assert from "node:assert/strict";
import { test } from "node:test";
import { state } from "../../../agents/play/web/static/js/state.js";
import { fitsField, rulesSummary } from "../../../agents/play/web/static/js/ui/rule-words.js";

const standard = {
  knock_limit: 10,
  target_score: 100,
  upcard_sets_limit: false,
  ace_limit: 0,
  big_gin: true,
  big_gin_bonus: 31,
  undercut_bonus: 25,
  next_dealer: "alternate",
};
state.setup = { presets: { standard }, rule_fields: [{ name: "next_dealer", label: "Who deals" }] };

test("a summary tells the values in force, and no rule that has no effect", () => {
  const knock = "Knock with 10 deadwood or less.";
  for (const [changes, summary] of [
    [{ target_score: 40 }, `${knock} First to 40.`],
    [{ knock_limit: 5 }, "Knock with 5 deadwood or less. First to 100."],
    [{ knock_limit: 0, undercut_bonus: 9 }, "No knocking: only gin ends a round. First to 100."],
    [{ big_gin: false, big_gin_bonus: 50 }, `${knock} First to 100. Big gin off.`],
    [{ next_dealer: "loser", ace_limit: 1 }, `${knock} First to 100. Who deals loser.`],
    [
      { upcard_sets_limit: true, knock_limit: 0, ace_limit: 1 },
      "Knock with no more deadwood than the first upcard's value (under an ace, 1). First to 100.",
    ],
  ]) {
    assert.equal(rulesSummary({ ...standard, ...changes }), summary);
  }
});

test("a choice takes only its own words", () => {
  const field = { kind: "choice", low: 0, high: 1, choices: ["winner", "loser"] };
  assert.deepEqual(
    ["loser", "dealer", 1, true].map((value) => fitsField(field, value)),
    [true, false, false, false],
  );
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { state } from "../../../agents/play/web/static/js/state.js";
import {
  asSettings,
  fitsField,
  ruleSentences,
  rulesSummary,
  TOPICS,
} from "../../../agents/play/web/static/js/ui/rule-words.js";

const standard = {
  knock_limit: 10,
  gin_bonus: 25,
  target_score: 100,
  upcard_sets_limit: false,
  ace_limit: 0,
  big_gin: true,
  big_gin_bonus: 31,
  undercut_bonus: 25,
  next_dealer: "alternate",
  swap_after_void: true,
};
const tally = { box_bonus: 25, game_bonus: 100, shutout_doubles: true };
const classic = { ...standard, ...tally };
state.setup = {
  presets: { standard, oklahoma: { ...standard, upcard_sets_limit: true }, classic },
};

test("rules are named by how they are played, and only then by their tally", () => {
  for (const [changes, rules, house] of [
    [{ upcard_sets_limit: true }, "oklahoma", tally],
    [{ gin_bonus: 20 }, "classic", { gin_bonus: 20 }],
  ]) {
    assert.deepEqual(asSettings({ ...classic, ...changes }), { rules, house });
  }
});

test("a summary tells the values in force, and no rule that has no effect", () => {
  const [start, end] = ["Knock with 10 or less. Gin pays 25.", "First to 100 wins."];
  for (const [changes, summary] of [
    [{ target_score: 40 }, `${start} First to 40 wins.`],
    [{ knock_limit: 5, gin_bonus: 0 }, `Knock with 5 or less. Gin pays no bonus. ${end}`],
    [{ knock_limit: 0, undercut_bonus: 9 }, `No knocking: play for gin. Gin pays 25. ${end}`],
    [{ big_gin: false, big_gin_bonus: 50 }, `${start} There is no big gin. ${end}`],
    [{ next_dealer: "loser", ace_limit: 1 }, `${start} ${end} A round's loser deals the next.`],
    [
      { upcard_sets_limit: true, knock_limit: 0, ace_limit: 1 },
      `Knock with the first upcard's value or less. If that card is an ace, knock with 1 or less. Gin pays 25. ${end}`,
    ],
  ]) {
    assert.equal(rulesSummary({ ...standard, ...changes }), summary);
  }
});

test("who deals is told for a round that was won and for a void one", () => {
  const again = "After a void round, the same player deals again.";
  for (const [changes, text] of [
    [{}, "The deal alternates."],
    [{ swap_after_void: false }, `The deal alternates. ${again}`],
    [
      { next_dealer: "winner" },
      "A round's winner deals the next. After a void round, the deal passes.",
    ],
    [{ next_dealer: "loser", swap_after_void: false }, `A round's loser deals the next. ${again}`],
  ]) {
    assert.equal(ruleSentences({ ...standard, ...changes }, TOPICS.Dealing), text);
  }
});

test("a choice takes only its own words", () => {
  const field = { kind: "choice", low: 0, high: 1, choices: ["winner", "loser"] };
  assert.deepEqual(
    ["loser", "dealer", 1, true].map((value) => fitsField(field, value)),
    [true, false, false, false],
  );
});

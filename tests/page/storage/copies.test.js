import assert from "node:assert/strict";
import test from "node:test";
import { dealOf, movesOf, replyTo, source } from "./fakes.js";

const { challengesOf, remove, takeUp } = await source("storage/copies");
const { addFile, tidy } = await source("storage/merging");
const { blank, newMatch } = await source("storage/saved");
const { catchUp, resultOf, saveChallenge, saveDeal, saveReply } = await source("storage/summaries");

let clock = 0;
Date.now = () => ++clock;

function deal(data, name, details = {}) {
  saveDeal(data, replyTo(name), details);
  tidy(data);
  return data;
}

/** Bring the match on the table to these moves, and give a copy of all the data. */
function reach(data, moves) {
  saveReply(data, data.match, replyTo(dealOf(data.match.record), moves));
  tidy(data);
  return structuredClone(data);
}

const lines = ({ past }) => past.map(({ record }) => `${dealOf(record)} ${movesOf(record)}`);

test("a match is taken up as it stands now, not as an old list showed it", () => {
  const data = deal(blank(), "X");
  const seen = reach(data, "a").match;
  reach(data, "aab");
  takeUp(deal(data, "Y"), seen);
  tidy(data);
  assert.deepEqual([movesOf(data.match.record), lines(data)], ["aab", []]);
});

for (const again of ["aab", "aaa"]) {
  test(`a second try at a finished match is kept beside it, and counts nothing (${again})`, () => {
    const data = deal(blank(), "X");
    reach(data, "aaaa");
    reach(data, again);
    assert.deepEqual(lines(deal(data, "Y")), ["X aaaa", `X ${again}`]);
    assert.equal(data.results.length, 1);
  });
}

test("going back to an older copy keeps the later one, and is help", () => {
  const data = deal(blank(), "X");
  const file = reach(data, "a");
  reach(data, "aab");
  addFile(data, file, true);
  assert.deepEqual(
    [movesOf(data.match.record), lines(data), data.match.assisted],
    ["a", ["X aab"], true],
  );
});

test("a copy that is further on takes the place of an older one, and is no help", () => {
  const data = deal(blank(), "X");
  const home = reach(data, "a");
  addFile(home, reach(data, "aab"), true);
  assert.deepEqual(
    [movesOf(home.match.record), lines(home), home.match.assisted],
    ["aab", [], false],
  );
});

test("an old export of a match that has since ended adds nothing", () => {
  const data = deal(blank(), "X");
  const file = reach(data, "a");
  const ended = reach(data, "aaaa");
  addFile(data, file, false);
  assert.deepEqual(data, ended);
});

test("playing a deal out in a second copy is help in the first", () => {
  const data = deal(blank(), "X");
  const first = reach(data, "a").match;
  assert.deepEqual([deal(data, "X").match.assisted, data.past[0].assisted], [true, false]);
  reach(data, "abbb");
  takeUp(data, first);
  assert.deepEqual(
    reach(data, "aaaa").results.map(({ assisted }) => assisted),
    [true, true],
  );
});

test("merely seeing the rival's cards is help", () => {
  const data = deal(blank(), "X");
  reach(data, "a");
  const swapped = replyTo("X");
  swapped.record.rounds[0].first = 1;
  saveDeal(data, swapped, { swapped: true });
  tidy(data);
  assert.deepEqual([data.past[0].assisted, data.match.assisted], [true, true]);
});

test("a bare record is listed once, as far as it has been seen to go", () => {
  const data = blank();
  for (const moves of ["ab", "abaa", "abaa", "a"]) {
    const match = newMatch(null, { practice: true });
    catchUp(match, replyTo("X", moves));
    addFile(data, { ...blank(), match }, false);
  }
  assert.deepEqual([lines(data), data.results], [["X abaa"], []]);
});

test("a match that has been played on since it was shown is not deleted", () => {
  const data = deal(blank(), "X");
  const seen = reach(data, "a").match;
  const later = reach(data, "ab");
  remove(data, seen);
  assert.deepEqual(data, later);
  remove(data, later.match);
  assert.equal(data.match, null);
});

test("a deleted match's cards have still been seen, except by a copy that shows them all", () => {
  const data = deal(blank(), "X");
  const [earlier, later] = [reach(data, "a"), reach(data, "aab")];
  remove(data, later.match);
  const helped = [earlier, later].map((file) => {
    const merged = structuredClone(data);
    addFile(merged, file, true);
    return merged.match.assisted;
  });
  assert.deepEqual(helped, [true, false]);
  assert.deepEqual([deal(data, "Y").match.assisted, deal(data, "X").match.assisted], [false, true]);
});

test("each friend's result is kept once, and the player's own link adds none", () => {
  const data = deal(blank(), "X");
  const own = resultOf(reach(data, "aaaa").match);
  const [ann, ben] = [7, 9].map((rounds) => ({ ...own, rounds }));
  const ratedAnn = { ...ann, skill: { rate: 0.5, margin: 0.1 } };
  for (const result of [ann, own, ben, ratedAnn, ben]) saveChallenge(data, data.match.id, result);
  assert.deepEqual(challengesOf(deal(data, "Y").past[0]), [ratedAnn, ben]);
});

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { FakeStorage, replyTo, source } from "./fakes.js";

const { Keeper } = await source("storage/keeper");
const { luckText, totalLuck } = await source("records/words");
const { addFile, tidy } = await source("storage/merging");
const { salvage } = await source("storage/saved");
const { saveDeal, saveReply } = await source("storage/summaries");

const sample = (version) =>
  JSON.parse(readFileSync(new URL(`../../data/gin-browser-${version}.json`, import.meta.url)));

function assertHolds(now, old, path = "") {
  if (typeof old !== "object" || !old) return assert.equal(now, old, path);
  assert.equal(now.length, old.length, path);
  for (const key of Object.keys(old).filter((name) => path || name !== "format")) {
    assertHolds(now[key], old[key], `${path}/${key}`);
  }
}

for (const version of [1, 2, 3, 4]) {
  test(`a real export of version ${version} opens whole`, () => {
    const { data, damage } = salvage(sample(version));
    tidy(data);
    assert.deepEqual([damage, data.format], [undefined, "gin-browser/4"]);
    assertHolds(data, sample(version));
    assert.deepEqual(salvage(structuredClone(data)), { data, damage: undefined });
  });
}

test("of two copies of a puzzle, the one tried later stands", () => {
  const day = 86_400_000;
  const withPuzzle = (solved, due) =>
    salvage({ ...sample(2), puzzles: [{ ...sample(2).puzzles[0], solved, due }] }).data;
  // Solved on day 10, and so put off for four days. Then failed on day 12.
  for (const order of [1, -1]) {
    const copies = [withPuzzle(2, 14 * day), withPuzzle(0, 12 * day)];
    const [data, file] = order > 0 ? copies : copies.reverse();
    addFile(data, file, false);
    assert.deepEqual(
      data.puzzles.map(({ solved }) => solved),
      [0],
    );
  }
});

test("luck outlasts the reviews that measured it, and no import counts it twice", () => {
  const { data } = salvage(sample(2));
  const graded = (match, round, time, luck) => ({ id: `${match} ${round}`, match, time, luck });
  data.graded = [graded(data.results[0].id, 0, 0, 0.5)];
  const file = structuredClone(data);
  for (let round = 0; round < 1500; round++) data.graded.push(graded("other", round, 1, 0));
  addFile(data, file, false);
  addFile(data, file, false);
  assert.equal(data.graded.length, 1500);
  assert.deepEqual(totalLuck(data.results, data.graded), {
    rounds: 1501,
    matches: 0.5,
    usual: 0.98,
  });
});

test("luck is called unusual only outside its range", () => {
  assert.match(
    luckText({ rounds: 50, matches: -1.2, usual: 1.5 }),
    /1.2 wins to your rivals. That is ordinary/,
  );
  assert.match(luckText({ rounds: 50, matches: 1.6, usual: 1.5 }), /to you. That is unusual/);
  assert.match(luckText({ rounds: 2, matches: 0.01, usual: 0.01 }), /neither side. So few/);
});

test("an open tab puts back what another app has cleared", () => {
  const storage = Object.assign(new FakeStorage(), { "gin-rummy": JSON.stringify(sample(2)) });
  const keeper = new Keeper(() => storage);
  keeper.refresh();
  storage.removeItem("gin-rummy");
  keeper.update(() => {});
  assertHolds(JSON.parse(storage.getItem("gin-rummy")), sample(2));
});

test("damaged data is not overwritten until there is a copy of it", () => {
  const storage = Object.assign(new FakeStorage(), { "gin-rummy": "{ half" });
  const keeper = new Keeper(() => storage);
  storage.fill();
  keeper.refresh();
  storage.fill(false);
  keeper.update(() => {});
  assert.deepEqual([storage.getItem("gin-rummy"), keeper.damaged], ["{ half", ["{ half"]]);
  keeper.deleteDamaged();
  keeper.update(() => {});
  assert.equal(keeper.isUnsaved, false);
});

test("a move survives a save by a tab that had not yet heard of it", () => {
  const storage = new FakeStorage();
  const keeper = new Keeper(() => storage);
  keeper.update((data) => Object.assign(saveDeal(data, replyTo("X"), {}), { played: 1 }));
  const stale = { ...JSON.parse(storage.getItem("gin-rummy")), puzzles: sample(3).puzzles };
  keeper.update((data) => saveReply(data, data.match, replyTo("X", "a")));
  storage.setItem("gin-rummy", JSON.stringify(stale));
  keeper.refresh();
  const { match, past, puzzles } = JSON.parse(storage.getItem("gin-rummy"));
  assert.deepEqual([match.record, past, puzzles], [replyTo("X", "a").record, [], stale.puzzles]);
});

test("one bad field costs only its own match, and another program's JSON is told apart", () => {
  const damaged = sample(3);
  damaged.past[0].played = "yesterday";
  const { data, damage, isForeign } = salvage(damaged);
  assert.deepEqual([damage, isForeign], ["some of its past matches are not valid", undefined]);
  assertHolds(data, { ...sample(3), past: sample(3).past.slice(1) });
  assert.equal(salvage({ format: "other/1" }).isForeign, true);
});

import assert from "node:assert/strict";
import test from "node:test";
import { FakeDatabase, FakeStorage, replyTo, source } from "./fakes.js";

const { Archive, joined } = await source("storage/archive");
const { Keeper } = await source("storage/keeper");
const { addFile } = await source("storage/merging");
const { blank, salvage } = await source("storage/saved");
const { saveDeal, saveReply } = await source("storage/summaries");

/** Ten times a keen player's year. */
const MATCHES = 40_000;

function exportOf(count, dealOf) {
  const file = blank();
  for (let number = 0; number < count; number++) {
    const [one, deal] = [blank(), dealOf(number)];
    saveDeal(one, replyTo(deal), { id: `m${number}` });
    saveReply(one, one.match, replyTo(deal, number % 10 ? "aaab" : "aa"));
    file.past.push({ ...one.match, played: number });
    file.results.push(...one.results.map((result) => ({ ...result, ended: number })));
  }
  return file;
}

function browser() {
  const [storage, database] = [new FakeStorage(), new FakeDatabase()];
  return { keeper: new Keeper(() => storage), archive: new Archive(database, () => {}), database };
}

// Half of the matches share one deal, so work that grew with the square would take minutes.
test("an export of 40,000 matches is imported whole, and fits in localStorage", async () => {
  const file = exportOf(MATCHES, (number) => (number % 20 < 10 ? number : "shared"));
  const { keeper, archive } = browser();
  const { data, damage } = salvage(file);
  await archive.takeOlderOfFile(data);
  keeper.update((own) => addFile(own, data, true));
  assert.deepEqual([damage, keeper.isUnsaved], [undefined, false]);
  const again = joined(keeper.data, await archive.read());
  assert.equal(again.past.length, MATCHES);
  assert.ok(JSON.stringify(again) === JSON.stringify(file));
});

test("while the database is full, nothing leaves localStorage", async () => {
  const { keeper, archive, database } = browser();
  const update = (change) => keeper.update(change);
  update((data) => addFile(data, exportOf(1000, String), false));
  const before = structuredClone(keeper.data);
  database.isFull = true;
  await assert.rejects(archive.takeOlder(keeper.data, update), DOMException);
  assert.deepEqual(keeper.data, before);
  database.isFull = false;
  await archive.takeOlder(keeper.data, update);
  assert.deepEqual([keeper.data.past.length < 400, keeper.data.results.length], [true, 500]);
  assert.deepEqual(joined(keeper.data, await archive.read()), before);
  assert.deepEqual(archive.resultsWith(keeper.data), before.results);
});

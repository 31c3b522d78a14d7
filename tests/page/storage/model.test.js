// Two tabs do anything, in any order. No move may vanish unless a player gave it up.

import assert from "node:assert/strict";
import test from "node:test";
import { dealOf, FakeStorage, movesOf, replyTo, source } from "./fakes.js";

const { everyMatch, isOver, remove, takeUp } = await source("storage/copies");
const { Keeper } = await source("storage/keeper");
const { addFile } = await source("storage/merging");
const { blank, newMatch, salvage } = await source("storage/saved");
const { catchUp, saveDeal, saveReply } = await source("storage/summaries");

const [SEEDS, STEPS] = [150, 80];

/** Each move, named by its match and all that led to it. A bare record belongs to no match. */
function movesIn(matches) {
  return matches.flatMap(({ id, practice, record }) => {
    const moves = movesOf(record);
    const names = [...moves].map((_, last) => `${dealOf(record)} ${moves.slice(0, last + 1)}`);
    return practice ? names : names.flatMap((name) => [name, `${name} ${id}`]);
  });
}

function missing(before, after, givenUp) {
  const kept = new Set([...movesIn(everyMatch(after)), ...givenUp]);
  return movesIn(everyMatch(before)).filter((move) => !kept.has(move));
}

class World {
  storage = new FakeStorage();
  tabs = [this.open(), this.open()];
  files = [];
  everGivenUp = [];

  constructor(seed) {
    this.seed = seed;
  }

  below(count) {
    this.seed = (Math.imul(this.seed, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * count);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  open() {
    const keeper = new Keeper(() => this.storage);
    keeper.refresh();
    return { keeper, listed: [], givenUp: [] };
  }

  get stored() {
    const text = this.storage.getItem("gin-rummy");
    const { data, damage } = text ? salvage(JSON.parse(text)) : { data: blank() };
    assert.equal(damage, undefined);
    return data;
  }

  giveUp(tab, moves) {
    tab.givenUp.push(...moves);
    this.everGivenUp.push(...moves);
  }

  /** As the page does it: the request is about the position on show, which may be out of date. */
  request(tab, rewrite) {
    const shown = structuredClone(tab.keeper.data.match);
    if (!shown) return;
    const reply = replyTo(dealOf(shown.record), rewrite(movesOf(shown.record), shown));
    if (!tab.keeper.update((data) => saveReply(data, shown, reply))) return;
    const kept = movesIn([{ ...shown, record: reply.record }]);
    this.giveUp(
      tab,
      movesIn([shown]).filter((move) => !kept.includes(move)),
    );
  }
}

const play = (world, tab) =>
  world.request(tab, (moves, match) => (isOver(match) ? moves : moves + world.pick("ab")));

const ACTIONS = {
  play,
  playOn: play,
  playMore: play,
  playAgain: play,
  undo: (world, tab) => world.request(tab, (moves) => moves.slice(0, -1)),
  replayDeal: (world, tab) =>
    world.request(tab, (moves) => moves.slice(0, Math.max(0, moves.length - 1) & ~1)),
  openLink: (world, { keeper }) =>
    keeper.update((data) => saveDeal(data, replyTo(world.pick("XYZ")), {})),
  openPast(_, tab) {
    tab.listed = structuredClone(everyMatch(tab.keeper.data));
  },
  takeUp(world, { keeper, listed }) {
    if (listed.length) keeper.update((data) => takeUp(data, world.pick(listed)));
  },
  delete(world, tab) {
    const seen = world.pick(tab.listed);
    if (!seen || world.below(2)) return;
    tab.keeper.update((data) => remove(data, seen));
    world.giveUp(tab, movesIn([seen]));
  },
  exportAll: (world, { keeper }) => world.files.push(structuredClone(keeper.data)),
  saveRecord(world, { keeper: { data } }) {
    if (!data.match) return;
    const match = newMatch(data.match.record, { practice: true });
    catchUp(match, replyTo(dealOf(match.record), movesOf(match.record)));
    world.files.push({ ...blank(), match });
  },
  import(world, { keeper }) {
    const file = world.pick(world.files);
    if (!file) return;
    keeper.update((data) => addFile(data, file, Boolean(world.below(2))));
    assert.deepEqual(missing(file, keeper.data, []), []);
  },
  changeSetting: (_, { keeper }) =>
    keeper.update(({ settings }) => (settings.sound = !settings.sound)),
  hearOfOtherTab: (_, { keeper }) => keeper.refresh(),
  // With anything unsaved, the browser asks first.
  reload: (world, tab) => tab.keeper.isUnsaved || Object.assign(tab, world.open()),
  fillOrFreeStorage: (world) => world.storage.fill(world.below(3) === 0),
};

test("no move or result is lost, unless a player gives it up", () => {
  let clock = 0;
  Date.now = () => ++clock;
  const seen = { twoLines: 0, unsavedMerges: 0, results: 0 };
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [world, story] = [new World(seed), [`seed ${seed}`]];
    for (let step = 0; step < STEPS; step++) {
      const [tab, name] = [world.pick(world.tabs), world.pick(Object.keys(ACTIONS))];
      story.push(`${world.tabs.indexOf(tab)}:${name}`);
      const [stored, held, wasUnsaved] = [
        world.stored,
        structuredClone(tab.keeper.data),
        tab.keeper.isUnsaved,
      ];
      ACTIONS[name](world, tab);
      const [now, told] = [world.stored, story.join(" ")];
      assert.deepEqual(missing(stored, now, tab.givenUp), [], told);
      assert.deepEqual(missing(held, tab.keeper.data, world.everGivenUp), [], told);
      const ids = now.results.map(({ id }) => id);
      assert.equal(new Set(ids).size, ids.length, told);
      assert.ok(
        stored.results.every(({ id }) => ids.includes(id)),
        told,
      );
      if (!tab.keeper.isUnsaved) tab.givenUp = [];
      seen.twoLines += new Set(now.past.map(({ id }) => id)).size < now.past.length;
      seen.unsavedMerges += wasUnsaved && !tab.keeper.isUnsaved;
      seen.results += ids.length > stored.results.length;
    }
  }
  for (const [what, count] of Object.entries(seen)) assert.ok(count > 50, `${what}: ${count}`);
});

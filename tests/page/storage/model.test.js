// Two tabs do anything, in any order. No move may vanish unless a player gave it up.

import assert from "node:assert/strict";
import test from "node:test";
import {
  dealOf,
  FakeDatabase,
  FakeStorage,
  handIn,
  movesOf,
  NEXT_DEALERS,
  replyTo,
  source,
  termsOf,
} from "./fakes.js";

const { Archive, joined } = await source("storage/archive");
const { challengesOf, everyMatch, isBegun, isOver, remove, takeUp } =
  await source("storage/copies");
const { earlierPlay, rematchOf } = await source("records/deals");
const { Keeper } = await source("storage/keeper");
const { addFile } = await source("storage/merging");
const { blank, newMatch, salvage } = await source("storage/saved");
const { catchUp, saveChallenge, saveDeal, saveReply } = await source("storage/summaries");

const [SEEDS, STEPS] = [100, 120];
/** So little stays in localStorage that most stories reach the archive. */
const RECENT = { rounds: 1, results: 1 };
const DEALS = [1, 2, 3];
const RIVALS = ["easy", "hard"];

/** Each move, named by its match and all that led to it. A bare record belongs to no match. */
function movesIn(matches) {
  return matches.flatMap(({ id, practice, record }) => {
    const [moves, deal] = [movesOf(record), `${dealOf(record)} ${JSON.stringify(termsOf(record))}`];
    const names = [...moves].map((_, last) => `${deal} ${moves.slice(0, last + 1)}`);
    return practice ? names : names.flatMap((name) => [name, `${name} ${id}`]);
  });
}

/** Each friend's result that is kept with a match. No two have the same number of rounds. */
const challengesIn = (matches) =>
  matches.flatMap((match) => challengesOf(match).map(({ rounds }) => `challenge ${rounds}`));

function missing(before, after, givenUp) {
  const [had, has] = [everyMatch(before), everyMatch(after)];
  const kept = new Set([...movesIn(has), ...challengesIn(has), ...givenUp]);
  return [...movesIn(had), ...challengesIn(had.filter(isBegun))].filter((each) => !kept.has(each));
}

const unlessFull = (request) =>
  request.then(
    () => true,
    (error) => (error instanceof DOMException ? false : Promise.reject(error)),
  );

class World {
  storage = new FakeStorage();
  database = new FakeDatabase();
  tabs = [this.open(), this.open()];
  files = [];
  everGivenUp = [];
  lastStored = blank();
  /** The player's hand in each round of each deal, as it was first dealt. */
  hands = new Map();

  /** `seen` counts the rarer situations, to show that the stories reach them. */
  constructor(seed, seen) {
    Object.assign(this, { seed, seen });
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
    const archive = new Archive(this.database, () => {}, RECENT);
    return { keeper, archive, listed: [], givenUp: [], question: null, dropOlder: null };
  }

  async withArchive(data) {
    return joined(data, await new Archive(this.database).read());
  }

  stored() {
    const text = this.storage.getItem("gin-rummy");
    const { data, damage } = text ? salvage(JSON.parse(text)) : { data: blank() };
    assert.equal(damage, undefined);
    return this.withArchive(data);
  }

  giveUp(tab, moves) {
    tab.givenUp.push(...moves);
    this.everGivenUp.push(...moves);
  }

  /** As the page does it: the request is about a position that may be out of date. */
  request(tab, rewrite, shown = structuredClone(tab.keeper.data.match)) {
    if (!shown) return;
    const { record } = shown;
    const reply = replyTo(dealOf(record), rewrite(movesOf(record), shown), termsOf(record));
    if (!tab.keeper.update((data) => saveReply(data, shown, reply))) return false;
    const kept = movesIn([{ ...shown, record: reply.record }]);
    const undone = movesIn([shown]).filter((move) => !kept.includes(move));
    this.giveUp(tab, undone);
    // A match with no move of the player's is not kept, so neither is a challenge on it.
    if (!kept.length) this.giveUp(tab, challengesIn([shown, tab.keeper.data.match]));
    this.checkHands(reply.record);
    return true;
  }

  checkHands(record) {
    for (const [index, round] of record.rounds.entries()) {
      const key = `${dealOf(record)} ${index}`;
      if (!this.hands.has(key)) this.hands.set(key, handIn(round));
      assert.equal(handIn(round), this.hands.get(key));
      this.seen.dealerOutOfTurn += round.first !== index % 2;
    }
  }

  /** Begin a match, which is marked as played with help exactly if the player was warned. */
  async deal({ keeper, archive }, deal, terms, challenge = null) {
    keeper.refresh();
    const { isSeen } = earlierPlay(keeper.data, await archive.matchesOn(deal), deal);
    const reply = replyTo(deal, "", terms);
    const archived = await archive.matchesOn(reply.record);
    keeper.update((data) => saveDeal(data, reply, { deal, challenge }, archived));
    assert.equal(keeper.data.match.assisted, isSeen);
  }

  anyTerms() {
    return { rival: this.pick(RIVALS), rules: { next_dealer: this.pick(NEXT_DEALERS) } };
  }
}

const play = (world, tab) =>
  world.request(tab, (moves, match) => (isOver(match) ? moves : moves + world.pick("ab")));
const toStartOfRound = (moves) => moves.slice(0, Math.max(0, moves.length - 1) & ~1);

const ACTIONS = {
  ...Object.fromEntries([..."12345678"].map((weight) => [`play${weight}`, play])),
  undo: (world, tab) => world.request(tab, (moves) => moves.slice(0, -1)),
  askToReplay(_, tab) {
    tab.question = structuredClone(tab.keeper.data.match);
  },
  agreeToReplay(world, tab) {
    if (tab.question && !world.request(tab, toStartOfRound, tab.question))
      world.seen.staleAnswers++;
    tab.question = null;
  },
  openLink: (world, tab) => world.deal(tab, world.pick(DEALS), world.anyTerms()),
  async openChallenge(world, tab) {
    const deal = world.pick(DEALS);
    const result = { winner: 0, scores: [1, 0], rounds: Date.now(), assisted: false, skill: null };
    const archived = await tab.archive.matchesOn(deal);
    const answer = earlierPlay(tab.keeper.data, archived, deal).tries.find(
      (each) => !each.practice,
    );
    if (!answer) return world.deal(tab, deal, world.anyTerms(), result);
    tab.keeper.update((data) => {
      takeUp(data, answer, archived);
      saveChallenge(data, answer.id, result);
    });
    assert.deepEqual(challengesOf(tab.keeper.data.match).at(-1), result);
    world.seen.secondChallenges += tab.keeper.data.match.laterChallenges.length > 0;
  },
  async rematch(world, tab) {
    const { match } = tab.keeper.data;
    if (!match || !isOver(match)) return;
    await world.deal(tab, 10 + Date.now(), rematchOf(match.record));
    const { record, challenge } = tab.keeper.data.match;
    assert.deepEqual([termsOf(record), challenge], [termsOf(match.record), null]);
    world.seen.rematches++;
  },
  async openPast(world, tab) {
    tab.listed = everyMatch(await world.withArchive(tab.keeper.data));
  },
  async takeUp(world, { keeper, archive, listed }) {
    const seen = world.pick(listed);
    const archived = seen && (await archive.matchesOn(seen.record));
    if (seen) keeper.update((data) => takeUp(data, seen, archived));
  },
  async delete(world, tab) {
    const seen = world.pick(tab.listed);
    if (!seen || world.below(2)) return;
    // Archiving takes milliseconds: too short a time in which to delete a match and import it again.
    for (const each of world.tabs) each.dropOlder = null;
    tab.keeper.refresh();
    const copies = everyMatch(await world.withArchive(tab.keeper.data));
    if (!(await unlessFull(tab.archive.remove(seen)))) return;
    tab.keeper.update((data) => remove(data, seen));
    const challenges = challengesIn(copies.filter(({ id }) => id === seen.id));
    // It may have left only the archive so far, and be missed only when the other tab next saves.
    for (const each of world.tabs) world.giveUp(each, [...movesIn([seen]), ...challenges]);
    const left = everyMatch(await world.withArchive(tab.keeper.data));
    assert.ok(!left.some((copy) => JSON.stringify(copy) === JSON.stringify(seen)));
  },
  // The database takes a while, so anything may happen before localStorage gives up its copies.
  startArchiving: (_, tab) =>
    unlessFull(tab.archive.takeOlder(tab.keeper.data, (change) => (tab.dropOlder = change))),
  finishArchiving(world, tab) {
    if (!tab.dropOlder) return;
    tab.keeper.update(tab.dropOlder);
    tab.dropOlder = null;
    world.seen.archivings++;
  },
  exportAll: async (world, { keeper }) => world.files.push(await world.withArchive(keeper.data)),
  saveRecord(world, { keeper: { data } }) {
    if (!data.match) return;
    const { record, deal } = data.match;
    const match = newMatch(record, { practice: true, deal });
    catchUp(match, replyTo(dealOf(record), movesOf(record), termsOf(record)));
    world.files.push({ ...blank(), match });
  },
  async import(world, { keeper, archive }) {
    const file = world.pick(world.files);
    const rest = structuredClone(file);
    if (!file || !(await unlessFull(archive.takeOlderOfFile(rest)))) return;
    keeper.update((data) => addFile(data, rest, Boolean(world.below(2))));
    assert.deepEqual(missing(file, await world.withArchive(keeper.data), []), []);
  },
  changeSetting: (_, { keeper }) =>
    keeper.update(({ settings }) => (settings.sound = !settings.sound)),
  hearOfOtherTab: (_, { keeper }) => keeper.refresh(),
  // With anything unsaved, the browser asks first.
  reload: (world, tab) => tab.keeper.isUnsaved || Object.assign(tab, world.open()),
  fillOrFreeStorage(world) {
    world.storage.fill(world.below(3) === 0);
    world.database.isFull = world.below(4) === 0;
  },
};

async function takeStep(world, tab, name) {
  const stored = world.lastStored;
  const held = await world.withArchive(tab.keeper.data);
  const wasUnsaved = tab.keeper.isUnsaved;
  await ACTIONS[name](world, tab);
  const now = await world.stored();
  world.lastStored = now;
  assert.deepEqual(missing(stored, now, tab.givenUp), []);
  assert.deepEqual(missing(held, await world.withArchive(tab.keeper.data), world.everGivenUp), []);
  const ids = now.results.map(({ id }) => id);
  assert.equal(new Set(ids).size, ids.length);
  assert.ok(stored.results.every(({ id }) => ids.includes(id)));
  if (!tab.keeper.isUnsaved) tab.givenUp = [];
  world.seen.twoLines += new Set(now.past.map(({ id }) => id)).size < now.past.length;
  world.seen.unsavedMerges += wasUnsaved && !tab.keeper.isUnsaved;
  world.seen.results += ids.length > stored.results.length;
}

test("no move, result or challenge is lost, unless a player gives it up", async () => {
  let clock = 0;
  Date.now = () => ++clock;
  const situations = `twoLines unsavedMerges results staleAnswers archivings secondChallenges
    rematches dealerOutOfTurn`;
  const seen = Object.fromEntries(situations.split(/\s+/).map((name) => [name, 0]));
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [world, story] = [new World(seed, seen), [`seed ${seed}`]];
    for (let step = 0; step < STEPS; step++) {
      const [tab, name] = [world.pick(world.tabs), world.pick(Object.keys(ACTIONS))];
      story.push(`${world.tabs.indexOf(tab)}:${name}`);
      await takeStep(world, tab, name).catch((error) => {
        throw new Error(`${story.join(" ")}\n${error.message}`, { cause: error });
      });
    }
  }
  for (const [what, count] of Object.entries(seen)) assert.ok(count > 50, `${what}: ${count}`);
});

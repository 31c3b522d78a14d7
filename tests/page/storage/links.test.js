import assert from "node:assert/strict";
import test from "node:test";
import { source } from "./fakes.js";

const { state } = await source("state");
const { dealLink, LinkError, linkFrom, readInvitation, readLink } = await source("links/format");

const standard = { gin_bonus: 25, big_gin: true, next_dealer: "alternate" };
globalThis.location = { href: "http://localhost/game/" };
state.setup = {
  rules: ["standard"],
  presets: { standard },
  rule_fields: [
    {
      name: "gin_bonus",
      label: "Gin bonus",
      kind: "int",
      low: 0,
      high: 1000,
      choices: [],
      since: 1,
    },
    { name: "big_gin", label: "Big gin", kind: "bool", choices: [], since: 1 },
    {
      name: "next_dealer",
      label: "Next dealer",
      kind: "choice",
      choices: ["alternate", "winner"],
      since: 3,
    },
  ],
};

const open = (link) => readInvitation(readLink(new URL(link).hash));
const PLAIN = { deal: 7, rival: "hard", rules: "standard", swapped: false, challenge: null };
const RESULT = {
  winner: 1,
  scores: [57, 104],
  rounds: 6,
  assisted: true,
  skill: { rate: 0.42, margin: 0.1 },
};
const CHALLENGE = { ...PLAIN, challenge: RESULT };

test("a link gives back what went into it, in the earliest version that can hold it", () => {
  for (const [version, changes] of [
    [1, {}],
    [1, { rules: { ...standard, gin_bonus: 20, big_gin: false } }],
    [2, { rules: { ...standard, next_dealer: "winner" } }],
    [2, { swapped: true }],
    [2, { challenge: RESULT }],
    [2, { challenge: { ...RESULT, winner: null, assisted: false, skill: null } }],
  ]) {
    const link = dealLink({ ...PLAIN, ...changes });
    assert.ok(link.includes(`#v=${version}&`), link);
    assert.deepEqual(open(`${link.toUpperCase()}).`), { ...PLAIN, ...changes });
  }
});

test("a link that version 1 made still opens, and is still made", () => {
  const link =
    "http://localhost/game/#v=1&deal=7&rival=hard&rules=standard&gin_bonus=20&check=3uv5u9";
  const invitation = { ...PLAIN, rules: { ...standard, gin_bonus: 20 } };
  assert.deepEqual([open(link), dealLink(invitation)], [invitation, link]);
});

test("a link that is cut anywhere, or has lost any one letter, is refused", () => {
  const link = dealLink(CHALLENGE);
  for (let place = link.indexOf("#") + 1; place < link.length; place++) {
    assert.throws(() => open(link.slice(0, place)), LinkError);
    assert.throws(() => open(link.slice(0, place) + link.slice(place + 1)), LinkError);
  }
});

test("a link with a sound check and unsound fields is refused with the cause", () => {
  const fields = readLink(new URL(dealLink(CHALLENGE)).hash);
  for (const [changes, cause] of [
    [{ deal: "" }, /no deal/],
    [{ deal: 2 ** 32 }, /no deal/],
    [{ rules: "constructor" }, /rules are unknown/],
    [{ "call us": 1 }, /one of its rules is unknown/],
    [{ gin_bonus: "many" }, /"Gin bonus" is not valid/],
    [{ next_dealer: "me" }, /"Next dealer" is not valid/],
    [{ result: "<b>" }, /result is not valid/],
    [{ score: "1-2-3" }, /result is not valid/],
    [{ rate: "Infinity" }, /result is not valid/],
    [{ rival: "x".repeat(1e6) }, /too long/],
    [{ v: 3 }, /newer version/],
  ]) {
    const check = (error) => error instanceof LinkError && cause.test(error.message);
    assert.throws(() => open(linkFrom({ ...fields, ...changes })), check, String(cause));
  }
});

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  emptyPosition,
  positionAsFields,
  positionFromFields,
  withCardMoved,
} from "../../../agents/play/web/static/js/board/position.js";
import { LinkError } from "../../../agents/play/web/static/js/links/format.js";
import { state } from "../../../agents/play/web/static/js/state.js";

const standard = { knock_limit: 10 };
state.setup = {
  rules: ["standard"],
  presets: { standard },
  rule_fields: [
    { name: "knock_limit", label: "Knock limit", kind: "int", low: 0, high: 30, choices: [] },
  ],
};

const position = {
  hand: "As 2s 3s 7c 8c 9c Jd Jh Js Kd Tc".split(" "),
  pile: ["Qh", "5c"],
  rival_took: ["3d"],
  just_took: "Tc",
  upcard: "3d",
  scores: [20, 45],
  rules: { knock_limit: 7 },
};
const inALink = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, `${text}`.toLowerCase()]));

test("a card is in one place at most, and a second tap takes it out", () => {
  const moved = withCardMoved(position, "3d", "pile");
  assert.deepEqual([moved.pile, moved.rival_took, moved.upcard], [["Qh", "5c", "3d"], [], "3d"]);
  const gone = withCardMoved(moved, "3d", "pile");
  assert.deepEqual([gone.pile, gone.upcard], [["Qh", "5c"], null]);
  assert.equal(withCardMoved(position, "As", "hand").just_took, null);
  assert.deepEqual(position.pile, ["Qh", "5c"]);
});

test("a position comes back whole from its link", () => {
  for (const each of [position, emptyPosition("standard")]) {
    assert.deepEqual(positionFromFields(inALink(positionAsFields(each))), each);
  }
});

test("a field that cannot be read is named", () => {
  const sound = inALink(positionAsFields(position));
  for (const [changes, named] of [
    [{ board: "as2" }, "hand"],
    [{ board: "asas" }, "twice"],
    [{ pile: "qh,5c" }, "pile"],
    [{ took: "<img>" }, "pickups"],
    [{ just: "as2s" }, "just taken"],
    [{ scores: "1e9-0" }, "scores"],
    [{ scores: "5" }, "scores"],
    [{ rules: "constructor" }, "rules"],
    [{ knock_limit: "99" }, "Knock limit"],
  ]) {
    const isNamed = (error) => error instanceof LinkError && error.message.includes(named);
    assert.throws(() => positionFromFields({ ...sound, ...changes }), isNamed);
  }
});

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  chartGroups,
  currentForm,
} from "../../../agents/play/web/static/js/skill/recent-rounds.js";

const rounds = (count, perMatch, assisted = () => false) =>
  Array.from({ length: count }, (_, n) => ({
    n,
    match: `${Math.floor(n / perMatch)}`,
    assisted: assisted(n),
  }));

test("the current form is the latest rounds without help, if there are any", () => {
  const mixed = currentForm(rounds(200, 5, (n) => n % 2 === 1));
  assert.deepEqual([mixed.length, mixed[0].n, mixed.at(-1).n], [50, 100, 198]);
  assert.equal(currentForm(rounds(3, 5, () => true)).length, 3);
});

test("the chart has a point for each round at first, and then for each of the latest matches", () => {
  assert.deepEqual(
    chartGroups(rounds(6, 2)).map(({ length }) => length),
    [1, 1, 1, 1, 1, 1],
  );
  assert.deepEqual(
    chartGroups(rounds(7, 2)).map(({ length }) => length),
    [2, 2, 2, 1],
  );
  assert.equal(chartGroups(rounds(400, 4))[0][0].match, "70");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { currentScreen } from "../../../agents/play/web/static/js/state.js";

test("a friend's hand is behind the handover until that very player holds the device", () => {
  const screen = (seat, holder) =>
    currentScreen({ reply: { friend: true }, table: { seat }, holder });
  assert.deepEqual(
    [screen(0, null), screen(1, null), screen(1, 0), screen(0, 1), screen(0, 0), screen(1, 1)],
    ["handover", "handover", "handover", "handover", "table", "table"],
  );
});

test("against the computer there is no handover, and the lobby lies over everything", () => {
  const playing = { reply: {}, table: { seat: 0 }, holder: null };
  assert.equal(currentScreen(playing), "table");
  assert.equal(currentScreen({ ...playing, table: null }), "result");
  assert.equal(currentScreen({ ...playing, lobby: true }), "lobby");
  assert.equal(currentScreen({ reply: null }), "loading");
});

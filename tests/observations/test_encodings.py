"""`planes` and `history` hold what docs/environment.md says. The numbers are repeated here."""

import json
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from support.driving import deck_starting, noisy_positions
from support.environments import QUICK_KNOCK, same

import gin_agents
import gin_env
from gin_env import Event, Game, GinError, Phase, Rules
from gin_env.core.jit import compiled
from gin_env.core.rules import HOUSE_RULES
from gin_env.core.state import VIEW
from gin_env.core.table import advance_table, open_table
from gin_env.game.notation import CARD_NAMES, parse_card, parse_move, to_bitboard
from gin_env.observations import ENCODINGS, VERSIONS, Encoding, cards
from gin_env.observations.memory import MEMORY_COLUMNS

DATA = Path(__file__).parents[1] / "data"
RULES = [Rules(), Rules(7, 20, 50, 10, 40, 0, 30, 9, False, True, False)]


@pytest.fixture(scope="module")
def views():
    """Both seats, moving and waiting, from the deal to the end of the match."""
    found = []
    for seed, rules in enumerate(RULES):
        game = Game(rules, seed)
        found += [game.view(seat) for _ in noisy_positions(game, seed, 2000) for seat in (0, 1)]
        found += [game.view(0), game.view(1)]
    game = Game(decks=[QUICK_KNOCK], rules={"target_score": 1, "knock_limit": 100})
    game.play("take"), game.play("knock As")
    assert {view.phase for view in found} == set(Phase) - {Phase.ROUND_OVER}
    return [*found, game.view(1)]


def cards_in(plane):
    return {CARD_NAMES[card] for card in np.flatnonzero(plane)}


def test_planes_against_the_view(views):
    for view in views:
        planes = gin_env.encode(view, "planes")["observation"]
        assert cards_in(planes[0]) == set(view.hand)
        assert cards_in(planes[1]) == set(view.pile[-1:])
        assert cards_in(planes[2]) == set(view.pile)
        assert cards_in(planes[6]) == set(view.rival_known)

        expected = np.zeros((6, 52))  # Discarded, known and declined: mine, then the rival's.
        throws = [event for event in view.history if " " in event.move]
        pile, turn = [view.opening_upcard], 0
        for seat, move, card in view.history:
            side = seat != view.seat
            if move == "take":
                expected[2 + side, parse_card(pile.pop())] = 1
            elif move in ("draw", "pass"):
                expected[4 + side, parse_card(pile[-1])] = 1
            elif move != "big-gin":
                turn += 1
                pile.append(card)
                expected[[0 + side, 2 + side], parse_card(card)] = turn / len(throws), 0
        assert np.allclose(planes[3:9].reshape(6, 52), expected)

        rules, me = view.rules, view.seat
        status = [phase == view.phase for phase in Phase]
        status += [view.to_move == me, view.first == me, view.stock_size / 31]
        status += [len(throws) / rules.max_turns, view.knock_limit / 100]
        status += [min(view.scores[seat] / rules.target_score, 1) for seat in (me, 1 - me)]
        assert np.allclose(planes[9].ravel(), status + [0] * (52 - len(status)))


def decode_history(rows, seat):
    """Rebuild a whole view from the array alone. Encodings do not say which seat is theirs."""
    rows, seats = rows.tolist(), {1: seat, 2: 1 - seat}
    view = np.zeros(1, VIEW)
    table = view["table"][0]
    values = [row[2] for row in rows]
    rules = Rules(
        *(field.type(n) for field, n in zip(fields(Rules)[:11], values[3:14], strict=True))
    )
    table["rules"] = rules.to_record()
    table["scores"][[seat, 1 - seat]] = values[:2]
    dealt = [value - 1 for value in values[14:24]]
    open_table(table, seats[rows[24][1]], values[24] - 1)
    hand, verbs = set(dealt), [None, "discard", "knock", "draw", "take", "pass", "big-gin"]
    for place, (event, actor, value) in enumerate(row for row in rows[25:] if row[0]):
        verb, card = verbs[event], value - 1
        action = parse_move(f"{verb} {CARD_NAMES[card]}" if event <= 2 else verb)
        view["log"][0, place] = seats[actor], action, card
        advance_table(table, action)
        if actor == 1 and event <= 4:
            hand ^= {card}
    table["phase"] = values[2]
    view["seat"], view["hand"], view["dealt"] = seat, to_bitboard(hand), to_bitboard(dealt)
    return gin_env.View(view)


def this_round(view):
    data = view.data.copy()
    data["past"] = data["remembered"] = data["rounds"] = 0
    return gin_env.View(data)


def test_history_loses_nothing_that_the_seat_saw_of_the_round(views):
    for view in [*views[::7], *views[-3:]]:
        assert decode_history(
            gin_env.encode(view, "history")["observation"], view.seat
        ) == this_round(view)


def test_history_holds_big_gin_and_the_longest_round():
    deck = deck_starting("As 2s 3s 7c 8c 9c Jd Jh Js Jc 4h 5h 6h Qd Qh Qs 2d 2h 2c Tc 4s")
    game = Game({"target_score": 1}, decks=[deck])
    game.play("take"), game.play("big-gin")
    decoded = decode_history(gin_env.encode(game.view(1), "history")["observation"], 1)
    assert decoded.history == (Event(0, "take", "4s"), Event(0, "big-gin", None))

    game = Game(Rules(max_turns=500, max_rounds=1), seed=0)
    game.play("pass"), game.play("pass")
    while moves := game.legal_moves():
        game.play("take" if "take" in moves else moves[0])
    rows = gin_env.encode(game.view(0), "history")["observation"]
    assert rows[-1].all()
    assert decode_history(rows, 0) == this_round(game.view(0))


@pytest.mark.parametrize("name", VERSIONS)
def test_every_observation_is_in_its_space_and_overwrites_its_buffer(views, name):
    encoding = VERSIONS[name]
    spaces = {rules: encoding.masked_space(rules) for rules in {view.rules for view in views}}
    for view in [*views[::5], *views[-3:]]:
        observation = gin_env.encode(view, name)
        assert observation in spaces[view.rules]
        assert np.flatnonzero(observation["action_mask"]).tolist() == view.legal_actions()
        dirty = np.full_like(observation["observation"], 77)
        encoding.write_views(view.data, dirty[None], np.empty((1, 108), np.int8))
        assert same(dirty, observation["observation"])


@pytest.mark.parametrize("name", ["planes-v1", "history-v1", "planes-v3", "cards-v3"])
def test_a_version_never_changes(name):
    sample = json.loads((DATA / f"{name}.json").read_text())
    game = gin_env.Record.from_json(sample["record"]).replay()
    for seat, stored in enumerate(sample["nonzero_cells_by_seat"]):
        cells = gin_env.encode(game.view(seat), name)["observation"].ravel()
        found = {str(place): cells[place] for place in np.flatnonzero(cells)}
        assert found == pytest.approx(stored, abs=1e-6)


@pytest.mark.parametrize("name", ENCODINGS)
def test_version_2_shows_each_house_rule_and_version_1_none(name):
    def seen(version, **changes):
        view = Game(changes, decks=[QUICK_KNOCK]).view(0)
        return gin_env.encode(view, name + version)["observation"].tobytes()

    second = [rule for rule in HOUSE_RULES if rule.since == 2]
    changed = [{rule.name: not rule.default if rule.is_switch else 5} for rule in second]
    assert {seen(version, **each) for each in changed for version in ("", "-v1")} == {seen("")}
    assert len({seen("-v2", **each) for each in [{}, *changed]}) == 1 + len(changed)


def test_version_2_holds_version_1_and_says_when_a_round_is_doubled():
    rules = Rules(ace_limit=1, spades_double=True, box_bonus=25, game_bonus=100)
    views = [Game(rules, seed).view(0) for seed in range(12)]
    one, two = (
        {name: gin_env.encode(views, f"{name}-v{version}")["observation"] for name in ENCODINGS}
        for version in (1, 2)
    )
    house = [[view.opening_upcard[1] == "s", 0, 0.01, 1, 0.025, 0.1, 0] for view in views]
    assert len({row[0] for row in house}) == 2
    assert np.allclose(two["cards"], np.hstack([one["cards"], house]))
    one["planes"].reshape(12, 10, 52)[:, 9, 14:21] = house
    assert np.allclose(two["planes"], one["planes"])
    assert same(two["history"][:, 6:], one["history"])
    assert two["history"][0, :6].tolist() == [[11, 0, value] for value in (1, 1, 1, 25, 100, 0)]


def test_a_new_flat_encoding_gets_its_own_data():
    @compiled
    def stock(view, out):
        out[:] = view.table.stock

    out, masks = np.zeros((1, 2), np.float32), np.zeros((1, 108), np.int8)
    Encoding("stock", 1, None, stock).write_views(Game().view(0).data, out, masks)
    assert (out.tolist(), masks.sum()) == ([[31, 31]], 2)


def test_only_views_can_be_encoded():
    with pytest.raises(GinError, match="array of views"):
        gin_env.encode(Game().state)


def test_version_3_adds_the_memory_which_a_first_round_lacks(views):
    two, three = (gin_env.encode(views, f"cards-v{n}")["observation"] for n in (2, 3))
    assert same(three[:, : two.shape[1]], two)
    memory = three[:, cards.MEMORY_START :]
    assert memory.any(1).tolist() == [bool(view.past_rounds) for view in views]
    planes = gin_env.encode(views, "planes-v3")["observation"]
    assert same(planes[:, :10], gin_env.encode(views, "planes-v2")["observation"])
    assert same(planes[:, 10].reshape(-1, 52)[:, : len(MEMORY_COLUMNS)], memory)


def test_the_memory_tells_an_eager_knocker_from_one_who_holds_on():
    def read(name):
        game, agent = Game({"target_score": 9999, "max_rounds": 16}, 0), gin_agents.load(name)
        while not game.is_over:
            game.play(agent.choose(game.view(game.to_move)))
        memory = gin_env.encode(game.view(0), "cards-v3")["observation"][cards.MEMORY_START :]
        return dict(zip(MEMORY_COLUMNS, memory, strict=True))

    eager, patient = read("simple"), read("expert")
    assert eager["knocked"] > patient["knocked"]
    assert eager["held"] < 0 < patient["held"]

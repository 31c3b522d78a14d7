"""The house rules, the final tally, and matches taken up at a score."""

import json

import numpy as np
import pytest
from support.driving import NoisyPlayer, deck_starting

from gin_env import PRESETS, Game, GinError, Record, Rules, RulesError, settle, with_house_rules
from gin_env.core.state import GAME
from gin_env.game.stored import FIRST_LAYOUT, LAYOUT, games_from_bytes

LEADER = "As 2s 3s 7c 8c 9c Jd Jh Jc 5d"
TIED = "4h 5h 6h Qd Qh Qs Kc Kd Kh 5c"
WEAK = "4h 5h 6h Qd Qh Qs Kc Kd 9h 5c"


def knocked(rules, dealer, upcard="Td", scores=None):
    """The leader draws a ten and knocks with it, for 5 deadwood."""
    game = Game(rules, 0, [deck_starting(f"{LEADER} {dealer} {upcard} Th")], scores=scores)
    for move in ("pass", "pass", "draw", "knock Th"):
        game.play(move)
    return game


@pytest.mark.parametrize(
    ("changes", "dealer", "upcard", "expected"),
    [
        ({}, TIED, "Ts", ("undercut", 25, 1, 1)),
        ({"tie_undercuts": False}, TIED, "Td", ("knock", 0, 0, 1)),
        ({"spades_double": True}, TIED, "Ts", ("undercut", 50, 1, 2)),
        ({"spades_double": True}, WEAK, "Ts", ("knock", 58, 0, 2)),
        ({"spades_double": True}, WEAK, "Td", ("knock", 29, 0, 1)),
        ({"upcard_sets_limit": True, "ace_limit": 5}, WEAK, "Ah", ("knock", 29, 0, 1)),
    ],
)
def test_a_round_is_scored_alike_everywhere(changes, dealer, upcard, expected):
    game = knocked(changes, dealer, upcard)
    for outcome in (game.results[0], settle(LEADER, dealer, changes, upcard=upcard)):
        assert (outcome.kind, outcome.points, outcome.winner, outcome.multiplier) == expected


@pytest.mark.parametrize(
    ("rules", "scores", "tally"),
    [
        ("classic", (90, 0), [(119, 119, 25, 100), (0, 0, 0, 0)]),
        ("classic", (90, 1), [(119, 0, 25, 100), (1, 0, 0, 0)]),
        ("standard", (90, 0), [(119, 0, 0, 0), (0, 0, 0, 0)]),
        ({"box_bonus": 20, "game_bonus": 9, "max_rounds": 1}, None, [(29, 0, 20, 0), (0,) * 4]),
    ],
)
def test_the_final_tally(rules, scores, tally):
    game = knocked(rules, WEAK, scores=scores)
    assert list(game.tally) == tally
    assert game.final_scores == tuple(map(sum, tally))
    assert game.scores == (tally[0][0], tally[1][0])


def test_a_knock_for_nothing_earns_no_box_and_a_running_match_has_no_tally():
    rules = Rules(tie_undercuts=False, box_bonus=25, max_rounds=1)
    assert knocked(rules, TIED).final_scores == (0, 0)
    assert knocked("classic", WEAK).final_scores is None


def test_house_rules_as_people_type_them():
    typed = ["Box-Bonus = 20", "spades_double=YES", "tie undercuts=0", "box_bonus=30"]
    rules = with_house_rules("oklahoma", typed)
    assert rules.describe() == "oklahoma with tie_undercuts=false, spades_double=true, box_bonus=30"
    assert with_house_rules("classic", "upcard_sets_limit=on").describe().startswith("oklahoma")
    assert with_house_rules("classic", None) == PRESETS["classic"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("box_bonsu=1", "'box_bonsu'; did you mean 'box_bonus'"),
        ("box_bonus", "FIELD=VALUE"),
        ("box_bonus=-1", "box_bonus must be a whole number from 0 to 1000, not -1"),
        ("box_bonus=2.5", "box_bonus must be a whole number"),
        ("next_dealer=1", "next_dealer must be alternate, winner or loser"),
        ("spades_double=2", "spades_double must be true or false"),
    ],
)
def test_a_bad_house_rule_is_named(typed, said):
    with pytest.raises(RulesError, match=said):
        with_house_rules("standard", [typed])


def test_rules_take_any_whole_number_and_keep_a_plain_one():
    rules = Rules(knock_limit=np.int64(5), gin_bonus=20.0, big_gin=np.False_)
    assert json.dumps(rules.to_json()) == json.dumps(Rules(5, 20, big_gin=False).to_json())
    for value in (True, 5.5, float("nan"), float("inf"), "5", None):
        with pytest.raises(RulesError, match="knock_limit"):
            Rules(knock_limit=value)


@pytest.mark.parametrize("scores", [(100, 0), (-1, 0), (1,), (1, 2, 3), "12", 5, (1.5, 0)])
def test_impossible_scores_are_refused(scores):
    with pytest.raises(GinError, match="scores"):
        Game(scores=scores)


@pytest.mark.parametrize(
    ("rules", "scores", "version"),
    [
        ({"gin_bonus": 20}, (0, 0), 1),
        ("classic", None, 2),
        ({}, (90, 10), 2),
        ({"next_dealer": "alternate"}, None, 1),
        ({"next_dealer": "Loser"}, None, 3),
    ],
)
def test_only_a_record_that_needs_it_has_the_new_version(rules, scores, version):
    game = knocked(rules, WEAK, scores=scores)
    text = Record.from_game(game).dumps()
    assert json.loads(text)["format"] == f"gin-record/{version}"
    again = Record.loads(text).replay()
    assert (again.rules, again.scores) == (game.rules, game.scores)


def test_a_finished_round_keeps_its_last_move_and_position():
    game = knocked("standard", WEAK)
    assert game.last_event(1) == (0, "knock Th", "Th")
    assert game.final_view(1).history[-2] == (0, "draw", None)
    assert set(game.final_view(0).hand) == set(LEADER.split())
    game.play("pass")
    assert game.last_event(0).move == "pass"
    assert Game().last_event(0) is None


def test_a_game_is_taken_up_from_its_state():
    game, player = Game("oklahoma", seed=3, scores=(40, 7)), NoisyPlayer(0, noise=0.1)
    while not game.results or len(game.rounds[-1].moves) < 5:
        game.play(player.move(game.view(game.to_move)))
    again = Game.from_state(game.state[0])
    assert [again.view(seat) for seat in (0, 1)] == [game.view(seat) for seat in (0, 1)]


def test_stored_games_are_read_by_field_name():
    state = knocked("classic", WEAK).state
    assert games_from_bytes(state.tobytes(), json.loads(json.dumps(LAYOUT))) == state
    old = np.zeros(2, np.lib.format.descr_to_dtype(FIRST_LAYOUT))
    old["table"]["rules"], old["rounds"], old["log"] = (7, 1, 2, 3, 50, 2, 9, 9, 1, 0, 1), 4, 5
    games = games_from_bytes(old.tobytes())
    assert (old.itemsize, games.dtype, games["rounds"].tolist()) == (3272, GAME, [4, 4])
    assert Rules.from_record(games[1]["table"]["rules"]) == Rules(7, 1, 2, 3, 50, 2, 9, 9)
    with pytest.raises(GinError, match="layout"):
        games_from_bytes(old.tobytes()[:-1])

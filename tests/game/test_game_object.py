"""Copies, seeds and refusals."""

import copy
import pickle
import random
import re
from collections import Counter

import numpy as np
import pytest
from support.driving import dense_deck, noisy_positions
from support.reference import DECK

import gin_env
from gin_env import Game, GinError, IllegalMoveError, NotationError, Rules, RulesError
from gin_env.game.notation import MOVE_NAMES
from gin_env.game.seeding import deal_streams, new_games


def played(game, seed=0, limit=300):
    return list(noisy_positions(game, seed, limit)), game.rounds, game.results, game.scores


@pytest.mark.parametrize(
    "clone", [Game.clone, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_made_in_mid_round_continues_identically(clone):
    game = Game("oklahoma", decks=[dense_deck(random.Random(seed)) for seed in range(2)])
    played(game, limit=3)
    twin = clone(game)
    before = copy.deepcopy((game.state.tobytes(), game.rounds, game.results, game.final_states))
    future = played(twin, seed=1)
    assert (game.state.tobytes(), game.rounds, game.results, game.final_states) == before
    assert played(game, seed=1) == future
    assert len(game.rounds) > 2


def test_global_random_state_is_neither_read_nor_changed():
    def run(global_seed):
        random.seed(global_seed)
        np.random.seed(global_seed)  # noqa: NPY002
        return played(Game(seed=7)), random.random(), np.random.random()  # noqa: NPY002

    (one, *after), (other, *_) = run(1), run(2)
    assert one == other
    assert after == [random.Random(1).random(), np.random.RandomState(1).random()]


def test_the_deals_depend_on_the_seed_and_not_on_the_play():
    def decks(seed, play_seed):
        return [each.deck for each in played(Game(seed=seed), play_seed)[1][:2]]

    assert decks(3, 0) == decks(3, 1) != decks(4, 0)


def test_every_card_is_as_likely_in_every_place():
    games = new_games(Rules(), deal_streams(0, 5200))
    counts = Counter(pair for deck in games["deck"].tolist() for pair in enumerate(deck))
    chi_square = sum((count - 100) ** 2 / 100 for count in counts.values())
    assert len(counts) == 52 * 52
    assert 2300 < chi_square < 3000  # The mean is 2,652 and the standard deviation 73.


def test_an_illegal_move_says_why_and_changes_nothing():
    game = Game(seed=2)
    for _ in noisy_positions(game, seed=2, limit=30):
        before = game.state.tobytes(), copy.deepcopy(game.rounds)
        assert game.legal_actions() == game.view(game.to_move).legal_actions()
        for move in set(MOVE_NAMES) - set(game.legal_moves()):
            with pytest.raises(IllegalMoveError, match=f"^cannot play '{move}': .+$"):
                game.play(move)
        assert (game.state.tobytes(), game.rounds) == before


@pytest.mark.parametrize("move", [-1, 108, 2**70, 105.0, True, None, "", "knock", "discard 1x"])
def test_what_is_not_a_move_is_refused(move):
    game = Game(seed=0)
    before = game.state.tobytes()
    with pytest.raises(IllegalMoveError):
        game.play(move)
    assert game.state.tobytes() == before


def test_no_move_follows_the_end_of_the_match():
    game = Game(Rules(target_score=1), seed=0)
    played(game)
    assert game.legal_moves() == game.view(0).legal_moves() == []
    with pytest.raises(IllegalMoveError, match="the match is over"):
        game.play("draw")


TEN = "As 2s 3s 7c 8c 9c Jd Jh Js 5d"


@pytest.mark.parametrize(
    ("call", "error", "named"),
    [
        (lambda: gin_env.deadwood("As 2s as"), NotationError, "duplicate card As"),
        (lambda: Game(decks=[[*DECK[:51], "7h"]]), NotationError, "duplicate card 7h"),
        (lambda: Game(decks=[DECK[:51]]), NotationError, "Ks"),
        (lambda: gin_env.settle(TEN, [*DECK[13:22]]), NotationError, "duplicate card 5d"),
        (lambda: gin_env.settle(TEN, DECK[26:35]), NotationError, "10 cards, not 9"),
        (lambda: gin_env.settle(TEN, DECK[26:36], "straight"), IllegalMoveError, "limit is 0"),
        (lambda: Game("oklahome"), RulesError, "'oklahome'; did you mean 'oklahoma'?"),
        (lambda: Game({"knock_limt": 5}), RulesError, "did you mean 'knock_limit'?"),
        (lambda: Rules(max_turns=501), RulesError, "max_turns"),
        (lambda: Game(seed=-1), GinError, "seed"),
        (lambda: Game(first=2), GinError, "seat"),
        (lambda: Game().view(-1), GinError, "seat"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(call, error, named):
    with pytest.raises(error, match=re.escape(named)) as raised:
        call()
    assert "\n" not in str(raised.value)

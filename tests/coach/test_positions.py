import random

import pytest
from support.driving import noisy_positions

from gin_agents.coach import typed_position
from gin_agents.search import sample_games
from gin_env import Game
from gin_env.game.notation import CARD_NAMES


def test_a_position_from_real_play_can_be_typed_in():
    for seed in range(6):
        game = Game({"target_score": 500}, seed)
        for _ in noisy_positions(game, seed, 150):
            real = game.view(game.to_move)
            if real.phase != "must-draw":
                scores, taken = real.scores[:: -1 if real.seat else 1], real.just_taken or ""
                view = typed_position(
                    real.hand, real.pile, real.rival_known, scores, real.rules, taken
                )
                for name in ("hand", "pile", "rival_known", "stock_size", "unseen"):
                    assert getattr(view, name) == getattr(real, name)
                assert (view.legal_moves(), view.scores) == (real.legal_moves(), scores)


@pytest.mark.parametrize("held", [10, 11])
def test_any_counts_of_cards_give_a_position(held):
    rng = random.Random(held)
    for thrown in (*range(11 - held, 13), 28, 29):
        for kept in range(11):
            cards = rng.sample(CARD_NAMES, held + thrown + kept)
            hand, pile, known = cards[:held], cards[held : held + thrown], cards[held + thrown :]
            view = typed_position(hand, pile, known)
            assert (set(view.hand), list(view.pile)) == (set(hand), pile)
            assert set(view.rival_known) == set(known)
            assert len(view.legal_moves()) >= (2 if held == 10 else 11)


def test_the_real_upcard_gives_the_real_limit_and_multiplier_wherever_it_now_lies():
    places = set()
    for seed in range(30):
        game = Game({"upcard_sets_limit": True, "spades_double": True, "target_score": 500}, seed)
        for _ in noisy_positions(game, seed, 60):
            real = game.view(game.to_move)
            upcard, cards = real.opening_upcard, (real.hand, real.pile, real.rival_known)
            view = typed_position(*cards, (0, 0), real.rules, real.just_taken or "", upcard)
            for name in (
                "hand",
                "pile",
                "rival_known",
                "opening_upcard",
                "knock_limit",
                "multiplier",
            ):
                assert getattr(view, name) == getattr(real, name)
            places.add(tuple(upcard in each for each in (*cards, real.pile[1:])))
    assert len(places) == 4


def test_the_supposed_round_is_one_that_can_be_played():
    view = typed_position("As 2s 3s 7c 8c 9c Jd Jh Js 8h Kc", "Qh 4d 5c", "3d 3h", upcard="4d")
    (game,) = sample_games(view, 1, seed=0)
    (played,) = game.rounds
    again = Game(decks=[played.deck], first=played.first)
    for move in played.moves:
        again.play(move)
    assert again.view(0) == view

from types import SimpleNamespace

import numpy as np
import pytest
from support.tables import after_drawing, noisy_views, stacked

import gin_agents
from gin_agents.coach import load_coach
from gin_agents.coach.rollouts import play_out
from gin_agents.coach.worlds import WorldSampler
from gin_env import Game, Phase
from gin_env.core.actions import DRAW, TAKE
from gin_env.core.cards import BIT
from gin_env.core.melds import deadwood
from gin_env.game.notation import parse_cards


def sampled(view, worlds, beliefs=None, act=None):
    policy = SimpleNamespace(
        beliefs=load_coach().beliefs if beliefs is None else lambda _: beliefs[None],
        act=act or load_coach().act,
    )
    return WorldSampler(policy, view, np.random.default_rng(0)).sample(worlds)


def never_knocks(views, _rng):
    return np.zeros(len(views), int)


def replayed(world, view):
    """A real game from the world's deck and the moves that the seat saw."""
    game = Game(view.rules, decks=[world["deck"].tolist()], first=view.first)
    for event in view.history:
        game.play(event.move)
    game.state[0]["table"]["scores"] = view.scores
    return game


def late_view():
    views = (view for view in noisy_views(seed=3, moves=600) if view.phase == Phase.DRAW)
    return next(view for view in views if view.stock_size < 18 and len(view.rival_known) < 2)


@pytest.mark.parametrize("rules", ["standard", "oklahoma"])
def test_each_world_is_a_legal_game_that_the_seat_cannot_tell_from_the_real_one(rules):
    for view in list(noisy_views(seed=4, moves=150, rules=rules))[::7]:
        for world in sampled(view, 3):
            game = replayed(world, view)
            assert game.view(view.seat) == view
            for secret in ("hands", "dealt", "log"):
                assert np.array_equal(game.state[0][secret], world[secret])


def test_cards_that_go_back_and_forth_keep_the_log_consistent():
    game, rng = Game(seed=0), np.random.default_rng(0)
    for turn in range(60):
        game.play("take" if turn % 6 < 5 else "draw")
        view = game.view(game.to_move)
        world = sampled(view, 1, np.full(52, 0.3))[0] if turn % 10 == 9 else None
        assert world is None or replayed(world, view).view(view.seat) == view
        game.play(rng.choice([move for move in view.legal_moves() if move.startswith("discard")]))


def test_a_rival_whose_whole_hand_is_known():
    game = Game(seed=0)
    while len(game.view(0).rival_known) < 10:
        game.play("take" if game.to_move == 1 or not game.rounds[0].moves else "draw")
        view = game.view(game.to_move)
        game.play(f"discard {next(card for card in view.dealt if card in view.hand)}")
    worlds = sampled(game.view(0), 5)
    assert (worlds["hands"] == game.state[0]["hands"]).all()


def test_hands_follow_the_beliefs():
    view = after_drawing("As 2s 3s 7c 8c Jd Js Qh Ks Td", "Th").view(0)
    unseen, beliefs = parse_cards(view.unseen), np.zeros(52, np.float32)
    beliefs[unseen] = np.random.default_rng(1).uniform(0.1, 1, len(unseen))
    beliefs *= (10 - len(view.rival_known)) / beliefs.sum()
    hands = sampled(view, 2000, beliefs)["hands"][:, 1 - view.seat]
    held = (hands[:, None] & BIT != 0).mean(axis=0)
    assert np.abs(held - beliefs)[unseen].max() < 0.08


def test_late_hands_hold_melds_rather_than_scraps():
    view = late_view()
    unseen, rng = parse_cards(view.unseen), np.random.default_rng(0)
    hidden, known = 10 - len(view.rival_known), BIT[parse_cards(view.rival_known)].sum()
    scraps = [known | BIT[rng.choice(unseen, hidden, replace=False)].sum() for _ in range(300)]
    hands = sampled(view, 300, np.full(52, hidden / len(unseen)), never_knocks)["hands"][
        :, 1 - view.seat
    ]
    assert np.mean(list(map(deadwood, hands))) < 0.85 * np.mean(list(map(deadwood, scraps)))
    assert min(map(deadwood, hands)) > 0


def test_the_rival_holds_no_hand_that_the_policy_would_have_knocked_with():
    view = late_view()

    def share_that_could_knock(act):
        hands = sampled(view, 400, act=act)["hands"][:, 1 - view.seat]
        return np.mean([deadwood(hand) <= 10 for hand in hands])

    assert share_that_could_knock(never_knocks) > 0.05
    assert share_that_could_knock(gin_agents.load("simple").act) < 0.02


def test_the_last_card_of_the_stock():
    game = Game({"stock_reserve": 0}, seed=0)
    for move in ("pass", "pass", "draw"):
        game.play(move)
    while (view := game.view(game.to_move)).stock_size:
        game.play(f"discard {view.history[-1].card}")
        game.play("draw")
    assert (sampled(view, 4)["hands"] == game.state[0]["hands"]).all()


def test_rollouts_agree_with_plain_games_from_the_same_worlds():
    moves = ("take", "discard Qh", "draw", "discard 6h")
    view = stacked("As 2s 3s 7c 8c Jd Js Qh Ks 5h", "Kc", moves=moves).view(0)
    bot, rng = gin_agents.load("simple"), np.random.default_rng(0)
    worlds = sampled(view, 300)
    moves = np.tile([TAKE, DRAW], (len(worlds), 1))
    points, _ = play_out(bot, worlds, moves, rng, lambda _: None)
    plain = []
    for index in range(len(worlds)):
        game = Game(seed=0)
        game.state[:] = worlds[index]
        outcome = game.play("take")
        while not outcome:
            outcome = game.play(bot.choose(game.view(game.to_move), rng))
        plain.append(outcome.points if outcome.winner == view.seat else -outcome.points)
    gaps = points[:, 0] - plain
    assert abs(gaps.mean()) < 3.5 * gaps.std() / len(gaps) ** 0.5

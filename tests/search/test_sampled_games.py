import random

import numpy as np
import pytest
from support.driving import noisy_positions, reshuffle_hidden
from support.tables import noisy_views

import gin_agents
from gin_agents.model.hand_model.forward import propose_hand, read_round, sample_hand
from gin_agents.search import hold_chances, load_searcher, sample_games
from gin_agents.search.deals import sample_deals
from gin_env import Game, GinError, Phase, deadwood
from gin_env.core import melds
from gin_env.core.cards import BIT, FULL_DECK
from gin_env.core.outs import count_outs
from gin_env.game.notation import parse_cards


def rival_hands(view, count, rival="champion", seed=0):
    return sample_deals(view, count, seed, rival)["hands"][:, 1 - view.seat]


def decisions(agent, rounds):
    """At some draws of its rounds against itself: a seed, the view, and the other hand."""
    for seed in range(rounds):
        game = Game(seed=seed)
        while not game.results:
            view = game.view(game.to_move)
            if view.phase == Phase.DRAW and view.stock_size % 4 == 0:
                yield 100 * seed + view.stock_size, view, game.view(1 - view.seat).hand
            game.play(agent.choose(view))


def card_map(view):
    chances = np.zeros(52, np.float32)
    hold_chances(load_searcher(), view.data[0], np.zeros(1, np.uint64), chances)
    return chances


def late_view():
    views = (view for view in noisy_views(seed=3, moves=600) if view.phase == Phase.DRAW)
    return next(view for view in views if view.stock_size < 18 and len(view.rival_known) < 2)


@pytest.mark.parametrize("rules", ["standard", "oklahoma", {"spades_double": True}])
def test_each_game_gives_the_seat_its_very_view_whether_it_moves_or_waits(rules):
    game = Game(rules, seed=4, scores=(30, 10))
    for number, _ in enumerate(noisy_positions(game, 4, 120)):
        view = game.view(number // 5 % 2)
        if number % 5 == 0:
            deals = sample_deals(view, 2, 0)
            for deal, sampled in zip(deals, sample_games(view, 2, seed=0), strict=True):
                assert sampled.view(view.seat) == view
                for secret in ("hands", "dealt", "log"):
                    assert np.array_equal(sampled.state[0][secret], deal[secret])


def test_a_seed_fixes_the_games_and_hidden_cards_play_no_part():
    game = Game(seed=5)
    list(noisy_positions(game, 5, 14))
    other = Game()
    other.state[:] = game.state
    reshuffle_hidden(other.state[0], 0, random.Random(0))
    decks = [
        [each.rounds[0].deck for each in sample_games(source.view(0), 5, seed)]
        for source, seed in ((game, 1), (other, 1), (game, 2))
    ]
    assert decks[0] == decks[1] != decks[2]
    assert len(set(decks[0])) == 5


def test_cards_that_go_back_and_forth_keep_the_log_consistent():
    game, rng = Game(seed=0), np.random.default_rng(0)
    for turn in range(60):
        game.play("take" if turn % 6 < 5 else "draw")
        view = game.view(game.to_move)
        assert sample_games(view, 1, turn)[0].view(view.seat) == view
        game.play(rng.choice([move for move in view.legal_moves() if move.startswith("discard")]))


def test_a_rival_whose_whole_hand_is_known():
    game = Game(seed=0)
    while len(game.view(0).rival_known) < 10:
        game.play("take" if game.to_move == 1 or not game.rounds[0].moves else "draw")
        view = game.view(game.to_move)
        game.play(f"discard {next(card for card in view.dealt if card in view.hand)}")
    assert (rival_hands(game.view(0), 5) == game.state[0]["hands"][1]).all()
    assert card_map(game.view(0)).sum() == 10


def test_the_last_card_of_the_stock():
    game = Game({"stock_reserve": 0}, seed=0)
    for move in ("pass", "pass", "draw"):
        game.play(move)
    while (view := game.view(game.to_move)).stock_size:
        game.play(f"discard {view.history[-1].card}")
        game.play("draw")
    hand = game.state[0]["hands"][1 - view.seat]
    assert (rival_hands(view, 4) == hand).all()
    assert (card_map(view) == (hand & BIT != 0)).all()


def test_the_card_map_agrees_with_what_is_known():
    view = next(view for view in noisy_views(seed=6, moves=200) if len(view.rival_known) == 2)
    chances, unseen = card_map(view), parse_cards(view.unseen)
    assert chances.sum() == pytest.approx(10, abs=0.02)
    assert (chances[parse_cards(view.rival_known)] == 1).all()
    assert (chances[parse_cards(view.hand + view.pile)] == 0).all()
    assert chances[unseen].min() > 0


def test_the_card_map_and_the_sampled_hands_both_predict_better_than_the_policy():
    champion, errors = gin_agents.load("champion"), []
    for seed, view, hand in decisions(champion, 250):
        truth = np.isin(np.arange(52), parse_cards(hand))
        # Sampling alone adds about 5 / hands to the error, and the margin is about 0.02.
        held = (rival_hands(view, 600, seed=seed)[:, None] & BIT != 0).mean(axis=0)
        guesses = held, card_map(view), champion.beliefs(view)[0]
        errors.append([((guess - truth) ** 2).sum() for guess in guesses])
    sampled, mapped, policy = np.mean(errors, axis=0)
    assert max(sampled, mapped) < policy


def test_late_hands_hold_melds_rather_than_scraps():
    view = late_view()
    unseen, rng = parse_cards(view.unseen), np.random.default_rng(0)
    hidden, known = 10 - len(view.rival_known), BIT[parse_cards(view.rival_known)].sum()
    scraps = [known | BIT[rng.choice(unseen, hidden, replace=False)].sum() for _ in range(300)]
    hands = list(map(melds.deadwood, rival_hands(view, 300)))
    assert np.mean(hands) < 0.75 * np.mean(list(map(melds.deadwood, scraps)))
    assert min(hands) > 0


def test_a_bot_that_knocks_at_once_holds_no_hand_that_could_have():
    late = [each for each in decisions(gin_agents.load("simple"), 60) if each[1].stock_size <= 20]

    def share_that_could_knock(rival):
        hands = np.concatenate([rival_hands(view, 20, rival, seed) for seed, view, _ in late])
        return np.mean([melds.deadwood(hand) <= 10 for hand in hands])

    assert share_that_could_knock("champion") > 0.05
    assert share_that_could_knock("simple") < 0.02


def test_sampled_hands_have_the_deadwood_of_real_ones_however_many_cards_were_taken():
    gaps = {pickups: {} for pickups in range(4)}
    for seed, view, hand in decisions(gin_agents.load("champion"), 500):
        sampled = np.mean(list(map(melds.deadwood, rival_hands(view, 4, seed=seed))))
        # One position a round, so that the gaps are independent.
        gaps[min(len(view.rival_known), 3)].setdefault(seed // 100, sampled - deadwood(hand))
    for pickups, by_round in gaps.items():
        found = np.array(list(by_round.values()))
        assert abs(found.mean()) < 3 * found.std() / len(found) ** 0.5, pickups


TOO_FEW = pytest.mark.xfail(reason="the shipped hand model gives about 15% too few outs to gin")


@pytest.mark.parametrize("column", [0, pytest.param(2, marks=TOO_FEW)], ids=["all", "to gin"])
def test_sampled_hands_have_as_many_outs_as_real_ones(column):
    gaps = np.zeros(1500)  # Summed over each round, so that the rows are independent.
    for seed, view, hand in decisions(gin_agents.load("champion"), len(gaps)):
        live = FULL_DECK & ~int(view.data["table"]["pile_cards"][0])
        hands = [BIT[parse_cards(hand)].sum(), *rival_hands(view, 4, seed=seed)]
        counts = np.array([count_outs(each, live, 10)[column] for each in hands])
        gaps[seed // 100] += counts[1:].mean() - counts[0]
    assert abs(gaps.mean()) < 3 * gaps.std() / len(gaps) ** 0.5, gaps.mean()


def test_the_judge_gives_hands_most_of_the_outs_that_they_lack_without_it():
    model, stream, totals = load_searcher().hands, np.ones(1, np.uint64), np.zeros((3, 4))
    for _, view, hand in decisions(gin_agents.load("champion"), 1500):
        record = view.data[0]
        live = FULL_DECK & ~int(record["table"]["pile_cards"])
        read_round(model, record, 0)
        totals[0] += count_outs(BIT[parse_cards(hand)].sum(), live, 10)
        for row, sample in enumerate((propose_hand, sample_hand), 1):
            hands = [sample(model, record, stream) for _ in range(4)]
            totals[row] += np.mean([count_outs(each, live, 10) for each in hands], 0)
    real, built, judged = totals
    assert (abs(judged - real) < (real - built) / 2).all(), totals


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((-1,), "number of games"), ((10**9,), "number of games"), ((2, -1), "seed")],
)
def test_bad_requests_name_their_cause(arguments, cause):
    with pytest.raises(GinError, match=cause):
        sample_games(Game(seed=0).view(0), *arguments)
    with pytest.raises(GinError, match="View"):
        sample_games(Game(seed=0), 1)

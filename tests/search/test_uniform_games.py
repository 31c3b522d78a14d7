from collections import Counter

import pytest
from support.driving import noisy_positions

from gin_agents.search import sample_games
from gin_env import Game, GinError, Record


def test_each_game_gives_the_seat_its_very_view_and_memory_and_can_be_replayed():
    game = Game("oklahoma", seed=4)
    for number, _ in enumerate(noisy_positions(game, 4, 200)):
        view = game.view(number // 3 % 2)
        (sampled,) = sample_games(view, 1, number, uniform=True)
        replayed = Record.from_game(sampled).replay()
        assert sampled.view(view.seat) == Game.from_state(sampled.state[0]).view(view.seat) == view
        assert replayed.view(1 - view.seat).hand == sampled.view(1 - view.seat).hand
    assert view.past_rounds


def test_every_unseen_card_is_as_likely_to_be_held():
    game = Game(seed=5)
    list(noisy_positions(game, 5, 14))
    view = game.view(0)
    hands = [each.view(1).hand for each in sample_games(view, 3000, 0, uniform=True)]
    counts = Counter(card for hand in hands for card in hand if card not in view.rival_known)
    share = (len(hands[0]) - len(view.rival_known)) / len(view.unseen)
    assert set(counts) == set(view.unseen)
    assert max(abs(count / 3000 - share) for count in counts.values()) < 0.03


def test_a_seed_fixes_the_games_and_each_has_later_deals_of_its_own():
    def later_decks(seed):
        games = sample_games(Game(seed=0).view(0), 3, seed, uniform=True)
        for game in games:
            while not game.results:
                game.play(game.legal_actions()[0])
        return [game.rounds[1].deck for game in games]

    assert later_decks(2**70) == later_decks(2**70)
    assert len({*later_decks(1), *later_decks(2), *later_decks(None)}) == 9


def test_an_unknown_rival_is_warned_of():
    view = Game(seed=0).view(0)
    with pytest.warns(UserWarning, match="'chamipon'.*did you mean 'champion'") as warned:
        sample_games(view, 1, rival="chamipon", uniform=True)
    assert warned[0].filename == __file__
    with pytest.raises(GinError, match="rival must be"):
        sample_games(view, 1, rival=None)

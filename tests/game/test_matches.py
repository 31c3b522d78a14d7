"""Whole matches beside the reference, and hands told move by move."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from support import reference
from support.driving import NoisyPlayer, deck_starting, dense_deck

from gin_env import PRESETS, Game, Rules
from gin_env.core.actions import ACTIONS
from gin_env.core.legal import is_legal

CUSTOM = Rules(knock_limit=4, gin_bonus=7, undercut_bonus=9, stock_reserve=0, max_turns=40)
HOUSE = Rules(upcard_sets_limit=True, ace_limit=3, spades_double=True, tie_undercuts=False)


def check_position(game, model):
    assert game.to_move == model.to_move
    for seat in (0, 1):
        view, rival = game.view(seat), model.hands[1 - seat]
        assert set(view.hand) == model.hands[seat]
        assert (list(view.pile), view.stock_size) == (model.pile, len(model.stock))
        assert set(view.rival_known) == model.picked_up[1 - seat]
        assert set(view.unseen) == rival.union(model.stock) - model.picked_up[1 - seat]
        assert sorted(view.hand + view.pile + view.rival_known + view.unseen) == sorted(
            reference.deck_of(game.rules)
        )
        assert set(view.legal_moves()) == (model.legal_moves() if seat == model.to_move else set())


def check_mask_agrees_with_validation(view):
    table, hand = view.data[0]["table"], view.data[0]["hand"]
    accepted = [action for action in range(-2, ACTIONS + 2) if is_legal(table, hand, action)]
    assert accepted == view.legal_actions()


def check_outcome(outcome, model):
    if model.ending == "void":
        assert (outcome.kind, outcome.points, outcome.winner) == ("void", 0, None)
        return
    seat = model.to_move
    shown = frozenset(map(frozenset, outcome.melds))
    deck = reference.deck_of(model.rules)
    assert shown in reference.knocker_arrangements(model.hands[seat], model.pile, deck)
    assert (
        outcome.kind,
        outcome.points,
        outcome.knocker_deadwood,
        outcome.defender_deadwood,
    ) == reference.showdown(
        model.rules, model.hands[seat], shown, model.hands[1 - seat], model.upcard
    )
    assert outcome.winner == (1 - seat if outcome.kind == "undercut" else seat)


def check_memory(game, model, outcome):
    for seat in (0, 1):
        view, rival = game.view(seat), 1 - seat
        *told, hand, took, threw = view.past_rounds[-1]
        assert told == [
            outcome.kind,
            outcome.points,
            outcome.winner,
            outcome.knocker,
            model.discards,
        ]
        assert (set(took), set(threw)) == (model.took[rival], model.threw[rival])
        assert (hand and set(hand)) == (None if model.ending == "void" else model.hands[rival])
        assert view.rounds_played == len(game.results)
        latest = [(each.kind, each.points) for each in game.results[-16:]]
        assert [past[:2] for past in view.past_rounds] == latest


def play_beside_the_reference(rules, seed):
    rng = random.Random(seed)
    first, scores = seed % 2, [0, 0]
    decks = [] if rules.is_small else [dense_deck(rng) for _ in range(seed % 4 * 2)]
    game = Game(rules, seed, decks, first)
    while max(scores) < rules.target_score:
        player = NoisyPlayer(rng.getrandbits(32), noise=0.9 if rng.random() < 0.05 else 0.1)
        model = reference.Round(rules, game.rounds[-1].deck, first)
        while not model.ending:
            check_position(game, model)
            view = game.view(game.to_move)
            move = player.move(view)
            if move.startswith(("knock", "big-gin")) or rng.random() < 0.03:
                check_mask_agrees_with_validation(view)
            model.play(move)
            outcome = game.play(move)
            assert (outcome is None) == (model.ending is None)
        check_outcome(outcome, model)
        if outcome.winner is not None:
            scores[outcome.winner] += outcome.points
        assert list(game.scores) == scores
        check_memory(game, model, outcome)
        first = reference.next_first(rules, first, outcome.winner)
    assert (game.winner, game.to_move) == (scores.index(max(scores)), None)
    return game.results


@pytest.mark.parametrize(
    ("rules", "endings"),
    [
        (PRESETS["standard"], {"knock", "undercut", "gin", "big-gin", "void"}),
        (PRESETS["eaai"], {"knock", "undercut", "gin", "void"}),
        (PRESETS["oklahoma"], {"knock", "undercut", "gin", "big-gin", "void"}),
        (PRESETS["straight"], {"gin", "big-gin", "void"}),
        (CUSTOM, {"knock", "undercut", "gin", "big-gin", "void"}),
        (HOUSE, {"knock", "undercut", "gin", "big-gin", "void"}),
        (Rules(next_dealer="winner", big_gin=False), {"knock", "undercut", "gin", "void"}),
        (replace(PRESETS["eaai"], next_dealer="loser"), {"knock", "undercut", "gin", "void"}),
        (PRESETS["tiny"], {"knock", "undercut", "gin", "void"}),
        (Rules(num_ranks=5, hand_size=5), {"knock", "undercut", "gin", "big-gin", "void"}),
        (Rules(num_suits=2, hand_size=7), {"knock", "undercut", "gin", "big-gin", "void"}),
        (Rules(num_ranks=9, num_suits=3), {"knock", "undercut", "gin", "big-gin", "void"}),
        (replace(HOUSE, hand_size=4, num_ranks=4), {"knock", "undercut", "gin", "void"}),
    ],
    ids=lambda value: value.describe() if isinstance(value, Rules) else "",
)
def test_matches_agree_with_the_reference(rules, endings):
    seen = Counter()
    for seed in range(40):
        seen.update(outcome.kind for outcome in play_beside_the_reference(rules, seed))
        if seed >= 3 and set(seen) >= endings:
            break
    assert set(seen) == endings


LEADER = "As 2s 3s 7c 8c 9c Jd Jh 5d Kc"


def stacked(dealer, upcard_and_stock, rules="standard"):
    return Game(rules, seed=0, decks=[deck_starting(f"{LEADER} {dealer} {upcard_and_stock}")])


def play(game, moves):
    return [game.play(move) for move in moves.split(", ")][-1]


def test_a_knock_with_a_chain_of_layoffs():
    game = stacked("4s 5s Jc Qd Qh Qs 2d 9h 6h 3c", "Kh Js")
    play(game, "pass, pass")
    assert game.legal_moves() == ["draw"]
    play(game, "draw")  # The jack of spades makes a third meld.
    assert [move for move in game.legal_moves() if "knock" in move] == ["knock Kc", "knock 5d"]
    outcome = play(game, "knock Kc")
    assert set(outcome.layoffs) == {"4s", "5s", "Jc"}
    assert (outcome.kind, outcome.knocker_deadwood, outcome.defender_deadwood) == ("knock", 5, 20)
    assert (game.scores, game.to_move) == ((15, 0), 1)


def test_the_card_just_taken_cannot_go_back_even_to_knock():
    game = stacked("4h 5h 6h Qd Qh Qs 2d 2h 2c Ac", "Kh")
    play(game, "pass, take")
    assert not {"discard Kh", "knock Kh"} & set(game.legal_moves())
    play(game, "discard Ac, draw, discard Kc, draw")
    assert "discard Kh" in game.legal_moves()


def test_a_tie_is_an_undercut_and_can_win_the_match_for_the_defender():
    deck = deck_starting(f"{LEADER} 4h 5h 6h Qd Qh Qs 2d 2h 2c 5c Js")
    game = Game(seed=0, decks=[deck])
    game.state["table"]["scores"] = (99, 75)
    outcome = play(game, "take, knock Kc")
    assert (outcome.kind, outcome.winner, outcome.points) == ("undercut", 1, 25)
    assert (game.scores, game.winner, game.is_over) == ((99, 100), 1, True)
    assert game.legal_moves() == []


def test_gin_allows_no_layoffs_and_no_undercut():
    gin = "As 2s 3s 7c 8c 9c Jd Jh Js Kc"
    for dealer, points in [
        ("4h 5h 6h Qd Qh Qs 2d 2h 2c Jc", 35),
        ("4h 5h 6h 7h Qd Qh Qs 2d 2h 2c", 25),
    ]:
        outcome = play(Game(decks=[deck_starting(f"{gin} {dealer} 4s")]), "take, knock Kc")
        assert (outcome.kind, outcome.winner, outcome.points) == ("gin", 0, points)


def test_big_gin_is_a_choice_and_only_where_the_rules_have_it():
    deck = deck_starting("As 2s 3s 7c 8c 9c Jd Jh Js Jc 4h 5h 6h Qd Qh Qs 2d 2h 2c Tc 4s")
    game, eaai = Game(decks=[deck]), Game("eaai", decks=[deck])
    game.play("take"), eaai.play("take")
    assert set(game.legal_moves()) - set(eaai.legal_moves()) == {"big-gin"}
    assert (game.play("big-gin").points, eaai.play("knock Jc").points) == (41, 35)


@pytest.mark.parametrize(("upcard", "limit"), [("Ah", 0), ("4d", 4), ("5h", 5), ("Kh", 10)])
def test_oklahoma_takes_its_limit_from_the_upcard(upcard, limit):
    game = stacked("4s 5s Jc Qd Qh Qs 2d 9h 6h 3c", f"{upcard} Js", "oklahoma")
    play(game, "pass, pass, draw")
    assert game.view(0).knock_limit == limit
    assert ("knock Kc" in game.legal_moves()) == (limit >= 5)


@pytest.mark.parametrize(("rules", "next_first"), [("standard", 1), ("eaai", 0)])
def test_the_third_last_card_is_the_last_chance_to_knock(rules, next_first):
    deck = deck_starting(f"{LEADER} 4s 5s Jc Qd Qh Qs 2d 9h 6h 3c Kh Js")
    deck[21], deck[-3] = deck[-3], deck[21]
    game = Game(rules, decks=[deck])
    play(game, "pass, pass")
    for card in deck[21:-3]:
        play(game, f"draw, discard {card}")
    play(game, "draw")
    assert (game.view(0).stock_size, "knock Kc" in game.legal_moves()) == (2, True)
    assert play(game, "discard Kc").kind == "void"
    assert (game.scores, game.to_move) == ((0, 0), next_first)


def test_two_players_who_always_take_the_discard_still_finish():
    game = Game(replace(PRESETS["standard"], max_rounds=3), seed=0)
    while not game.is_over:
        moves = game.legal_moves()
        game.play("take" if "take" in moves else moves[0])
    assert [len(played.moves) for played in game.rounds] == [400] * 3
    assert ([outcome.kind for outcome in game.results], game.winner) == (["void"] * 3, None)


def test_the_longest_possible_round_fits_the_log():
    game = Game(Rules(max_turns=500, max_rounds=1), seed=0)
    play(game, "pass, pass, draw")
    while not game.is_over:
        moves = game.legal_moves()
        game.play("take" if "take" in moves else moves[0])
    assert [event.move for event in game.view(1).history] == game.rounds[0].moves
    assert len(game.rounds[0].moves) == 1002

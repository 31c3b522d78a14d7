"""The same rounds played here and in OpenSpiel. Only the differences in docs/rules.md may show."""

import random
from collections import Counter

import numpy as np
import pytest
from support import reference
from support.driving import NoisyPlayer, deck_starting, dense_deck, has_chain

import gin_env
from gin_env.game.notation import MOVE_NAMES
from gin_env.game.rules import SIZES

pyspiel = pytest.importorskip("pyspiel")
spiel = pyspiel.gin_rummy


class Theirs:
    """OpenSpiel's game under these rules, and its ids for our cards and moves."""

    def __init__(self, rules):
        sizes = {name: getattr(rules, name) for name in SIZES}
        others = {"oklahoma": rules.upcard_sets_limit, "knock_card": rules.knock_limit}
        self.root = pyspiel.load_game("gin_rummy", sizes | others).new_initial_state()
        self.utils, self.dealing = spiel.GinRummyUtils(*sizes.values()), 2 * rules.hand_size + 1
        deck = reference.deck_of(rules)
        self.names = deck[-rules.num_ranks :] + deck[: -rules.num_ranks]
        self.ids = {card: number for number, card in enumerate(self.names)}
        self.actions = {
            "draw": spiel.DRAW_STOCK_ACTION,
            "take": spiel.DRAW_UPCARD_ACTION,
            "pass": spiel.PASS_ACTION,
        } | {f"discard {card}": number for card, number in self.ids.items()}
        self.moves = {action: move for move, action in self.actions.items()}

    def dealt(self, deck):
        state = self.root.clone()
        for card in deck[: self.dealing]:
            state.apply_action(self.ids[card])
        return state


def their_moves(theirs, state, seen):
    """OpenSpiel's legal moves, in our words."""
    actions = state.legal_actions()
    moves = {theirs.moves[action] for action in actions if action != spiel.KNOCK_ACTION}
    if state.current_phase() != spiel.Phase.DISCARD:
        return moves
    hand = state.hands()[state.current_player()]
    knocks = theirs.utils.legal_discards(hand, state.knock_card())
    if spiel.KNOCK_ACTION in actions:
        assert state.child(spiel.KNOCK_ACTION).legal_actions() == sorted(knocks)
    elif knocks:
        assert theirs.utils.min_deadwood(hand) > state.knock_card()
        seen["refused knock"] += 1
    return moves | {f"knock {theirs.names[card]}" for card in knocks}


def show_melds(theirs, state, melds):
    for meld in melds:
        cards = [theirs.ids[card] for card in meld]
        while cards:  # OpenSpiel's runs have at most five cards.
            size = 3 if len(cards) > 5 else len(cards)
            action = spiel.MELD_ACTION_BASE + theirs.utils.meld_to_int(cards[:size])
            state.apply_action_with_legality_check(action)
            cards = cards[size:]
    state.apply_action_with_legality_check(spiel.PASS_ACTION)


def best_defence(state, defender):
    """Try all of OpenSpiel's layoffs and melds, and return the end that suits the defender."""
    ends, tried, waiting = [], set(), [(state, frozenset())]
    while waiting:
        state, done = waiting.pop()
        if state.is_terminal():
            ends.append(state)
            continue
        for action in state.legal_actions():
            after = done | {(action, state.finished_layoffs())}
            if after not in tried:
                tried.add(after)
                waiting.append((state.child(action), after))
    return min(ends, key=lambda end: end.deadwood()[defender])


def compare_showdown(env, theirs, state, seat, card, seen):
    own, other = (env.view(f"player_{each}") for each in (seat, 1 - seat))
    outcome = gin_env.settle(own.hand, other.hand, env.rules, discards=own.pile)
    state.apply_action(spiel.KNOCK_ACTION)
    state.apply_action_with_legality_check(theirs.ids[card])
    show_melds(theirs, state, outcome.melds)
    end = best_defence(state, 1 - seat)
    deadwoods = end.deadwood()[seat], end.deadwood()[1 - seat]
    assert deadwoods == (outcome.knocker_deadwood, outcome.defender_deadwood)
    tied = deadwoods[0] == deadwoods[1] > 0
    assert env.rewards[f"player_{seat}"] == end.returns()[seat] - (25 if tied else 0)
    seen.update([outcome.kind.value] + ["tie"] * tied + ["layoff"] * bool(outcome.layoffs))
    seen["chain"] += has_chain(outcome)


def compare_round(env, theirs, deck, player, seen):
    env.reset(options={"decks": [deck], "first": 0})
    state, stock = theirs.dealt(deck), iter(deck[theirs.dealing :])
    while not env.terminations["player_0"]:
        view = env.view(env.agent_selection)
        seat, mask = view.seat, env.last()[0]["action_mask"]
        assert state.current_player() == seat
        ours = {MOVE_NAMES[action] for action in np.flatnonzero(mask)}
        allowed = their_moves(theirs, state, seen)
        assert ours - allowed <= {"big-gin"}
        assert allowed - ours <= {f"discard {view.just_taken}", f"knock {view.just_taken}"}
        move = player.move(view)
        if move == "big-gin":
            move = min(move for move in ours if move.startswith("knock"))
        env.step(move)
        if move.startswith("knock"):
            if spiel.KNOCK_ACTION in state.legal_actions():
                compare_showdown(env, theirs, state, seat, move.split()[1], seen)
            return
        state.apply_action(theirs.actions[move])
        if move == "draw":
            state.apply_action(theirs.ids[next(stock)])
    assert state.current_phase() == spiel.Phase.WALL
    state.apply_action_with_legality_check(spiel.PASS_ACTION)
    assert state.is_terminal()
    assert state.returns() == list(env.rewards.values()) == [0, 0]
    seen["void"] += 1


@pytest.mark.parametrize(("rules", "rounds"), [("standard", 1700), ("oklahoma", 300)])
def test_legal_moves_and_scores(rules, rounds):
    env, rng, seen = gin_env.env(rules, "round"), random.Random(0), Counter()
    player, theirs = NoisyPlayer(0, patience=0.5), Theirs(env.rules)
    for number in range(rounds):
        deck = dense_deck(rng) if number % 2 else rng.sample(reference.DECK, 52)
        compare_round(env, theirs, deck, player, seen)
    for path in ("knock", "undercut", "gin", "void", "tie", "layoff", "chain"):
        assert seen[path] >= rounds // 300, seen


@pytest.mark.parametrize("sizes", [(4, 3, 3, 4), (6, 2, 4, 6), (7, 3, 6, 8), (13, 4, 7, 10)])
def test_legal_moves_and_scores_of_small_games(sizes):
    rules = gin_env.Rules(big_gin=False, **dict(zip((*SIZES, "knock_limit"), sizes, strict=True)))
    env, rng, seen = gin_env.env(rules, "round"), random.Random(0), Counter()
    player, theirs = NoisyPlayer(0, patience=0.5), Theirs(rules)
    for _ in range(300):
        compare_round(env, theirs, rng.sample(theirs.names, len(theirs.names)), player, seen)
    # A knock with three cards shows no meld to lay off on.
    assert all(seen[path] for path in ["knock", "undercut", "gin"] + ["layoff"] * (sizes[2] > 3))


@pytest.fixture(scope="module")
def theirs():
    return Theirs(gin_env.Rules())


def test_openspiel_refuses_a_knock_that_is_legal(theirs):
    deck = deck_starting("5s 3c 4c 5c 6c 4d 5d 6d 2h 3h As 2s 3s 4s 6s 7s 8s 9s Ts Js 6h")
    deck[0], deck[20] = deck[20], deck[0]  # Take the 5s, so that the 6h may be thrown.
    game, state, seen = gin_env.Game(decks=[deck]), theirs.dealt(deck), Counter()
    game.play("take"), state.apply_action(theirs.actions["take"])
    assert "knock 6h" in their_moves(theirs, state, seen) & set(game.legal_moves())
    assert seen["refused knock"] == 1


def test_openspiel_ends_a_round_at_the_first_take_after_fifty(theirs):
    state, takes = theirs.dealt(reference.DECK), 0
    while not state.is_terminal():
        taken = state.upcard()
        state.apply_action(theirs.actions["take"])
        takes += 1
        if not state.is_terminal():
            state.apply_action(min(set(state.legal_actions()) - {taken}))
    assert (takes, state.returns()) == (51, [0, 0])

"""The same rounds played here and in OpenSpiel. Only the differences in docs/rules.md may show."""

import random
from collections import Counter

import numpy as np
import pytest
from support import reference
from support.driving import NoisyPlayer, deck_starting, dense_deck, has_chain

import gin_env
from gin_env.game.notation import MOVE_NAMES

pyspiel = pytest.importorskip("pyspiel")
spiel = pyspiel.gin_rummy
UTILS = spiel.GinRummyUtils(13, 4, 10)
THEIR_ID = {card: UTILS.card_int(card) for card in reference.DECK}
OUR_NAME = {number: card for card, number in THEIR_ID.items()}
THEIR_ACTION = {
    "draw": spiel.DRAW_STOCK_ACTION,
    "take": spiel.DRAW_UPCARD_ACTION,
    "pass": spiel.PASS_ACTION,
} | {f"discard {card}": number for card, number in THEIR_ID.items()}
OUR_MOVE = {action: move for move, action in THEIR_ACTION.items()}


def dealt(root, deck):
    state = root.clone()
    for card in deck[:21]:
        state.apply_action(THEIR_ID[card])
    return state


def their_moves(state, seen):
    """OpenSpiel's legal moves, in our words."""
    actions = state.legal_actions()
    moves = {OUR_MOVE[action] for action in actions if action != spiel.KNOCK_ACTION}
    if state.current_phase() != spiel.Phase.DISCARD:
        return moves
    hand = state.hands()[state.current_player()]
    knocks = UTILS.legal_discards(hand, state.knock_card())
    if spiel.KNOCK_ACTION in actions:
        assert state.child(spiel.KNOCK_ACTION).legal_actions() == sorted(knocks)
    elif knocks:
        assert UTILS.min_deadwood(hand) > state.knock_card()
        seen["refused knock"] += 1
    return moves | {f"knock {OUR_NAME[card]}" for card in knocks}


def show_melds(state, melds):
    for meld in melds:
        cards = [THEIR_ID[card] for card in meld]
        while cards:  # OpenSpiel's runs have at most five cards.
            size = 3 if len(cards) > 5 else len(cards)
            action = spiel.MELD_ACTION_BASE + UTILS.meld_to_int(cards[:size])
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


def compare_showdown(env, state, seat, card, seen):
    own, other = (env.view(f"player_{each}") for each in (seat, 1 - seat))
    outcome = gin_env.settle(own.hand, other.hand, discards=own.pile)
    state.apply_action(spiel.KNOCK_ACTION)
    state.apply_action_with_legality_check(THEIR_ID[card])
    show_melds(state, outcome.melds)
    end = best_defence(state, 1 - seat)
    deadwoods = end.deadwood()[seat], end.deadwood()[1 - seat]
    assert deadwoods == (outcome.knocker_deadwood, outcome.defender_deadwood)
    tied = deadwoods[0] == deadwoods[1] > 0
    assert env.rewards[f"player_{seat}"] == end.returns()[seat] - (25 if tied else 0)
    seen.update([outcome.kind.value] + ["tie"] * tied + ["layoff"] * bool(outcome.layoffs))
    seen["chain"] += has_chain(outcome)


def compare_round(env, root, deck, player, seen):
    env.reset(options={"decks": [deck], "first": 0})
    state, stock = dealt(root, deck), iter(deck[21:])
    while not env.terminations["player_0"]:
        view = env.view(env.agent_selection)
        seat, mask = view.seat, env.last()[0]["action_mask"]
        assert state.current_player() == seat
        ours = {MOVE_NAMES[action] for action in np.flatnonzero(mask)}
        theirs = their_moves(state, seen)
        assert ours - theirs <= {"big-gin"}
        assert theirs - ours <= {f"discard {view.just_taken}", f"knock {view.just_taken}"}
        move = player.move(view)
        if move == "big-gin":
            move = min(move for move in ours if move.startswith("knock"))
        env.step(move)
        if move.startswith("knock"):
            if spiel.KNOCK_ACTION in state.legal_actions():
                compare_showdown(env, state, seat, move.split()[1], seen)
            return
        state.apply_action(THEIR_ACTION[move])
        if move == "draw":
            state.apply_action(THEIR_ID[next(stock)])
    assert state.current_phase() == spiel.Phase.WALL
    state.apply_action_with_legality_check(spiel.PASS_ACTION)
    assert state.is_terminal()
    assert state.returns() == list(env.rewards.values()) == [0, 0]
    seen["void"] += 1


@pytest.mark.parametrize(("rules", "rounds"), [("standard", 1700), ("oklahoma", 300)])
def test_legal_moves_and_scores(rules, rounds):
    root = pyspiel.load_game("gin_rummy", {"oklahoma": rules == "oklahoma"}).new_initial_state()
    env, rng, seen = gin_env.env(rules, "round"), random.Random(0), Counter()
    player = NoisyPlayer(0, patience=0.5)
    for number in range(rounds):
        deck = dense_deck(rng) if number % 2 else rng.sample(reference.DECK, 52)
        compare_round(env, root, deck, player, seen)
    for path in ("knock", "undercut", "gin", "void", "tie", "layoff", "chain"):
        assert seen[path] >= rounds // 300, seen


@pytest.fixture(scope="module")
def root():
    return pyspiel.load_game("gin_rummy").new_initial_state()


def test_openspiel_refuses_a_knock_that_is_legal(root):
    deck = deck_starting("5s 3c 4c 5c 6c 4d 5d 6d 2h 3h As 2s 3s 4s 6s 7s 8s 9s Ts Js 6h")
    deck[0], deck[20] = deck[20], deck[0]  # Take the 5s, so that the 6h may be thrown.
    game, state, seen = gin_env.Game(decks=[deck]), dealt(root, deck), Counter()
    game.play("take"), state.apply_action(THEIR_ACTION["take"])
    assert "knock 6h" in their_moves(state, seen) & set(game.legal_moves())
    assert seen["refused knock"] == 1


def test_openspiel_ends_a_round_at_the_first_take_after_fifty(root):
    state, takes = dealt(root, reference.DECK), 0
    while not state.is_terminal():
        taken = state.upcard()
        state.apply_action(THEIR_ACTION["take"])
        takes += 1
        if not state.is_terminal():
            state.apply_action(min(set(state.legal_actions()) - {taken}))
    assert (takes, state.returns()) == (51, [0, 0])

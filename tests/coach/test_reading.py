"""Each sentence about reading is checked against the record, and against the policy itself."""

import re
from dataclasses import replace

import numpy as np
import pytest
from support.consistency import assert_plain

import gin_agents
from gin_agents.coach import hint, load_coach, noticed
from gin_env import Game, Record, View, arrange, deadwood
from gin_env.core.past import forget

PLAYER, READER = 0, 1
RULES = {"target_score": 150}


def without_memory(view):
    data = view.data.copy()
    forget(data[0])
    return View(data)


def play(player, reader, seed):
    """A finished match, and by seat the view before each move."""
    game, agents, views = Game(RULES, seed), (gin_agents.load(player), reader), ([], [])
    while not game.is_over:
        views[game.to_move].append(view := game.view(game.to_move))
        game.play(agents[game.to_move].choose(view))
    return game, views


def habits(past, fed, seat):
    """The words for what a seat did in a round, from the other seat's memory of it."""
    ended, hand, took = past.knocker == seat, past.rival_hand, set(past.rival_took)
    knocked, defended = ended and "gin" not in past.kind, hand and not ended
    return {
        "knocked by": knocked and past.turns <= 12,
        "knocked without": knocked,
        "went gin": ended and not knocked,
        "still playing on with 5": defended and deadwood(hand) <= 5,
        "caught with 20": defended and deadwood(hand) >= 20,
        "took nothing": not took,
        "took two or more": len(took) >= 2,
        "ended in no meld": hand and took - set().union(*arrange(hand).melds),
        "threw two or more": len(set(fed.rival_took) & set(past.rival_threw)) >= 2,
    }


def times_shown(text, game, rounds):
    """Of the player, in the first rounds of a match that is short enough to be remembered."""
    pasts = zip(game.view(READER).past_rounds, game.view(PLAYER).past_rounds, strict=True)
    shown = [habits(past, fed, PLAYER) for past, fed in pasts][:rounds]
    (words,) = (words for words in shown[0] if words in text)
    return sum(bool(each[words]) for each in shown), len(shown)


def gains(game, champion):
    """By change: what the reader's first such departure in each round gained it, in points."""
    record, gained = Record.from_game(game), {"played on": 0, "knocked": 0}
    for number, played in enumerate(record.rounds):

        def after(moves, number=number, played=played):
            rounds = (*record.rounds[:number], replace(played, moves=moves))
            return replace(record, rounds=rounds).replay()

        now = after([])
        for place, move in enumerate(played.moves):
            if now.to_move == READER:
                sound = champion.choose(without_memory(now.view(READER)))
                if (move[0] in "kb") != (sound[0] in "kb"):
                    other = after([*played.moves[:place], sound])
                    while len(other.results) == number:
                        other.play(champion.choose(without_memory(other.view(other.to_move))))
                    gain = np.subtract(after(played.moves).scores, other.scores) @ (-1, 1)
                    gained["knocked" if move[0] in "kb" else "played on"] += gain
                    break
            now.play(move)
    return gained


TOLD_AS = {
    "knock early": "knocked by",
    "knock without": "knocked without",
    "on for gin": "went gin",
    "very little deadwood": "still playing on with 5",
    "be caught": "caught with 20",
}


def test_the_rival_tells_a_true_habit_what_it_cost_and_what_to_try_or_else_nothing():
    champion, told = gin_agents.load("champion"), 0
    for seed, player in enumerate(("beginner", "simple", "expert") * 8):
        game, _ = play(player, champion, seed)
        text = noticed(champion, Record.from_game(game), READER)
        if not text or len(game.results) > 16:
            continue
        form = r"(You tend to .+)\. Reading your play, the rival (played on|knocked) .+ about (\d+)"
        habit, change, points = re.fullmatch(rf"{form} points\. Try .+", text).groups()
        assert_plain(text)
        assert gains(game, champion)[change] == int(points) > 0, text
        (words,) = (counted for said, counted in TOLD_AS.items() if said in habit)
        assert times_shown(words, game, len(game.results) - 1)[0] >= 2, text
        told += 1
    assert told


def test_a_rival_that_does_not_read_notices_nothing():
    first = gin_agents.load("champion-1")
    assert noticed(first, Record.from_game(play("simple", first, 0)[0]), READER) == ""


def test_prices_ignore_the_memory_and_a_tip_names_another_move_and_a_true_habit():
    champion = gin_agents.load("champion")
    for seed in range(30):
        game, views = play("simple", champion, seed)
        for view in views[READER] if len(game.results) <= 16 else ():
            wiped = without_memory(view)
            if champion.choose(wiped) == champion.choose(view):
                continue
            found = hint(load_coach(), view)
            if counts := re.search(r"in (\d+) of the last (\d+) rounds", found.tip):
                sound = hint(load_coach(), wiped)
                assert (found.moves, sound.tip) == (sound.moves, "")
                assert found.moves[0].label.lower() not in found.tip.lower()
                shown = times_shown(found.tip, game, len(view.past_rounds))
                assert shown == (int(counts[1]), int(counts[2]))
                return
    pytest.fail("reading a rival that always knocks never changed the best move")

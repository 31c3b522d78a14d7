"""Each sentence about reading is checked against the record, and against the policy itself."""

import re
from collections import Counter

import pytest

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


def change(view, sound, made):
    (verb, _, card), (other_verb, _, other) = made.partition(" "), sound.partition(" ")
    if (verb == "discard") != (other_verb == "discard"):
        return "held on" if verb == "discard" else "knocked"
    if verb != "discard":
        return "took" if verb == "take" else "left" if other_verb == "take" else "nothing"
    more = deadwood(set(view.hand) - {card}) - deadwood(set(view.hand) - {other})
    return "more deadwood" if more > 0 else "less deadwood" if more < 0 else "another discard"


def test_what_the_rival_noticed_is_true_of_the_record_and_of_its_play():
    champion, told = gin_agents.load("champion"), set()
    for seed, player in enumerate(("beginner", "simple", "expert", "hard") * 3):
        game, views = play(player, champion, seed)
        moves = [(v, champion.choose(without_memory(v)), champion.choose(v)) for v in views[READER]]
        changes = Counter(change(*each) for each in moves if each[1] != each[2])
        del changes["nothing"]
        text = noticed(champion, Record.from_game(game), READER)
        assert bool(text) == bool(changes)
        if not text or len(game.results) > 16:
            continue
        habit, did = text.split(". Reading you, the rival ")
        named = re.search("^(held on|knocked|took|left)|(more|less) deadwood|another discard", did)
        assert changes[named[0]] == int(re.search(r"\d+", did.replace("once", "1"))[0]), text
        if counts := re.search(r"in (\d+) of (\d+) rounds", habit):
            assert times_shown(habit, game, len(game.results)) == (
                int(counts[1]),
                int(counts[2]),
            ), text
            told.add((re.sub(r"\d", "", habit), named[0]))
    assert len(told) > 3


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

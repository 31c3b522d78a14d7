"""Every sentence is true and on the side that it claims, whichever move is put first.

The moves are ordered here, by the policy or at random, so no search is needed.
"""

import random
import string
from collections import Counter
from functools import cache

import numpy as np
import pytest
from support import reference
from support.driving import noisy_positions
from support.wording import assert_says_each_thing_once

import gin_env
from gin_agents.coach import Advice
from gin_agents.coach.adviser import LADDER
from gin_agents.coach.kernels import records
from gin_agents.coach.kernels.prices import list_moves
from gin_agents.coach.kernels.reasons import blame, explain
from gin_agents.coach.kernels.records import SENTENCE, STEP, Fact, Grade, Label, new_workspace
from gin_agents.coach.text.words import CATALOGUE, tell
from gin_agents.levels import RIVALS
from gin_agents.model.policy.agent import load_policy
from gin_agents.model.policy.inputs import WANTED
from gin_env import Game
from gin_env.game.notation import CARD_NAMES, MOVE_NAMES, card_names, card_value

RULES = ["standard", "oklahoma", {"stock_reserve": 16, "spades_double": True}, {"knock_limit": 25}]
RULES += [{"target_score": 25}, {"gin_bonus": 50, "shutout_doubles": True, "target_score": 60}]
MELDS_WITH = {card: [meld for meld in reference.MELDS if card in meld] for card in CARD_NAMES}

THREES_WITH = {
    card: [each for each in melds if len(each) == 3] for card, melds in MELDS_WITH.items()
}

deadwood, load_policy = cache(gin_env.deadwood), cache(load_policy)


@cache
def after_getting(hand, card):
    return min(deadwood(hand - {thrown} | {card}) for thrown in hand)


def ways(card, pool):
    return [meld for meld in THREES_WITH[card] if meld - {card} <= pool]


def outs(hand, unseen):
    """Cards that meld, and do more for the hand than swapping them for its worst card would."""
    worst = max(map(card_value, gin_env.arrange(hand).unmelded), default=0)
    return {
        card
        for card in unseen
        if ways(card, hand)
        and after_getting(hand, card) < deadwood(hand) - max(worst - card_value(card), 0)
    }


def holds(sentence, better, worse, view, risks, knocks):
    """Whether a sentence is true, and a point for the move `better` over the move `worse`."""
    number, versus = int(sentence["count"]), int(sentence["versus"])
    cards, hand = set(card_names(sentence["cards"])), frozenset(view.hand)
    unseen, known, top = set(view.unseen), set(view.rival_known), view.top_discard
    (verb, _, card), (other_verb, _, other) = better.partition(" "), worse.partition(" ")
    kept, rest = hand - {card}, hand - {other}
    stock = view.stock_size - view.rules.stock_reserve
    verbs, times = (verb, other_verb), view.multiplier
    knocking, playing_on, throws = (
        verbs == ("knock", "discard"),
        verb == "discard" and other_verb == "knock",
        verbs == ("discard", "discard"),
    )
    taking, leaving = verb == "take", verb in ("draw", "pass")

    def shown(chance):
        return pytest.approx(min(max(100 * chance, 1), 99), abs=0.501)

    def gives_gin(ten):
        return all(after_getting(ten, each) == 0 for each in cards) and set() < cards <= unseen

    match Fact(sentence["fact"]):
        case Fact.BIG_GIN:
            return verb == "big-gin" and number == times * view.rules.big_gin_bonus
        case Fact.GIN:
            return verb == "knock" and not deadwood(kept) and number == times * view.rules.gin_bonus
        case Fact.GIN_PAYS_MORE:
            bonuses = times * view.rules.gin_bonus, times * view.rules.big_gin_bonus
            is_gin = verb == "knock" and not deadwood(kept) and not deadwood(hand)
            return is_gin and (number, versus) == bonuses and number > versus
        case Fact.AVOIDS_SHUTOUT:
            at_risk = view.rules.shutout_doubles and not view.scores[view.seat]
            return (
                verb != other_verb == "discard"
                and at_risk
                and knocks["undercut"] * bool(deadwood(kept)) <= 0.5
            )
        case Fact.KNOCK_WINS_MATCH:
            return verb != other_verb == "discard" and number == shown(knocks["clinch"]) != 1
        case Fact.KNOCK_WINS:
            wins = shown(1 - knocks["undercut"])
            return (
                knocking
                and versus == deadwood(kept)
                and number == wins
                and number >= 50
                and knocks["undercut"] > 0
            )
        case Fact.KNOCK_ENDS:
            return knocking and stock > 0 and versus == deadwood(kept)
        case Fact.LAST_CHANCE:
            return knocking and stock == 0 and versus == deadwood(kept)
        case Fact.SURE_WIN:
            needed = view.rules.target_score - view.scores[view.seat]
            left = after_getting(hand, top) if taking else deadwood(kept)
            is_big = verb == "big-gin" or (taking and not deadwood(hand | {top}))
            bonus = view.rules.big_gin_bonus if is_big else view.rules.gin_bonus
            return (taking or verb in ("knock", "big-gin")) and not left and times * bonus >= needed
        case Fact.ALWAYS_WINS_MATCH:
            return verb != other_verb == "discard" and knocks["clinch"] == 1
        case Fact.ALWAYS_WINS:
            return knocking and versus == deadwood(kept) and knocks["undercut"] == 0
        case Fact.ALWAYS_UNDERCUT:
            return playing_on and knocks["undercut"] == 1
        case Fact.FEEDS_MELD:
            return other_verb == "discard" and set() < cards <= known and ways(other, cards)
        case Fact.REGROUPS:
            before, after = (set(gin_env.arrange(each).unmelded) for each in (hand, kept))
            return card not in before and cards & before and not cards & after and cards <= kept
        case Fact.LOWER_KNOCK:
            return verb == other_verb and deadwood(kept) == number < versus == deadwood(rest)
        case Fact.UNDERCUT | Fact.VOID_NOT_UNDERCUT as fact:
            is_void = fact == Fact.VOID_NOT_UNDERCUT
            risky = deadwood(rest) > 0 and number == shown(knocks["undercut"])
            return playing_on and risky and is_void == (stock == 0)
        case Fact.PLAYS_FOR_GIN:
            return playing_on and stock > 1 and deadwood(rest) > 0 and gives_gin(kept)
        case Fact.PLAYS_FOR_BIG_GIN:
            return playing_on and stock > 1 and not any(deadwood(kept | {each}) for each in cards)
        case Fact.PLAYS_ON:
            return playing_on and stock > 1 and number == len(outs(kept, unseen)) > 0
        case Fact.AMBUSH:
            return playing_on and stock > 0 and number == deadwood(kept) < view.knock_limit
        case Fact.VOID:
            return verb == "discard" and stock == 0
        case Fact.KEEPS_RUN | Fact.KEEPS_SET | Fact.MELDED as fact:
            is_set = len({each[0] for each in cards}) == 1
            broken = bool(cards & set(gin_env.arrange(rest).unmelded))
            named = Fact.MELDED if not broken else Fact.KEEPS_SET if is_set else Fact.KEEPS_RUN
            whole = cards in MELDS_WITH[other] and cards <= kept
            return throws and whole and fact == named and deadwood(kept) < deadwood(rest)
        case Fact.PICKUP:
            fed = set().union(*ways(other, known | unseen)) & known
            return throws and set() < cards == fed and number < versus == shown(risks[other])
        case Fact.CANNOT_MELD:
            return throws and not ways(card, known | unseen) and versus == shown(risks[other])
        case Fact.SAFER:
            return throws and shown(risks[card]) == number < versus == shown(risks[other])
        case Fact.GIN_OUTS:
            lost = all(after_getting(rest, each) or not deadwood(rest) for each in cards)
            return throws and stock > 1 and gives_gin(kept) and lost and deadwood(rest) > 0
        case Fact.OUTS:
            return throws and stock > 1 and set() < cards == outs(kept, unseen) - outs(rest, unseen)
        case Fact.LEAST_DEADWOOD:
            least = min(deadwood(hand - {each}) for each in hand - {view.just_taken})
            return verb == "discard" and number == deadwood(kept) == least
        case Fact.DEADWOOD:
            return throws and deadwood(kept) == number < versus == deadwood(rest)
        case Fact.WAYS:
            own, others = len(ways(card, unseen | rest)), len(ways(other, unseen | kept))
            return throws and stock > 1 and own == number < versus == others
        case Fact.SAFE_FOR_LATER:
            return throws and stock > 10 and risks[other] < risks[card]
        case Fact.RISK:
            return other_verb == "discard" and stock > 0 and versus == shown(risks[other])
        case Fact.TAKE_GIN:
            return taking and after_getting(hand, top) == 0
        case Fact.TAKE_KNOCK:
            return taking and number == after_getting(hand, top) <= view.knock_limit
        case Fact.TAKE_MELD | Fact.TAKE_LOWER as fact:
            melds = fact == Fact.TAKE_LOWER or (cards in MELDS_WITH[top] and cards - {top} <= hand)
            return (
                taking and melds and after_getting(hand, top) == number < versus == deadwood(hand)
            )
        case Fact.TAKE_OUTS:
            options = {len(outs(hand - {each} | {top}, unseen)) for each in hand}
            more = len(outs(hand, unseen)) == versus < number in options
            return taking and stock > 1 and more and set() < cards <= hand
        case Fact.TAKE_LAST_DRAW:
            return taking and stock <= 4
        case Fact.TAKE_FIRST:
            return taking and view.phase == "first-offer"
        case Fact.FORCED:
            return view.legal_moves() == ["draw"]
        case Fact.DRAW_GIN:
            return verb == "draw" and gives_gin(hand)
        case Fact.SPLITS_MELD:
            before, after = (set(gin_env.arrange(each).unmelded) for each in (hand, hand | {top}))
            return leaving and set() < cards <= after - before
        case Fact.COSTS_OUTS:
            return leaving and len(outs(hand, unseen)) == number > versus
        case Fact.USELESS:
            return leaving and not ways(top, hand) and after_getting(hand, top) >= deadwood(hand)
        case Fact.NO_MELD:
            return leaving and not ways(top, hand)
        case Fact.DRAW_OUTS:
            return verb == "draw" and cards == outs(hand, unseen) and number == len(cards) > 0
        case Fact.HIDDEN:
            return leaving
        case Fact.PLAYED_OUT | Fact.ALIKE | Fact.TAKEN:
            return True


def positions():
    for seed in range(24):
        game = Game(RULES[seed % len(RULES)], seed)
        for _ in noisy_positions(game, seed, 130):
            yield game.view(game.to_move)


@pytest.fixture(scope="module")
def views():
    return list(positions())


def lay_out(view, preferences, work, rng):
    """List the moves in this order, with made-up results for the knocks."""
    work.probabilities[:] = preferences
    work.beliefs[:] = load_policy("champion").read(view).beliefs[0]
    moves = work.moves[: list_moves(view.data[0], work)]
    knocks = {
        "undercut": rng.choice([0, 1, rng.random(), rng.random()]),
        "clinch": rng.choice([0, 1, rng.random(), rng.random()]),
    }
    moves["deals"] = 16
    for move in moves:
        if move["label"] in (Label.KNOCK, Label.GIN, Label.BIG_GIN):
            move["undercut"] = knocks["undercut"] * (move["label"] == Label.KNOCK)
            move["clinch"] = knocks["clinch"]
    risks = dict(zip(CARD_NAMES, work.beliefs[:, WANTED], strict=True))
    return moves, risks | {card: 1 for card in risks if ways(card, set(view.rival_known))}, knocks


def check(sentence, name, others, *context):
    """A sentence about the move `name`, which must hold against one of the `others`."""
    against = bool(sentence["against"])
    mine, theirs = ("other", "card") if against else ("card", "other")
    if " " in name and sentence["fact"] not in (Fact.TAKEN,):
        assert CARD_NAMES[sentence[mine]] == name[-2:]
    named = [
        each for each in others if sentence[theirs] >= 0 and CARD_NAMES[sentence[theirs]] in each
    ]
    pairs = [(each, name) if against else (name, each) for each in named or others or [name]]
    assert any(holds(sentence, *pair, *context) for pair in pairs), (
        tell(sentence),
        name,
        context[0],
    )
    return Fact(sentence["fact"])


@pytest.mark.parametrize("chooser", ["policy", "chance"])
def test_no_sentence_of_a_hint_argues_against_its_move(views, chooser):
    assert len(views) > 2500
    work, rng, seen = new_workspace(), random.Random(0), Counter()
    preferences = load_policy("champion").probabilities(views)
    if chooser == "chance":
        preferences = np.random.default_rng(0).random(preferences.shape)
    for view, preferred in zip(views, preferences, strict=True):
        moves, *context = lay_out(view, preferred, work, rng)
        names = [MOVE_NAMES[action] for action in moves["action"]]
        for place in range(min(len(moves), 2)):
            explain(view.data[0], len(moves), place, work)
            move, others = moves[place], names[:place] + names[place + 1 :]
            for part in ("favour", "support", "drawback"):
                if move[part]["fact"]:
                    assert move[part]["against"] == (part == "drawback")
                    fact = check(move[part], names[place], others, view, *context)
                    seen[fact] += place == 0 and part == "favour"
            assert_says_each_thing_once(Advice.of(move).reason)
        advice = Advice.of(moves[0])
        assert advice.favours
        assert advice.move != "take" or "no meld" not in advice.reason
        assert advice.move not in ("draw", "pass") or "makes the meld" not in advice.favours
        if advice.move.startswith("discard") and any(name[0] == "k" for name in names):
            assert (
                "knock" in advice.gives_up or "gin" in advice.gives_up or "match" in advice.reason
            )
    assert len(seen) > 30, seen
    if chooser == "policy":
        assert seen[Fact.PLAYED_OUT] < 0.03 * len(views)


def test_a_review_says_what_was_wrong_with_the_move_played(views):
    work, rng, seen, step = new_workspace(), random.Random(1), Counter(), np.zeros(1, STEP)[0]
    for view, preferred in zip(views, load_policy("champion").probabilities(views), strict=True):
        moves, *context = lay_out(view, preferred, work, rng)
        if len(moves) > 1:
            step["coach"], step["played"] = moves[0], rng.choice(moves[1:])
            step["played"]["worth_cost"] = 0.02 * step["played"]["match_worth"]
            step["grade"] = Grade.MISTAKE
            blame(view.data[0], step, False, work)
            coach, played = (MOVE_NAMES[step[part]["action"]] for part in ("coach", "played"))
            assert step["fault"]["fact"]
            assert_says_each_thing_once(tell(step["fault"], step["detail"]))
            for sentence in (step["fault"], step["detail"]):
                if sentence["fact"]:
                    assert sentence["against"]
                    assert tell(sentence).startswith("It ")
                    seen[check(sentence, played, [coach], view, *context)] += 1
    assert len(seen) > 25, seen


def test_the_catalogue_matches_the_records():
    assert list(CATALOGUE["levels"]) == list(LADDER) == list(RIVALS)
    for part in ("facts", "labels", "grades", "leaks", "habits", "changes", "problems"):
        names = getattr(records, part.title().removesuffix("s"))
        assert list(CATALOGUE[part]) == [name.name.lower() for name in names]
        assert list(names) == list(range(len(names)))
    for voices in CATALOGUE["facts"].values():
        for template in np.ravel([each for voice in voices.values() for each in np.ravel(voice)]):
            for _, name, form, _ in string.Formatter().parse(str(template)):
                assert name is None or (name in SENTENCE.names and not form)

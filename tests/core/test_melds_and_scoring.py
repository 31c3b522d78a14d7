"""Deadwood and showdowns against brute force."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest
from support import reference
from support.driving import dense_cards, has_chain

import gin_env
from gin_env.core import melds
from gin_env.game.notation import card_names, parse_cards, to_bitboard

CASES = Path(__file__).parents[1] / "data" / "settlements.jsonl"
SETTLEMENTS = [json.loads(line) for line in CASES.read_text().splitlines()]


def bitboard(cards):
    return to_bitboard(parse_cards(cards))


def hands(size, count):
    rng = random.Random(size)
    for _ in range(count):
        yield dense_cards(rng, size) if rng.random() < 0.8 else rng.sample(reference.DECK, size)


def summary(outcome):
    return outcome.kind, outcome.points, outcome.knocker_deadwood, outcome.defender_deadwood


def test_every_stored_settlement():
    assert len(SETTLEMENTS) == 165
    for case in SETTLEMENTS:
        knocker, defender = case["knocker"].split(), case["defender"].split()
        stored = tuple(
            case[key] for key in ("kind", "points", "knocker_deadwood", "defender_deadwood")
        )
        assert summary(gin_env.settle(knocker, defender)) == stored, case
        assert stored in [
            reference.showdown(gin_env.Rules(), knocker, shown, defender)
            for shown in reference.knocker_arrangements(knocker)
        ], case


@pytest.mark.parametrize("size", [0, 3, 7, 10, 11])
def test_arrangements_are_real_and_have_the_least_deadwood(size):
    for hand in hands(size, 1000):
        found = gin_env.arrange(hand)
        assert gin_env.deadwood(hand) == found.deadwood == reference.deadwood(hand), hand
        assert found.deadwood == reference.points(found.unmelded)
        assert all(frozenset(meld) in reference.MELDS for meld in found.melds)
        assert sorted(sum(found.melds, found.unmelded)) == sorted(hand)


def test_the_best_discard_from_eleven_cards():
    fully_melded = 0
    for hand in hands(11, 1500):
        left = {card: reference.deadwood(set(hand) - {card}) for card in hand}
        least = min(left.values())
        assert melds.deadwood_after_discard(bitboard(hand)) == least, hand
        best = bitboard([card for card in hand if left[card] == least])
        assert melds.best_discards(bitboard(hand), bitboard(hand)) == (least, best), hand
        fully_melded += reference.deadwood(hand) == 0
    assert fully_melded > 10


def test_completers_are_the_cards_that_would_be_in_a_meld():
    triples = [meld for meld in reference.MELDS if len(meld) == 3]
    for hand in map(set, hands(10, 300)):
        expected = set().union(*(meld - hand for meld in triples if len(meld - hand) == 1))
        assert set(card_names(melds.completers(bitboard(hand)))) == expected


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ("Qc Kc Ac", 21),
        ("Kc Ad 2d", 13),  # Next to each other as ids, but two suits.
        ("Qh Kh As", 21),
        ("7c 7d 7h 7s 8s 9s", 0),
        ("7c 7d 7s 8s 9s", 14),
        ("As 2s 3s 4s 5s 6s 7s 8s 9s Ts Js", 0),
    ],
)
def test_what_is_a_meld(cards, expected):
    assert gin_env.deadwood(cards) == expected


def test_showdowns_between_dense_hands():
    rng, seen = random.Random(0), Counter()
    rules = gin_env.Rules(knock_limit=25, gin_bonus=20, big_gin_bonus=50, undercut_bonus=15)
    while seen["all"] < 1500:
        cards = dense_cards(rng, 23)
        size = 11 if gin_env.deadwood(cards[:11]) == 0 else 10
        knocker, defender, pile = cards[:size], cards[11:21], cards[21:]
        if gin_env.deadwood(knocker) > rng.choice((0, 10, 25)):
            continue
        outcome = gin_env.settle(knocker, defender, rules, discards=pile)
        shown = frozenset(map(frozenset, outcome.melds))
        assert shown in reference.knocker_arrangements(knocker, pile), (knocker, pile)
        assert summary(outcome) == reference.showdown(rules, knocker, shown, defender), cards
        for meld, laid in zip(outcome.melds, outcome.layoffs_by_meld, strict=True):
            assert frozenset(meld + laid) in reference.MELDS
        kept = outcome.hands[1]
        assert sorted(sum(kept.melds, kept.unmelded + outcome.layoffs)) == sorted(defender)
        seen.update(["all", outcome.kind])
        seen["chain"] += has_chain(outcome)
        seen["tie"] += outcome.knocker_deadwood == outcome.defender_deadwood > 0
    assert all(seen[path] >= 5 for path in ("knock", "undercut", "gin", "big-gin", "chain", "tie"))


# The four of spades fits the set or the run. In the set, it leaves only the eight to lay off.
TWO_WAYS = "4c 4d 4h 4s 5s 6s 7s Ac Ad 2h"


@pytest.mark.parametrize(
    "defender", ["3s 8s Kc Kd Qc Qh Jd Jh 9c 9d", "Kh Ks Kc Kd Qc Qh Jd Jh 9c 9d"]
)
def test_the_knocker_shows_the_melds_with_fewest_layoffs_whatever_the_defender_holds(defender):
    assert ("4c", "4d", "4h", "4s") in gin_env.settle(TWO_WAYS, defender).melds


def test_cards_in_the_pile_do_not_count_as_possible_layoffs():
    # Either three runs or three sets. The runs have six open ends and the sets three.
    knocker, defender = "5c 6c 7c 5d 6d 7d 5h 6h 7h As", "Kc Kd Kh Qc Qd Qh Jc Jd 2s 2d"
    assert ("5c", "5d", "5h") in gin_env.settle(knocker, defender).melds
    assert ("5c", "6c", "7c") in gin_env.settle(knocker, defender, discards="4c 8c 4d 8d").melds

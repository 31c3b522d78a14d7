"""Checks that the coach's answers agree with themselves. They read only the JSON and the view."""

import re

from gin_env import arrange, deadwood
from gin_env.game.notation import pretty_card

CARD = r"(?:10|[2-9JQKA])[♣♦♥♠]"


def assert_plain(text, figures=1):
    """No margin, decimal or jargon, and at most so many numbers besides the cards."""
    assert not re.search(r"±|\d\.\d|\bouts\b|\ban out\b|about 0|[{}]|undefined", text), text
    assert len(re.findall(r"\d+", re.sub(CARD, "", text))) <= figures, text


def assert_consistent_hint(hint, view):
    """Returns the sentence's form: `one` card, a reason that several `shared`, or a `trade`."""
    sentence = hint["sentence"]
    for text in (sentence, *(move["plain"] for move in hint["moves"])):
        assert_plain(text, figures=0)
    assert hint["equal"][0] == hint["moves"][0]["move"]
    if len(hint["equal"]) == 1:
        assert "as well" not in sentence
        return "one"
    hand = set(view.hand)
    kept = {pretty_card(move[-2:]): hand - {move[-2:]} for move in hint["equal"]}
    named, joint, reason = re.split(r"(, because |\. It is a trade: )", sentence)
    assert re.findall(CARD, named) == list(kept), sentence
    if "trade" in joint:
        sides = {re.search(CARD, side)[0]: side for side in reason.split(", but ")}
        assert len(sides) == 2, sentence
        points = {side.replace(card, "").rstrip(".") for card, side in sides.items()}
        assert len(points) == 2, sentence
        for card, other in (list(sides), list(sides)[::-1]):
            is_cheaper = deadwood(kept[card]) < deadwood(kept[other])
            assert is_cheaper or "less deadwood" not in sides[card], sentence
        return "trade"
    assert not re.search(CARD, reason), sentence
    least = min(deadwood(hand - {card}) for card in hand - {view.just_taken})
    for card, ten in kept.items():
        claims = {
            "least deadwood": deadwood(ten) == least,
            "makes gin": not deadwood(ten),
            "in no meld": card in map(pretty_card, arrange(hand).unmelded),
            "one card from gin": any(
                not deadwood(ten - {thrown} | {drawn}) for drawn in view.unseen for thrown in ten
            ),
        }
        assert all(holds for claim, holds in claims.items() if claim in reason), (sentence, view)
    return "shared"


def assert_consistent_comparison(comparison):
    """Returns the unit in which the move is faulted: `chance`, `tally`, `points` or `none`."""
    plain, text = comparison["plain"], comparison["text"]
    assert_plain(plain)
    assert not re.search(r"(cost|gained) 0\.0\b", text), text
    if plain.startswith(("As good", "Better")):
        assert not re.search(r"[Ii]t cost", text), text
        assert not re.match(r"It (breaks|gives up|passes up|loses|feeds)", comparison["reason"])
        return "none"
    cost, unit = re.search(r"[Ii]t cost ([\d.]+)(%?)", text).groups()
    unit = "chance" if unit else "tally" if "final tally" in text else "points"
    assert float(cost) >= (1 if unit == "points" else 0.1), text
    return unit


def assert_consistent_skill(text, losses):
    """`losses` is the table of leaks beside the sentence: the points lost, by the leak's name."""
    if named := re.search(r"The costliest leak is ([a-z ]+):", text):
        assert losses[named[1].capitalize()] == max(losses.values()), (text, losses)
    return bool(named)

"""Moves and round endings in plain words, for the terminal and the browser alike.

A player named "you" is addressed in the second person. Cards are written as `10♦`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from gin_env.game.notation import pretty_card
from gin_env.game.outcome import Ending, Outcome
from gin_env.game.rules import Rules
from gin_env.game.view import Event


@dataclass(frozen=True)
class Narration:
    headline: str
    """Who did what, and for how much: "You knock and score 12 points."."""
    details: tuple[str, ...]
    """Sentences in order: the knocker's hand, the layoffs, the defender's hand, the sum."""

    def __str__(self) -> str:
        return " ".join((self.headline, *self.details))

    def to_json(self) -> dict[str, Any]:
        return {"headline": self.headline, "details": list(self.details)}


@dataclass(frozen=True)
class Person:
    """A player's name, with the grammar that goes with it."""

    name: str

    @property
    def is_you(self) -> bool:
        return self.name.strip().lower() == "you"

    @property
    def subject(self) -> str:
        """The name as a sentence begins. A path or a command keeps its own case."""
        if self.is_you:
            return "You"
        is_word = re.fullmatch(r"[a-z][\w ]*", self.name)
        return self.name[0].upper() + self.name[1:] if is_word else self.name

    @property
    def object(self) -> str:
        return "you" if self.is_you else self.subject

    def verb(self, plain: str) -> str:
        if self.is_you:
            return plain
        return {"have": "has", "go": "goes", "pass": "passes"}.get(plain, plain + "s")

    def does(self, verb: str) -> str:
        return f"{self.subject} {self.verb(verb)}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def card_list(cards: Iterable[str]) -> str:
    return " ".join(map(pretty_card, cards))


def move_label(move: str) -> str:
    """A move as a person would say it: `discard Td` is "discard 10♦"."""
    verb, _, card = move.partition(" ")
    if not card:
        return verb.replace("-", " ")
    return (
        f"knock, throwing {pretty_card(card)}" if verb == "knock" else f"{verb} {pretty_card(card)}"
    )


def narrate_move(event: Event, names: Sequence[str]) -> str:
    """One move as a sentence. A drawn card is named only if the event names it."""
    mover, verb = Person(names[event.seat]), event.move.partition(" ")[0]
    if verb == "big-gin":
        return f"{mover.does('go')} big gin."
    if event.card is None:
        return f"{mover.does('draw')} from the stock."
    rest = {
        "draw": "{} from the stock",
        "take": "{} from the pile",
        "pass": "on {}",
        "discard": "{}",
        "knock": "by throwing {}",
    }[verb]
    return f"{mover.does(verb)} {rest.format(pretty_card(event.card))}."


def narrate(outcome: Outcome, rules: Rules, names: Sequence[str]) -> Narration:
    """How a round ended and how its points add up. `names` is by seat."""
    if outcome.knocker is None:
        return Narration("The round is void.", ("Nobody knocked in time, so nobody scores.",))
    knocker, defender = Person(names[outcome.knocker]), Person(names[1 - outcome.knocker])
    own, other = (outcome.hands[seat].deadwood for seat in (outcome.knocker, 1 - outcome.knocker))
    points = counted(outcome.points, "point")

    if outcome.kind in (Ending.GIN, Ending.BIG_GIN):
        is_big = outcome.kind == Ending.BIG_GIN
        gin, bonus = ("big gin", rules.big_gin_bonus) if is_big else ("gin", rules.gin_bonus)
        return Narration(
            f"{knocker.does('go')} {gin} and {knocker.verb('score')} {points}.",
            (
                f"{knocker.does('meld')} all {11 if is_big else 10} cards, "
                "so nothing can be laid off.",
                f"{defender.does('have')} {other} deadwood.",
                f"{bonus} for {gin} + {other} deadwood = {points}.",
            ),
        )

    if outcome.layoffs:
        laid = f"{defender.does('lay')} off {card_list(outcome.layoffs)}, leaving {other} deadwood."
    else:
        laid = f"{defender.does('lay')} off nothing and {defender.verb('have')} {other} deadwood."
    if outcome.kind == Ending.KNOCK:
        return Narration(
            f"{knocker.does('knock')} and {knocker.verb('score')} {points}.",
            (f"{knocker.does('have')} {own} deadwood.", laid, f"{other} − {own} = {points}."),
        )
    why = "A tie goes to the defender" if own == other else "The defender has less"
    return Narration(
        f"{defender.does('undercut')} {knocker.object} and {defender.verb('score')} {points}.",
        (
            f"{knocker.does('knock')} with {own} deadwood.",
            laid,
            f"{why}: {rules.undercut_bonus} for the undercut + {own} − {other} = {points}.",
        ),
    )


def narrate_match(scores: Sequence[int], winner: int | None, names: Sequence[str]) -> str:
    """The result of a match that is over."""
    if winner is None:
        return f"The match reached its round limit at {scores[0]} to {scores[1]}, with no winner."
    return (
        f"{Person(names[winner]).does('win')} the match, {scores[winner]} to {scores[1 - winner]}."
    )

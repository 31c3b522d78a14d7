"""Moves and round endings in plain words, for the terminal and the browser alike.

The sentences are in narration.json, which the page reads too. A player named "you" is addressed in
the second person. Cards are written as `10♦`.
"""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gin_env.game.notation import pretty_card
from gin_env.game.outcome import Outcome, Tally
from gin_env.game.rules import Rules
from gin_env.game.view import Event

CATALOGUE: dict[str, Any] = json.loads(Path(__file__).with_suffix(".json").read_bytes())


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
        return CATALOGUE["verbs"].get(plain, plain + "s")

    def does(self, verb: str) -> str:
        return f"{self.subject} {self.verb(verb)}"

    def __format__(self, form: str) -> str:
        """`{name}` is the subject, `{name:object}` the object, and `{name:go}` a verb to suit."""
        return self.object if form == "object" else self.verb(form) if form else self.subject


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
    verb = event.move.partition(" ")[0]
    template = CATALOGUE["moves"]["unseen draw" if verb == "draw" and not event.card else verb]
    card = event.card and pretty_card(event.card)
    return template.format(mover=Person(names[event.seat]), card=card)


def narrate(outcome: Outcome, rules: Rules, names: Sequence[str]) -> Narration:
    """How a round ended and how its points add up. `names` is by seat."""
    knocker = outcome.knocker or 0
    own, other = (outcome.hands[seat].deadwood for seat in (knocker, 1 - knocker))
    values = vars(rules) | {
        "knocker": Person(names[knocker]),
        "defender": Person(names[1 - knocker]),
        "held": rules.hand_size + 1,
        "own": own,
        "other": other,
        "points": counted(outcome.points, "point"),
        "undoubled": outcome.points // outcome.multiplier,
        "cards": card_list(outcome.layoffs),
    }
    endings, layoffs, totals = (CATALOGUE[part] for part in ("endings", "layoffs", "totals"))
    values["layoffs"] = layoffs["some" if outcome.layoffs else "none"].format_map(values)
    values["total"] = totals["doubled" if outcome.multiplier > 1 else "plain"].format_map(values)
    templates = (own == other and endings.get(f"{outcome.kind} tie")) or endings[outcome.kind]
    headline, *details = (template.format_map(values) for template in templates)
    return Narration(headline, tuple(details))


def narrate_match(scores: Sequence[int], winner: int | None, names: Sequence[str]) -> str:
    """The result of a match that is over."""
    seat, template = winner or 0, CATALOGUE["match"]["cut off" if winner is None else "won"]
    return template.format(winner=Person(names[seat]), own=scores[seat], other=scores[1 - seat])


def narrate_tally(tally: Sequence[Tally]) -> list[tuple[str, tuple[int, ...]]]:
    """`Game.tally` as rows of a label and each seat's points. An empty bonus is left out."""
    first, *bonuses = zip(CATALOGUE["tally"], zip(*tally, strict=True), strict=True)
    return [first, *(row for row in bonuses if any(row[1]))]

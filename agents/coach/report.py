"""A review as data. Cards and moves are in the usual notation; sentences write cards as `10♦`.

Chances are of winning the match, from 0 to 1, and so are luck and the costs named `win_`. Fields
named `tally` are in points of the final tally, and are None under rules that have none.
"""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from gin_env.game.hands import Arrangement
from gin_env.game.outcome import Outcome

from ..narration import Narration
from .hints import Price
from .skill import Skill

FORMAT = "gin-review/1"


class Verdict(StrEnum):
    """A grade, with all mistakes counted as one."""

    MISTAKE = "mistake"
    CLOSE = "close"
    BETTER = "better"


@dataclass(frozen=True)
class Comparison:
    """The move played, against the coach's choice. Each interval is of 95%."""

    verdict: Verdict
    cost: float
    """Expected points of this round given up. Negative if the move played scores more."""
    interval: tuple[float, float]
    samples: int
    """How many deals both moves were played out on."""
    text: str
    """The grade, the cost with its margin, and the coach's move, as sentences."""
    reason: str
    """What was wrong with the move played, or if it cost nothing, what was right with it."""
    grade: str = ""
    """By `tally_cost`, or else by `win_cost`: better, close, mistake, big_mistake or blunder."""
    sure: bool = False
    """Whether that cost's interval leaves out zero."""
    win_cost: float = 0.0
    win_interval: tuple[float, float] = (0.0, 0.0)
    leak: str = ""
    """The kind of error, as in `Skill.by_kind`."""
    plain: str = ""
    """`text` and `reason` as a player is first told them, with one rounded figure at most."""
    tally_cost: float | None = None
    tally_interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Step:
    """One move, with the table as it stood just before it."""

    seat: int
    move: str
    card: str | None
    """The card drawn, taken, passed on or thrown; None for big gin."""
    text: str
    hands: tuple[Arrangement, Arrangement]
    """Both hands, by seat."""
    pile: tuple[str, ...]
    """Bottom first."""
    stock_size: int
    coach_move: str | None
    """None for the other seat's moves, and where only one move was legal."""
    comparison: Comparison | None
    """Present where `coach_move` differs from `move`."""
    price: Price | None = None
    """The move's price from the mover's own view, wherever the mover had a choice."""
    win_chance: float = 0.0
    """The reviewed seat's chance after the move, with both hands seen."""
    luck: float = 0.0
    """What the cards gave the mover."""
    tally: float | None = None
    """The reviewed seat's expected final score less the rival's, like `win_chance`."""
    tally_luck: float | None = None


@dataclass(frozen=True)
class CostlyMove:
    round: int
    """Counted from 1, like `move_number`, as `gin-rummy analyze` takes them."""
    move_number: int
    label: str
    step: Step


@dataclass(frozen=True)
class Account:
    """Luck and skill. The last chance is the first, plus the reviewed seat's luck less its cost,
    less the same for the other seat."""

    chances: tuple[float, ...]
    """The reviewed seat's chance with both hands seen: at first, and after each deal and move."""
    luck: tuple[float, float]
    """What the cards gave each seat. The costs of their choices, and the margins, follow."""
    cost: tuple[float, float]
    cost_margin: tuple[float, float]
    costliest: tuple[CostlyMove, ...]
    """Up to three of the reviewed seat's moves."""
    summary: str
    tallies: tuple[float, ...] | None = None
    """These four are the first four again, in the tally. The summary then goes by them."""
    tally_luck: tuple[float, float] | None = None
    tally_cost: tuple[float, float] | None = None
    tally_cost_margin: tuple[float, float] | None = None


@dataclass(frozen=True)
class RoundReview:
    round_index: int
    """Counted from 0."""
    seat: int
    players: tuple[str, str]
    steps: tuple[Step, ...]
    outcome: Outcome
    narration: Narration
    summary: str
    account: Account
    skill: Skill = field(default_factory=Skill)

    @property
    def mistakes(self) -> tuple[Step, ...]:
        return tuple(
            step
            for step in self.steps
            if step.comparison and step.comparison.verdict == Verdict.MISTAKE
        )

    def to_json(self) -> dict[str, Any]:
        more = {"mistakes": len(self.mistakes), "skill": self.skill.to_json()}
        return _as_json({"format": FORMAT, **asdict(self), **more})


@dataclass(frozen=True)
class MatchReview:
    rounds: tuple[RoundReview, ...]
    account: Account

    @property
    def skill(self) -> Skill:
        return sum((review.skill for review in self.rounds), Skill())

    def to_json(self) -> dict[str, Any]:
        rounds = [review.to_json() for review in self.rounds]
        match = _as_json(asdict(self.account))
        return {"rounds": rounds, "match": match, "skill": self.skill.to_json()}


def _as_json(data: dict[str, Any]) -> dict[str, Any]:
    """The same data as JSON holds it, with lists for tuples and text for enums."""
    return json.loads(json.dumps(data))

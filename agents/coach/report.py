"""A review as data. Cards and moves are in the usual notation; sentences write cards as `10♦`."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from gin_env.game.hands import Arrangement
from gin_env.game.outcome import Outcome

from ..narration import Narration, counted, move_label

FORMAT = "gin-review/1"


class Verdict(StrEnum):
    MISTAKE = "mistake"
    """The cost is clear of the noise."""
    CLOSE = "close"
    """The rollouts cannot tell the two moves apart, or the difference is tiny."""
    BETTER = "better"
    """The move played did clearly better than the coach's."""


@dataclass(frozen=True)
class Comparison:
    """The move played, against the coach's choice."""

    verdict: Verdict
    cost: float
    """Expected points of this round given up. Negative if the move played did better."""
    interval: tuple[float, float]
    """All of a review's intervals hold together with 95% confidence."""
    samples: int
    """How many hidden hands both moves were played out on."""
    text: str
    """The verdict, the coach's move and the cost, as sentences."""
    reason: str
    """The facts about the coach's move, as a hint would give them."""


@dataclass(frozen=True)
class Step:
    """One move, with the table as it stood just before it."""

    seat: int
    move: str
    card: str | None
    """The card drawn, taken, passed on or thrown; None for big gin."""
    text: str
    hands: tuple[Arrangement, Arrangement]
    """By seat."""
    pile: tuple[str, ...]
    """Bottom first."""
    stock_size: int
    coach_move: str | None
    """None for the other seat's moves, and where only one move was legal."""
    comparison: Comparison | None
    """Present where `coach_move` differs from `move`."""


@dataclass(frozen=True)
class RoundReview:
    round_index: int
    """From 0."""
    seat: int
    players: tuple[str, str]
    steps: tuple[Step, ...]
    outcome: Outcome
    narration: Narration

    @property
    def mistakes(self) -> tuple[Step, ...]:
        return tuple(
            step
            for step in self.steps
            if step.comparison and step.comparison.verdict == Verdict.MISTAKE
        )

    @property
    def summary(self) -> str:
        choices = [step for step in self.steps if step.coach_move]
        if not choices:
            return "There was no choice to make in this round."
        agreed = sum(step.move == step.coach_move for step in choices)
        opening = f"{agreed} of {counted(len(choices), 'choice')} matched the coach's."
        costs = [(step.comparison.cost, step.move) for step in self.mistakes if step.comparison]
        if not costs:
            return f"{opening} No clear mistakes."
        cost, move = max(costs)
        worst = f"{move_label(move)} (about {cost:.1f} points)"
        if len(costs) == 1:
            return f"{opening} 1 clear mistake: {worst}."
        return f"{opening} {len(costs)} clear mistakes; the worst: {worst}."

    def to_json(self) -> dict[str, Any]:
        return _plain(
            {
                "format": FORMAT,
                **asdict(self),
                "summary": self.summary,
                "mistakes": len(self.mistakes),
            }
        )


def _plain(value: Any) -> Any:
    """The same data in the types that `json.loads` gives."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value.value if isinstance(value, StrEnum) else value

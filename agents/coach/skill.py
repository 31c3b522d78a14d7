"""How well a seat played: its error rate, the level that plays like that, and its leaks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import add
from typing import Any, cast

import numpy as np

from gin_env.errors import GinError, quote, whole_number
from gin_env.game.notation import MOVE_NAMES, parse_move
from gin_env.game.record import Record
from gin_env.game.view import View

from ..search.chances import NO_ACTION
from ..search.choice import WHOLE_RACE
from .adviser import LADDER, buffers_for, interruptibly
from .hints import checked_effort
from .kernels.judging import judge_within
from .kernels.records import LEAKS, SKILL, STEP, Leak, SkillRecord, Steps
from .kernels.skill import add_skill, rate_skill
from .text.words import entry, lower_first, phrase

RATING_BUDGET = 96
"""Playouts to price a move that was not the coach's. Over many moves, their luck evens out."""


@dataclass(frozen=True)
class Skill:
    """Sums over real decisions, in points. `+` pools them."""

    decisions: float = 0
    lost: float = 0
    squares: float = 0
    lost_by_leak: tuple[float, ...] = (0,) * LEAKS
    count_by_leak: tuple[float, ...] = (0,) * LEAKS

    @classmethod
    def of(cls, steps: Steps, seat: int) -> "Skill":
        sums = np.zeros(1, SKILL)[0]
        add_skill(steps, seat, sums)
        by_leak = tuple(sums["lost_by_leak"].tolist()), tuple(sums["count_by_leak"].tolist())
        return cls(float(sums["decisions"]), float(sums["lost"]), float(sums["squares"]), *by_leak)

    def __add__(self, other: "Skill") -> "Skill":
        return Skill(
            self.decisions + other.decisions,
            self.lost + other.lost,
            self.squares + other.squares,
            tuple(map(add, self.lost_by_leak, other.lost_by_leak)),
            tuple(map(add, self.count_by_leak, other.count_by_leak)),
        )

    @property
    def _rated(self) -> SkillRecord:
        rated = np.zeros(1, SKILL)[0]
        for name, value in vars(self).items():
            rated[name] = value
        rate_skill(rated, buffers_for("")[1])
        return cast(SkillRecord, rated)

    @property
    def error_rate(self) -> float:
        """Points lost a decision. Lower is better."""
        return float(self._rated["rate"])

    @property
    def error_rate_ci(self) -> tuple[float, float]:
        """Of 95%."""
        rate, margin = self.error_rate, float(self._rated["margin"])
        return max(rate - margin, 0.0), rate + margin

    @property
    def level(self) -> str | None:
        """The level whose rate is nearest, if there was any decision."""
        return list(LADDER)[self._rated["level"]] if self.decisions else None

    @property
    def by_kind(self) -> dict[str, float]:
        """Each leak's part of the rate."""
        parts = zip(Leak, self.lost_by_leak, strict=True)
        return {
            leak.name.lower(): max(lost, 0) / max(self.decisions, 1) for leak, lost in parts if leak
        }

    @property
    def text(self) -> str:
        """The rate with its level, and the costliest leak."""
        if not self.decisions:
            return phrase("no_choice")
        rated = self._rated
        names = {name: entry("levels", rated[name]) for name in ("level", "weaker", "stronger")}
        weaker, worst = rated["weaker"], rated["worst"]
        place = "below" if weaker < 0 else "like" if weaker == rated["stronger"] else "between"
        figures = {name: f"{rated[name]:.2f}" for name in ("rate", "margin")}
        told = phrase(
            "error_rate", **figures, count=int(self.decisions), level=phrase(place, **names)
        )
        if not worst:
            return told
        leak = entry("leaks", worst)
        lost, times = f"{self.lost_by_leak[worst]:.1f}", int(self.count_by_leak[worst])
        name, advice = lower_first(leak["name"]), leak["advice"]
        return f"{told} {phrase('worst_leak', name=name, lost=lost, count=times, advice=advice)}"

    def to_json(self) -> dict[str, Any]:
        return {
            "error_rate": round(self.error_rate, 4),
            "error_rate_ci": [round(end, 4) for end in self.error_rate_ci],
            "level": self.level,
            "by_kind": {kind: round(part, 4) for kind, part in self.by_kind.items()},
            "decisions": int(self.decisions),
            "text": self.text,
        }


def rate_moves(
    moves: Iterable[tuple[View, int | str]],
    seed: int = 0,
    budget: int = RATING_BUDGET,
    rival: str = "",
) -> Skill:
    """The error rate of these moves, each with the view of the seat that made it."""
    (budget, seed), skill = checked_effort(budget, seed), Skill()
    steps = cast(Steps, np.zeros(1, STEP))
    for number, (view, move) in enumerate(moves):
        action = parse_move(move)
        if action not in view.legal_actions():
            raise GinError(f"{quote(MOVE_NAMES[action])} is not a legal move in {view}")
        searcher, work = buffers_for(rival)
        effort = WHOLE_RACE, budget, (seed + number) % 2**63
        arguments = view.data[0], action, NO_ACTION, *effort, work, steps[0]
        interruptibly(searcher, partial(judge_within, searcher, *arguments))
        skill += Skill.of(steps, view.seat)
    return skill


def rate_play(
    record: Record,
    seat: int,
    seed: int = 0,
    budget: int = RATING_BUDGET,
    rounds: Sequence[int] | None = None,
) -> Skill:
    """One seat's error rate in a record, or in these rounds of it, at a part of a review's cost."""
    seat = whole_number(seat, "a seat", 0, 1)
    record.replay()

    def moves() -> Iterator[tuple[View, str]]:
        game = record.start()
        for index, played in enumerate(record.rounds):
            for move in played.moves:
                if game.to_move == seat and (rounds is None or index in rounds):
                    yield game.view(seat), move
                game.play(move)

    return rate_moves(moves(), seed, budget, record.players[1 - seat])

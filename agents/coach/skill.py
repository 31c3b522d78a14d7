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
from gin_env.game.rules import require_full_game
from gin_env.game.view import View

from ..search.choice import WHOLE_RACE
from ..search.prices import NO_ACTION
from .adviser import COACH, LADDER, buffers_for, interruptibly
from .hints import checked_effort
from .kernels.judging import judge_within
from .kernels.records import LEAKS, SKILL, STEP, Leak, SkillRecord, Steps
from .kernels.skill import add_skill, rate_skill
from .text.words import entry, lower_first, phrase

RATING_BUDGET = 96
"""Playouts to price a move that was not the coach's. Over many moves, their luck evens out."""


@dataclass(frozen=True)
class Skill:
    """The points that a player's real decisions lost, as sums. `+` pools two of them."""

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
        """The rate's 95% interval."""
        rate, margin = self.error_rate, float(self._rated["margin"])
        return max(rate - margin, 0.0), rate + margin

    @property
    def nearest_level(self) -> str:
        """The level whose rate is nearest, however thin the evidence."""
        return list(LADDER)[self._rated["level"]]

    @property
    def level(self) -> str | None:
        """The nearest level, or None while the interval reaches beyond that level's neighbours."""
        return self.nearest_level if self._rated["settled"] else None

    @property
    def by_kind(self) -> dict[str, float]:
        """Each leak's part of the rate."""
        parts = zip(Leak, self.lost_by_leak, strict=True)
        return {
            leak.name.lower(): max(lost, 0) / max(self.decisions, 1) for leak, lost in parts if leak
        }

    @property
    def text(self) -> str:
        """The rate with its margin and level, and what the costliest leak cost."""
        if not self.decisions:
            return phrase("no_choice")
        rated = self._rated
        (place, names), worst = _place(rated), rated["worst"]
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

    @property
    def plain(self) -> str:
        """The level and the costliest leak, in words alone."""
        if not self.decisions:
            return phrase("no_choice")
        rated = self._rated
        place, names = _place(rated)
        level = phrase(f"plain_{place}", **names)
        if not rated["worst"]:
            return level
        leak = entry("leaks", rated["worst"])
        worst = phrase(
            "plain_worst_leak" if rated["settled"] else "plain_worst_leak_so_far", **leak
        )
        return f"{level} {worst} {leak['advice']}"

    def to_json(self) -> dict[str, Any]:
        return {
            "error_rate": round(self.error_rate, 4),
            "error_rate_ci": [round(end, 4) for end in self.error_rate_ci],
            "level": self.level,
            "by_kind": {kind: round(part, 4) for kind, part in self.by_kind.items()},
            "decisions": int(self.decisions),
            "text": self.text,
            "plain": self.plain,
        }


def _place(rated: SkillRecord) -> tuple[str, dict[str, str]]:
    """The phrase that places a rate among the levels, and the names that it needs."""
    names = {name: entry("levels", rated[name]) for name in ("level", "weaker", "stronger")}
    if not rated["settled"]:
        return "unsettled", names
    if rated["weaker"] < 0:
        return "below", names
    return "like" if rated["weaker"] == rated["stronger"] else "between", names


def _forfeit(view: View) -> Skill:
    """One decision, which costs what a gin by the rival would: the same as the arena charges."""
    points = float(view.rules.gin_bonus + view.arrangement.deadwood)
    once = tuple(float(leak == Leak.FORFEIT) for leak in Leak)
    return Skill(1, points, points**2, tuple(points * each for each in once), once)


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
        require_full_game(view.rules, COACH)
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
    forfeits: bool = False,
) -> Skill:
    """One seat's error rate in a record, or in these rounds of it, at a part of a review's cost.

    With `forfeits`, a match that stops with this seat to move was forfeited, and that is an error.
    """
    seat = whole_number(seat, "a seat", 0, 1)
    require_full_game(record.rules, COACH)
    end = record.replay()

    def moves() -> Iterator[tuple[View, str]]:
        game = record.start()
        for index, played in enumerate(record.rounds):
            for move in played.moves:
                if game.to_move == seat and (rounds is None or index in rounds):
                    yield game.view(seat), move
                game.play(move)

    skill = rate_moves(moves(), seed, budget, record.players[1 - seat])
    owes_a_move = end.to_move == seat and (rounds is None or len(end.results) in rounds)
    return skill + _forfeit(end.view(seat)) if forfeits and owes_a_move else skill

"""An error rate: the points that a player's choices lose for each real decision, and on what."""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.actions import DRAW, KNOCK, PASS, TAKE
from gin_env.core.cards import BIT, count
from gin_env.core.jit import compiled
from gin_env.core.melds import unmelded
from gin_env.core.state import ViewRecord

from .facts import CLEARLY_SAFER, Beliefs, danger, deadwood_left, keeps_more_chances
from .prices import STANDARD_ERRORS
from .records import LEAKS, Leak, MoveRecord, SkillRecord, StepRecord, Steps, Workspace

OBVIOUS = 0.99
"""A draw is no decision if the policy is this sure of it, and the player agrees."""
UNSEEN_MISTAKE = 3.0
"""A margin allows for one more mistake of this many points, which clean play cannot rule out."""
NEAR = 0.25
"""A rate is like a level's within this share of the way to the next level."""
FEWEST_DECISIONS = 20
"""With fewer, the margin is itself too uncertain for a level to be named."""
NOTABLE_LEAK = 2.0
"""The points that a leak must have cost before it is named as the costliest."""


@compiled
def weigh_error(view: ViewRecord, beliefs: Beliefs, this: StepRecord) -> None:
    """Write whether a priced step was a real decision, what it lost, and to which leak."""
    differs, draws = this.played.action != this.coach.action, DRAW <= this.coach.action <= PASS
    this.decision = differs or not draws or this.coach.probability < OBVIOUS
    if differs:
        this.error, this.leak = (
            this.played.error,
            _leak(view, beliefs, this.played, this.coach).value,
        )


@compiled
def _leak(view: ViewRecord, beliefs: Beliefs, played: MoveRecord, best: MoveRecord) -> Leak:
    if best.action == TAKE:
        return Leak.MISSED_PICKUP
    if played.action == TAKE:
        return Leak.USELESS_PICKUP
    if played.action >= KNOCK:
        return Leak.EARLY_KNOCK if best.action < KNOCK else Leak.OTHER
    if best.action >= KNOCK:
        return Leak.LATE_KNOCK
    card, better = int64(played.card), int64(best.card)
    dearer = deadwood_left(view, played) - deadwood_left(view, best)
    riskier = danger(view, beliefs, card) - danger(view, beliefs, better)
    loosened = count(unmelded(view.hand ^ BIT[card])) - count(unmelded(view.hand ^ BIT[better]))
    if dearer > 0 and loosened > 0:
        return Leak.BROKEN_MELD
    if riskier >= CLEARLY_SAFER * max(dearer, 1):
        return Leak.DANGEROUS_DISCARD
    if dearer > 0:
        return Leak.HIGH_CARD
    if keeps_more_chances(view, better, card):
        return Leak.LOST_CHANCES
    return Leak.OVERCAUTIOUS if riskier <= -CLEARLY_SAFER else Leak.OTHER


@compiled
def add_skill(steps: Steps, seat: int, skill: SkillRecord) -> None:
    """Add one seat's decisions to the sums."""
    for this in steps:
        if this.seat == seat and this.decision:
            skill.decisions += 1
            skill.lost += this.error
            skill.squares += this.error**2
            skill.lost_by_leak[this.leak] += this.error
            skill.count_by_leak[this.leak] += this.leak != Leak.NONE.value


@compiled
def rate_skill(skill: SkillRecord, work: Workspace) -> None:
    """Write what follows from the sums. Noise cancels within a leak, but no leak is a gain."""
    lost, most, decisions = 0.0, NOTABLE_LEAK, max(skill.decisions, 1)
    skill.worst = Leak.NONE.value
    for leak in range(LEAKS):
        lost += max(skill.lost_by_leak[leak], 0)
        if skill.lost_by_leak[leak] > most:
            skill.worst, most = leak, skill.lost_by_leak[leak]
    # The squares are taken about zero, not the mean, so that a few like errors look no surer.
    spread = skill.squares + UNSEEN_MISTAKE**2
    skill.rate, skill.margin = lost / decisions, STANDARD_ERRORS * np.sqrt(spread) / decisions

    above, way = _place_on_ladder(work.ladder, skill.rate)
    skill.level = skill.weaker = skill.stronger = _nearest_level(work.ladder, skill.rate)
    if way < -NEAR:
        skill.weaker = -1
    elif NEAR < way < 1 - NEAR:
        skill.weaker, skill.stronger = above - 1, above
    # A level is named only if the whole 95% interval points to it or to a neighbour.
    weakest = _nearest_level(work.ladder, skill.rate + skill.margin)
    strongest = _nearest_level(work.ladder, skill.rate - skill.margin)
    is_narrow = max(skill.level - weakest, strongest - skill.level) <= 1
    skill.settled = is_narrow and skill.decisions >= FEWEST_DECISIONS


@compiled
def _place_on_ladder(ladder: NDArray[np.float64], rate: float) -> tuple[int, float]:
    """The next level up, and the share of the way to it from the one below: 0 to 1 between them."""
    above = 1
    while above < len(ladder) - 1 and ladder[above] > rate:
        above += 1
    return above, (ladder[above - 1] - rate) / (ladder[above - 1] - ladder[above])


@compiled
def _nearest_level(ladder: NDArray[np.float64], rate: float) -> int:
    above, way = _place_on_ladder(ladder, rate)
    return above - (way < 0.5)

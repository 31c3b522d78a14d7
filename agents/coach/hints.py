"""The hint: the moves that a policy prefers, each with the facts about it."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from gin_env.errors import GinError
from gin_env.game.notation import MOVE_NAMES
from gin_env.game.view import View

from .adviser import Adviser
from .reasons import explain

MOST_MOVES = 3
LEAST_PROBABILITY = 0.02


@dataclass(frozen=True)
class Advice:
    move: str
    """As `Game.play` takes it: `discard Td`."""
    probability: float
    """How strongly the policy prefers this move, from 0 to 1. It is not a chance of winning."""
    reason: str
    """Whole sentences, with cards written as `10♦`."""


@dataclass(frozen=True)
class Hint:
    moves: tuple[Advice, ...]
    """One to three, the policy's own choice first."""

    def to_json(self) -> dict[str, Any]:
        return {"moves": [asdict(advice) for advice in self.moves]}


def hint(policy: Adviser, view: View) -> Hint:
    """Advice for the seat to move, from its view alone."""
    legal = view.legal_actions()
    if not legal:
        raise GinError(f"seat {view.seat} has no move to make, so there is no hint")
    chances = policy.probabilities(view.data)[0].tolist()
    danger = policy.danger(view.data)[0].tolist()
    # Among equal chances the policy's own pick comes first, as a review would expect it.
    best = int(policy.act(view.data, np.random.default_rng(0))[0])
    others = sorted(set(legal) - {best}, key=lambda action: -chances[action])[: MOST_MOVES - 1]
    shown = [best, *(action for action in others if chances[action] >= LEAST_PROBABILITY)]
    return Hint(
        tuple(
            Advice(MOVE_NAMES[action], round(chances[action], 4), explain(view, action, danger))
            for action in shown
        )
    )

"""From views to arrays. A change to what an encoding writes always comes with a new version."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict
from numpy.typing import NDArray

from ..core.actions import ACTIONS
from ..core.state import VIEW, Views
from ..errors import GinError, quote, suggest
from ..game.rules import Rules
from ..game.view import View
from . import cards, history, planes
from .encoder import write_observations


@dataclass(frozen=True)
class Encoding:
    name: str
    version: int
    space: Callable[[Rules], Box]

    def masked_space(self, rules: Rules) -> Dict:
        """The space of the dictionaries that the environments give."""
        mask = Box(0, 1, (ACTIONS,), np.int8)
        return Dict({"observation": self.space(rules), "action_mask": mask})

    def __str__(self) -> str:
        return f"{self.name}-v{self.version}"

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_encoding, (str(self),)


def _history_space(rules: Rules) -> Box:
    highs = np.tile(history.COLUMN_HIGHS, (history.rows(rules.max_turns), 1))
    return Box(0, highs, dtype=np.int16)


ENCODINGS = {
    encoding.name: encoding
    for encoding in (
        Encoding("planes", planes.VERSION, lambda _: Box(0, 1, planes.SHAPE)),
        Encoding("history", history.VERSION, _history_space),
        Encoding("cards", cards.VERSION, lambda _: Box(cards.LOW, cards.HIGH, (cards.SIZE,))),
    )
}


def resolve_encoding(observation: str) -> Encoding:
    """Accept a name, or a name and the version that the caller relies on, like `planes-v1`."""
    name, pinned, version = str(observation).strip().lower().partition("-v")
    if name not in ENCODINGS:
        raise GinError(f"unknown observation {quote(observation)}; {suggest(name, ENCODINGS)}")
    encoding = ENCODINGS[name]
    if pinned and version != str(encoding.version):
        raise GinError(f"this release has the observation {encoding}, not {quote(observation)}")
    return encoding


@cache
def _space_for_turns(encoding: Encoding, max_turns: int) -> Box:
    return encoding.space(Rules(max_turns=max_turns))


def encode(views: View | Views, observation: str = "planes") -> dict[str, NDArray[Any]]:
    """What an environment shows for one `View`; for an agent's batch of views, a row for each."""
    if isinstance(views, View):
        return {key: rows[0] for key, rows in encode(views.data, observation).items()}
    if not isinstance(views, np.ndarray) or views.dtype != VIEW or views.ndim != 1:
        raise GinError(f"encode takes a View or an array of views, not {quote(views)}")
    encoding = resolve_encoding(observation)
    space = _space_for_turns(encoding, int(views["table"]["rules"]["max_turns"].max(initial=1)))
    rows = np.empty((len(views), *space.shape), space.dtype)
    masks = np.empty((len(views), ACTIONS), np.int8)
    write_observations(views, rows, masks)
    return {"observation": rows, "action_mask": masks}

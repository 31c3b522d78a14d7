"""What the coach needs of a policy. `gin_agents.model.agent.load_policy` returns one."""

from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from gin_env.core.state import Views

from ..agent import Actions


class Adviser(Protocol):
    def act(self, views: Views, rng: np.random.Generator) -> Actions: ...

    def probabilities(self, views: Views) -> NDArray[np.float32]:
        """By action id."""

    def beliefs(self, views: Views) -> NDArray[np.float32]:
        """By card id, the chance that the rival holds it."""

    def danger(self, views: Views) -> NDArray[np.float32]:
        """By card id, the chance that it would improve the rival's melds."""


@cache
def load_coach() -> Adviser:
    """The champion. Torch is imported here, so a game against a bot waits for it only on a hint."""
    import torch

    from ..model.agent import load_policy

    torch.set_num_threads(1)  # The batches are small, and more threads only contend.
    return load_policy("champion")

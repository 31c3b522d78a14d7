"""What the coach needs of a policy. `gin_agents.model.agent.load_policy` returns one."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from gin_env.core.state import Views

from ..protocol import Actions


class Adviser(Protocol):
    def act(self, views: Views, rng: np.random.Generator) -> Actions: ...

    def probabilities(self, views: Views) -> NDArray[np.float32]:
        """By action id."""

    def beliefs(self, views: Views) -> NDArray[np.float32]:
        """By card id, the chance that the rival holds it."""

    def danger(self, views: Views) -> NDArray[np.float32]:
        """By card id, the chance that it would improve the rival's melds."""

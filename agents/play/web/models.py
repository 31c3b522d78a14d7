"""The players and the coach that the page runs for itself."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from ... import bots as bots_package
from ...coach.adviser import LADDER
from ...coach.kernels.records import new_workspace
from ...levels import LEVELS
from ...model.policy.agent import load_policy
from ...registry import BOTS
from ...search import load_searcher


def bots() -> dict[str, Callable[..., None]]:
    """Each bot's compiled function."""
    return {name: resolve_name(f"{bots_package.__name__}.{path}") for name, path in BOTS.items()}


def models() -> dict[str, Any]:
    """The weights and work space that compiled code is given, as tuples of arrays.

    The champion is the searcher's policy, so that its weights are sent once.
    """
    networks = {level: load_policy(level).network for level in LEVELS if level != "champion"}
    return networks | {"searcher": load_searcher(), "workspace": new_workspace(LADDER.values())}

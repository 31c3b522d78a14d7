"""The players that the page runs for itself."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from ... import bots as bots_package
from ...levels import LEVELS
from ...model.agent import load_policy
from ...registry import BOTS


def bots() -> dict[str, Callable[..., None]]:
    """Each bot's compiled function."""
    return {name: resolve_name(f"{bots_package.__name__}.{path}") for name, path in BOTS.items()}


def models() -> dict[str, Any]:
    """The weights and work space that compiled code is given, as tuples of arrays."""
    return {level: load_policy(level).network for level in LEVELS}

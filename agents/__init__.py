"""The players: bots, trained policies and other people's programs, behind one interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .agent import Agent, AgentError
    from .model.policy.export import save_policy
    from .registry import load
    from .research.openspiel import as_openspiel_bot

__all__ = ["Agent", "AgentError", "as_openspiel_bot", "load", "save_policy"]

_HOMES = {
    "Agent": ".agent",
    "AgentError": ".agent",
    "as_openspiel_bot": ".research.openspiel",
    "load": ".registry",
    "save_policy": ".model.policy.export",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `gin-rummy --help` waits for neither Numba nor torch.
    if name == "research":
        return import_module(".research", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)

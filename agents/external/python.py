"""`py:module:attribute`: a user's own Python code, as an agent."""

import inspect
from collections.abc import Callable
from typing import Any

from gin_env.errors import quote
from gin_env.game.match import Game
from gin_env.game.notation import parse_move

from ..agent import Agent, AgentError
from ..faults import describe
from .adapters import USER_FAILURES, FunctionAgent, GuardedAgent, accepts, parameters
from .importing import import_attribute
from .limit import OutOfTime, call_within


def load_python_agent(target: str, timeout: float, concurrency: int = 1) -> Agent:
    """`target` is `module:attribute`, where the module may also be a `.py` file's path."""
    name = f"py:{target}"
    if not all(target.rpartition(":")):
        raise AgentError(f"{quote(name, 200)} must have the form py:module:attribute")
    try:
        found = call_within(timeout, lambda: _made(import_attribute(target)))
    except USER_FAILURES as error:
        cause = error if isinstance(error, OutOfTime) else describe(error)
        raise AgentError(f"cannot load {name}: {cause}") from error
    if isinstance(found, Agent):
        return GuardedAgent(name, found, timeout)
    if not _is_player(found):
        raise AgentError(
            f"{name} gives {quote(found)}; it must be a function of a view, an Agent, "
            "or a class or factory that makes one"
        )
    return FunctionAgent(name, found, timeout, concurrency)


def _made(found: Any) -> Any:
    """What a class or a factory makes. Anything else is the player itself."""
    if inspect.isclass(found):
        return found()
    if hasattr(found, "choose") or not accepts(found) or parameters(found)[:1] == ["view"]:
        return found
    # With every argument optional, as in `play(state=None)`, only a call can tell which it is.
    try:
        made = found()
    except Exception:
        if _gives_a_move(found):
            return found
        raise
    return found if not _is_player(made) and _gives_a_move(found) else made


def _gives_a_move(function: Callable[..., Any]) -> bool:
    try:
        parse_move(function(Game(seed=0).view(0)))
    except Exception:
        return False
    return True


def _is_player(found: Any) -> bool:
    function = getattr(found, "choose", found)
    by_place = accepts(function, None) or accepts(function, None, None)
    return by_place or accepts(function, None, rng=None)

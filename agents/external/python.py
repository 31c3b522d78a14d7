"""`py:module:attribute`: a user's own Python code, as an agent."""

import inspect
import sys
from collections.abc import Callable
from functools import reduce
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any

import numpy as np

from gin_env.core.state import Views
from gin_env.errors import GinError, quote
from gin_env.game.notation import parse_move
from gin_env.game.view import View

from ..agent import Actions, Agent, AgentError
from ..faults import MoveError, describe

_USER_FAILURES = (Exception, SystemExit)


class FunctionAgent(Agent):
    """A function from a `View`, and a generator if it takes one, to a move."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name, self._function = name, function
        parameters = inspect.signature(function).parameters
        self._wants_rng = "rng" in parameters or not _accepts(function, 1)

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        actions = np.empty(len(views), np.int64)
        for index in range(len(views)):
            view = View(views[index : index + 1].copy())
            try:
                move = self._function(view, rng) if self._wants_rng else self._function(view)
            except _USER_FAILURES as error:
                raise MoveError(self.name, f"raised {describe(error)}", index) from error
            try:
                actions[index] = parse_move(move)
            except GinError:
                reason = f"returned {quote(move)}, which is not one of view.legal_moves()"
                raise MoveError(self.name, reason, index) from None
        return actions


class GuardedAgent(Agent):
    """A user's `Agent`, whose exceptions are reported with the position that causes them."""

    def __init__(self, name: str, agent: Agent) -> None:
        self.name, self._agent = name, agent

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        try:
            return self._agent.act(views, rng)
        except MoveError:
            raise
        except _USER_FAILURES as error:
            index = self._first_failure(views, rng)
            raise MoveError(self.name, f"raised {describe(error)}", index) from error

    def _first_failure(self, views: Views, rng: np.random.Generator) -> int:
        for index in range(len(views)):
            try:
                self._agent.act(views[index : index + 1], rng)
            except _USER_FAILURES:
                return index
        return 0

    def close(self) -> None:
        self._agent.close()


def load_python_agent(target: str) -> Agent:
    """`target` is `module:attribute`, where the module may also be a `.py` file's path."""
    name = f"py:{target}"
    module_name, _, attribute = target.rpartition(":")
    if not module_name or not attribute:
        raise AgentError(f"{quote(name, 200)} must have the form py:module:attribute")
    try:
        found = reduce(getattr, attribute.split("."), _import(module_name))
        if inspect.isclass(found) or (not isinstance(found, Agent) and _accepts(found, 0)):
            found = found()
    except _USER_FAILURES as error:
        raise AgentError(f"cannot load {name}: {describe(error)}") from error
    if isinstance(found, Agent):
        return GuardedAgent(name, found)
    function = getattr(found, "choose", found)
    if _accepts(function, 1) or _accepts(function, 2):
        return FunctionAgent(name, function)
    raise AgentError(
        f"{name} gives {quote(found)}; it must be a function of a view, an Agent, "
        "or a class or factory that makes one"
    )


def _import(module_name: str) -> Any:
    folder = Path.cwd()
    if module_name.endswith(".py"):
        file = Path(module_name).expanduser().resolve(strict=True)
        folder, module_name = file.parent, file.stem
    else:
        file = None
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    invalidate_caches()
    module = import_module(module_name)
    if file and Path(module.__file__ or "").resolve() != file:
        raise ImportError(f"another module is already named {module_name}; rename {file.name}")
    return module


def _accepts(function: Any, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return True

"""`py:module:attribute`: a user's own Python code, as an agent."""

import inspect
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from gin_env.core.state import Views
from gin_env.errors import GinError, quote
from gin_env.game.match import Game
from gin_env.game.notation import parse_move
from gin_env.game.view import View

from ..agent import Actions, Agent, AgentError
from ..faults import MoveError, ask, describe
from .importing import import_attribute
from .limit import OutOfTime, call_within

__all__ = ["import_attribute", "load_python_agent"]

_USER_FAILURES = (Exception, SystemExit, OutOfTime)


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, OutOfTime) else f"raised {describe(error)}"


class FunctionAgent(Agent):
    """A function from a `View`, and a generator if it takes one, to a move."""

    def __init__(self, name: str, function: Callable[..., Any], timeout: float) -> None:
        self.name, self._function, self._timeout = name, function, timeout
        self._rng_by_name = _accepts(function, None, rng=None) and "rng" in _parameters(function)
        self._rng_by_place = "rng" in _parameters(function) or not _accepts(function, None)

    def _call(self, view: View, rng: np.random.Generator) -> Any:
        if self._rng_by_name:
            return self._function(view, rng=rng)
        return self._function(view, rng) if self._rng_by_place else self._function(view)

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        actions = np.empty(len(views), np.int64)
        for index in range(len(views)):
            view = View(views[index : index + 1].copy())
            try:
                move = call_within(self._timeout, self._call, view, rng)
            except _USER_FAILURES as error:
                raise MoveError(self.name, _reason(error), index) from error
            try:
                actions[index] = parse_move(move)
            except GinError:
                reason = f"returned {quote(move)}, which is not one of view.legal_moves()"
                raise MoveError(self.name, reason, index) from None
        return actions


class GuardedAgent(Agent):
    """A user's `Agent`, whose faults are reported with the position that causes them."""

    def __init__(self, name: str, agent: Agent, timeout: float) -> None:
        self.name, self._agent, self._timeout = name, agent, timeout
        self._too_slow_for_batches = False

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        if len(views) == 1 or self._too_slow_for_batches:
            return self._one_by_one(views, rng)
        try:
            return call_within(self._timeout, self._agent.act, views, rng)
        except MoveError:
            raise
        except _USER_FAILURES as error:
            started = time.monotonic()
            actions = self._one_by_one(views, rng)
            # The limit is for one move, so a batch may overrun it if its moves really are slow.
            if isinstance(error, OutOfTime) and time.monotonic() - started > self._timeout / 2:
                self._too_slow_for_batches = True
                return actions
            raise MoveError(self.name, _reason(error)) from error

    def _one_by_one(self, views: Views, rng: np.random.Generator) -> Actions:
        actions = np.empty(len(views), np.int64)
        for index in range(len(views)):
            view = views[index : index + 1]
            try:
                (actions[index],) = call_within(self._timeout, ask, self._agent, view, rng)
            except _USER_FAILURES as error:
                reason = error.reason if isinstance(error, MoveError) else _reason(error)
                raise MoveError(self.name, reason, index) from error
        return actions

    def close(self) -> None:
        try:
            call_within(self._timeout, self._agent.close)
        except _USER_FAILURES as error:
            raise AgentError(f"{self.name}, in close(), {_reason(error)}") from error


def load_python_agent(target: str, timeout: float) -> Agent:
    """`target` is `module:attribute`, where the module may also be a `.py` file's path."""
    name = f"py:{target}"
    if not all(target.rpartition(":")):
        raise AgentError(f"{quote(name, 200)} must have the form py:module:attribute")
    try:
        found = call_within(timeout, lambda: _made(import_attribute(target)))
    except _USER_FAILURES as error:
        cause = error if isinstance(error, OutOfTime) else describe(error)
        raise AgentError(f"cannot load {name}: {cause}") from error
    if isinstance(found, Agent):
        return GuardedAgent(name, found, timeout)
    if not _is_player(found):
        raise AgentError(
            f"{name} gives {quote(found)}; it must be a function of a view, an Agent, "
            "or a class or factory that makes one"
        )
    return FunctionAgent(name, getattr(found, "choose", found), timeout)


def _made(found: Any) -> Any:
    """What a class or a factory makes. Anything else is the player itself."""
    if inspect.isclass(found):
        return found()
    if hasattr(found, "choose") or not _accepts(found) or _parameters(found)[:1] == ["view"]:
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
    by_place = _accepts(function, None) or _accepts(function, None, None)
    return by_place or _accepts(function, None, rng=None)


def _parameters(function: Any) -> list[str]:
    return list(inspect.signature(function).parameters)


def _accepts(function: Any, *arguments: None, **named: None) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **named)
    except (TypeError, ValueError):
        return False
    return True

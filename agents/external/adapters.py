"""A user's function or `Agent`, held to a time limit, with each fault tied to its position."""

import inspect
import os
import sys
import time
from asyncio import CancelledError
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from gin_env.core.state import Views
from gin_env.errors import GinError, quote
from gin_env.game.notation import parse_move
from gin_env.game.view import View

from ..agent import Actions, Agent, AgentError
from ..faults import NO_MOVE, MoveError, OutsideAgent, checked_actions, describe
from ..processes import say
from .calls import CallPool
from .limit import OutOfTime, call_within

USER_FAILURES = (Exception, SystemExit, CancelledError, OutOfTime)
_Ask = Callable[[Views], Actions]


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, OutOfTime) else f"raised {describe(error)}"


class FunctionAgent(OutsideAgent):
    """A function from a `View`, and a generator if it takes one, to a move. It may be `async`.

    `player` is that function, or an object that has it as `choose`.
    """

    def __init__(self, name: str, player: Any, timeout: float, concurrency: int = 1) -> None:
        self.name, self._player, self._timeout = name, player, timeout
        function = self._function = getattr(player, "choose", player)
        self._rng_by_name = accepts(function, None, rng=None) and "rng" in parameters(function)
        self._rng_by_place = "rng" in parameters(function) or not accepts(function, None)
        self._is_async = any(map(inspect.iscoroutinefunction, (function, function.__call__)))
        self.concurrency, self._overlaps = concurrency, self._is_async or concurrency > 1
        self._pools: dict[int, CallPool] = {}

    @property
    def _pool(self) -> CallPool:
        """This process's pool. A pool's thread does not survive a fork."""
        if os.getpid() not in self._pools:
            self._pools[os.getpid()] = CallPool(self.concurrency)
        return self._pools[os.getpid()]

    def _call(self, view: View, seed: int) -> Any:
        if self._rng_by_name:
            return self._function(view, rng=np.random.default_rng(seed))
        if self._rng_by_place:
            return self._function(view, np.random.default_rng(seed))
        return self._function(view)

    def _finished(self, function: Callable[..., Any], *arguments: Any) -> Any:
        answer = call_within(self._timeout, function, *arguments)
        if not inspect.isawaitable(answer):
            return answer
        return CallPool.result(self._pool.submit(lambda: answer, blocks=False), self._timeout)

    def begin(self, views: Views, rng: np.random.Generator, lenient: bool) -> Callable[[], Actions]:
        each = [View(views[index : index + 1].copy()) for index in range(len(views))]
        # Each call has a generator of its own, or the order of the calls would decide their chance.
        seeds = rng.integers(2**63, size=len(each))
        calls = [partial(self._call, view, seed) for view, seed in zip(each, seeds, strict=True)]
        if not self._overlaps:
            replies = [partial(self._finished, call) for call in calls]
            return partial(self._actions, replies, [], lenient)
        futures = [self._pool.submit(call, blocks=not self._is_async) for call in calls]
        replies = [partial(CallPool.result, future, self._timeout) for future in futures]
        return partial(self._actions, replies, futures, lenient)

    def _actions(
        self, replies: Sequence[Callable[[], Any]], futures: list[Future[Any]], lenient: bool
    ) -> Actions:
        try:
            actions = [self._action(reply, index, lenient) for index, reply in enumerate(replies)]
            return np.array(actions, np.int64)
        finally:
            for future in futures:
                future.cancel()

    def _action(self, reply: Callable[[], Any], index: int, lenient: bool) -> int:
        try:
            move = reply()
        except USER_FAILURES as error:
            raise MoveError(self.name, _reason(error), index) from error
        try:
            return parse_move(move)
        except GinError:
            if lenient:
                return NO_MOVE
            reason = f"returned {quote(move)}, which is not one of view.legal_moves()"
            raise MoveError(self.name, reason, index) from None

    def close(self) -> None:
        try:
            if callable(close := getattr(self._player, "close", None)):
                with _closing(self.name):
                    self._finished(close)
        finally:
            if pool := self._pools.pop(os.getpid(), None):
                pool.close()


class GuardedAgent(OutsideAgent):
    """A user's `Agent`, whose faults are reported with the position that causes them."""

    def __init__(self, name: str, agent: Agent, timeout: float) -> None:
        self.name, self._agent, self._timeout = name, agent, timeout
        self._most_views = sys.maxsize

    def begin(self, views: Views, rng: np.random.Generator, lenient: bool) -> Callable[[], Actions]:
        actions, start = np.empty(len(views), np.int64), 0
        ask = partial(self._ask, rng=rng, lenient=lenient)
        while start < len(views):
            batch = views[start : start + self._most_views]
            try:
                actions[start : start + len(batch)] = self._act_on_batch(batch, ask)
            except MoveError as error:
                raise MoveError(self.name, error.reason, start + error.index) from error.__cause__
            start += len(batch)
        return lambda: actions

    def chances(self, views: Views) -> Any:
        try:
            return call_within(self._timeout, self._agent.chances, views)
        except USER_FAILURES as error:
            raise MoveError(self.name, _reason(error)) from error

    def _ask(self, views: Views, rng: np.random.Generator, lenient: bool) -> Actions:
        answer = call_within(self._timeout, self._agent.act, views, rng)
        return checked_actions(self.name, answer, len(views), lenient)

    def _act_on_batch(self, views: Views, ask: _Ask) -> Actions:
        started = time.monotonic()
        try:
            actions = ask(views)
        except MoveError:
            raise
        except USER_FAILURES as error:
            if isinstance(error, OutOfTime) and len(views) > 1:
                return self._one_by_one(views, ask)
            raise MoveError(self.name, _reason(error), self._culprit(views, ask)) from error
        if len(views) == self._most_views and time.monotonic() - started < self._timeout / 4:
            self._most_views *= 2
        return actions

    def _one_by_one(self, views: Views, ask: _Ask) -> Actions:
        """Ask again view by view, since the limit is for one move, and cut later batches to fit."""
        actions, started = np.empty(len(views), np.int64), time.monotonic()
        for index in range(len(views)):
            try:
                (actions[index],) = ask(views[index : index + 1])
            except USER_FAILURES as error:
                reason = error.reason if isinstance(error, MoveError) else _reason(error)
                raise MoveError(self.name, reason, index) from error
        share = self._timeout / 2 / max(time.monotonic() - started, self._timeout)
        self._most_views = max(int(share * len(views)), 1)
        say(
            f"{self.name} took over {self._timeout:g} seconds for {len(views)} views, so it now "
            f"gets {self._most_views} at a time; --engine-timeout raises the limit."
        )
        return actions

    def _culprit(self, views: Views, ask: _Ask) -> int:
        """Bisect a batch that raised, for the index of a view that raises alone if there is one."""
        low, high = 0, len(views)
        while high - low > 1:
            middle = (low + high) // 2
            try:
                ask(views[low:middle])
                low = middle
            except USER_FAILURES:
                high = middle
        return low

    def close(self) -> None:
        with _closing(self.name):
            call_within(self._timeout, self._agent.close)


@contextmanager
def _closing(name: str) -> Iterator[None]:
    try:
        yield
    except USER_FAILURES as error:
        raise AgentError(f"{name}, in close(), {_reason(error)}") from error


def parameters(function: Any) -> list[str]:
    return list(inspect.signature(function).parameters)


def accepts(function: Any, *arguments: None, **named: None) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **named)
    except (TypeError, ValueError):
        return False
    return True

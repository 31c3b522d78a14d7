"""Asking an agent for its moves, and tying a failure to one position of the batch."""

import importlib
import traceback
from abc import abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import gin_env
from gin_env.core.actions import ACTIONS
from gin_env.core.state import Views
from gin_env.errors import quote
from gin_env.game.view import View
from gin_env.storage.jsontext import printable

from .agent import Actions, Agent, AgentError

_NOT_THE_USERS = (
    "<",
    *(f"{Path(file).parent}/" for file in (__file__, gin_env.__file__, importlib.__file__)),
)
NO_MOVE = -1
"""In place of an action: a reply that names none."""


class MoveError(AgentError):
    """An agent gave no legal move for `views[index]`. The arena adds which match that was."""

    def __init__(self, agent: str, reason: str, index: int = 0) -> None:
        super().__init__(agent, reason, index)
        self.agent, self.reason, self.index = agent, reason, index

    def __str__(self) -> str:
        return f"{self.agent} {self.reason}"


class OutsideAgent(Agent):
    """Someone's function or program, whose replies may be slow, or no move at all."""

    concurrency = 1
    """How many of its calls may be in flight at once."""

    @abstractmethod
    def begin(self, views: Views, rng: np.random.Generator, lenient: bool) -> Callable[[], Actions]:
        """Set to work on the views, and return a function that waits for the actions.

        A reply that is no move is `NO_MOVE` if `lenient`, and otherwise a `MoveError`.
        """

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        return self.begin(views, rng, lenient=False)()


def begin_asking(
    agent: Agent, views: Views, rng: np.random.Generator, lenient: bool
) -> Callable[[], Actions]:
    """`OutsideAgent.begin` for any agent. One of another kind acts when its actions are awaited."""
    if isinstance(agent, OutsideAgent):
        return agent.begin(views, rng, lenient)
    return lambda: checked_actions(agent.name, agent.act(views, rng), len(views), lenient)


def ask(agent: Agent, views: Views, rng: np.random.Generator) -> Actions:
    """`agent.act`, checked to be one action id a view. Whether they are legal is not checked."""
    return checked_actions(agent.name, agent.act(views, rng), len(views))


def ask_for_one(agent: Agent, view: View, rng: np.random.Generator) -> int:
    """The agent's action in one position, checked to be legal."""
    action = int(ask(agent, view.data, rng)[0])
    if action not in view.legal_actions():
        raise MoveError(agent.name, f"made an illegal move: {view.objection(action)}")
    return action


def checked_actions(name: str, answer: Any, count: int, lenient: bool = False) -> Actions:
    """An agent's answer as `count` action ids. If `lenient`, an unknown id becomes `NO_MOVE`."""
    try:
        actions = np.asarray(answer)
    except (TypeError, ValueError, RuntimeError):
        actions = np.empty(0, np.int64)
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        wanted = f"an array of {count} action ids"
        raise MoveError(name, f"returned {printable(quote(answer))}, not {wanted}")
    checked = np.array(actions, np.int64)
    if actions.min() < 0 or actions.max() >= ACTIONS:
        unknown = (actions < 0) | (actions >= ACTIONS)
        if not lenient:
            index = int(np.argmax(unknown))
            reason = f"returned action {actions[index]}, but ids run from 0 to {ACTIONS - 1}"
            raise MoveError(name, reason, index)
        checked[unknown] = NO_MOVE
    return checked


def describe(error: BaseException) -> str:
    """An exception from a user's code on one line, with the place that raised it."""
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    return printable(text, 300) + users_line(traceback.extract_tb(error.__traceback__))


def users_line(stack: traceback.StackSummary) -> str:
    """The innermost place in the stack that is not our own code, in brackets."""
    frames = [frame for frame in stack if not frame.filename.startswith(_NOT_THE_USERS)]
    return f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""

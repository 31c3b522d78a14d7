"""An agent's failure at one position of a batch."""

import importlib
import traceback
from pathlib import Path

import numpy as np

import gin_env
from gin_env.core.actions import ACTIONS
from gin_env.core.state import Views
from gin_env.errors import quote
from gin_env.storage.jsontext import printable

from .agent import Actions, Agent, AgentError

_NOT_THE_USERS = (
    "<",
    *(f"{Path(file).parent}/" for file in (__file__, gin_env.__file__, importlib.__file__)),
)


class MoveError(AgentError):
    """An agent gave no legal move for `views[index]`. The arena adds which match that was."""

    def __init__(self, agent: str, reason: str, index: int = 0) -> None:
        super().__init__(agent, reason, index)
        self.agent, self.reason, self.index = agent, reason, index

    def __str__(self) -> str:
        return f"{self.agent} {self.reason}"


def ask(agent: Agent, views: Views, rng: np.random.Generator) -> Actions:
    """`agent.act`, checked to be one action id a view. Whether they are legal is not checked."""
    answer = agent.act(views, rng)
    try:
        actions = np.asarray(answer)
    except (TypeError, ValueError, RuntimeError):
        actions = np.empty(0, np.int64)
    if actions.shape != views.shape or actions.dtype.kind not in "iu":
        wanted = f"an array of {len(views)} action ids"
        raise MoveError(agent.name, f"returned {printable(quote(answer))}, not {wanted}")
    if actions.min() < 0 or actions.max() >= ACTIONS:
        index = int(np.argmax((actions < 0) | (actions >= ACTIONS)))
        reason = f"returned action {actions[index]}, but ids run from 0 to {ACTIONS - 1}"
        raise MoveError(agent.name, reason, index)
    return np.array(actions, np.int64)


def describe(error: BaseException) -> str:
    """An exception from a user's code on one line, with the place that raised it."""
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    return printable(text, 300) + users_line(traceback.extract_tb(error.__traceback__))


def users_line(stack: traceback.StackSummary) -> str:
    """The innermost place in the stack that is not our own code, in brackets."""
    frames = [frame for frame in stack if not frame.filename.startswith(_NOT_THE_USERS)]
    return f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""

"""From an agent's spec, as typed on the command line, to the agent."""

import os
import sys

from gin_env.errors import quote, suggest

from .agent import Agent, AgentError
from .bots.base import Bot
from .bots.expert import expert_moves
from .bots.openspiel import OpenSpielBot
from .bots.simple import simple_moves
from .bots.uniform import random_moves
from .external.client import EngineAgent
from .external.python import load_python_agent
from .levels import LEVELS

BOTS = {"random": random_moves, "simple": simple_moves, "expert": expert_moves}
NAMES = (*BOTS, "openspiel", *LEVELS)
ENGINE_TIMEOUT = 30.0


def load(spec: str | os.PathLike[str], *, engine_timeout: float = ENGINE_TIMEOUT) -> Agent:
    """A built-in name, a checkpoint's path, `py:module:attribute` or `exec:COMMAND`.

    The last two run whatever they name, so never pass a spec from someone you do not trust.
    """
    if isinstance(spec, os.PathLike):
        return _load_checkpoint(os.fspath(spec))
    if not isinstance(spec, str):
        raise AgentError(f"an agent's spec is text, not {quote(spec)}")
    name = spec.strip().lower()
    if name in BOTS:
        return Bot(name, BOTS[name])
    if name == "openspiel":
        return OpenSpielBot()
    if name in LEVELS:
        return _load_policy(name)
    if name.startswith("py:"):
        return load_python_agent(spec.partition(":")[2].strip())
    if name.startswith("exec:"):
        return EngineAgent(spec.partition(":")[2].strip(), engine_timeout)
    if any(mark in spec for mark in (".", "/", os.sep)) or os.path.lexists(spec):
        return _load_checkpoint(spec)
    raise AgentError(f"unknown agent {quote(spec)}; {suggest(name, NAMES)}")


def load_on_one_thread(spec: str, engine_timeout: float = ENGINE_TIMEOUT) -> Agent:
    """`load`, for a process that shares the machine's cores with others like it."""
    agent = load(spec, engine_timeout=engine_timeout)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    return agent


def _load_checkpoint(path: str) -> Agent:
    if path.endswith(".py"):
        raise AgentError(f"to play {path}, write py:{path}:FUNCTION or 'exec:python {path}'")
    # Checked here too, so that a slip in a path does not wait for torch.
    if not os.path.lexists(os.path.expanduser(path)):  # noqa: PTH111 (Path's own can raise)
        raise AgentError(f"there is no checkpoint at {quote(path, 200)}")
    return _load_policy(path)


def _load_policy(level_or_path: str) -> Agent:
    from .model.agent import load_policy

    return load_policy(level_or_path)

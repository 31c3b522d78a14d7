"""From an agent's spec, as typed on the command line, to the agent."""

import os
from pathlib import Path

from gin_env.errors import quote, suggest

from .bots.base import Bot
from .bots.simple import simple_moves
from .bots.uniform import random_moves
from .levels import LEVELS
from .protocol import Agent, AgentError

BOTS = {"random": random_moves, "simple": simple_moves}
NAMES = (*BOTS, *LEVELS)


def load(spec: str | os.PathLike[str]) -> Agent:
    """A built-in name or a checkpoint's path."""
    if isinstance(spec, os.PathLike):
        return _load_checkpoint(os.fspath(spec))
    if not isinstance(spec, str):
        raise AgentError(f"an agent's spec is text, not {quote(spec)}")
    name = spec.strip().lower()
    if name in BOTS:
        return Bot(name, BOTS[name])
    if name in LEVELS:
        return _load_policy(name)
    if any(mark in spec for mark in (".", "/", os.sep)) or (name and os.path.exists(spec)):  # noqa: PTH110
        return _load_checkpoint(spec)
    raise AgentError(f"unknown agent {quote(spec)}; {suggest(name, NAMES)}")


def _load_checkpoint(path: str) -> Agent:
    # Checked here too, so that a typing slip does not wait for torch.
    if not os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111
        raise AgentError(f"there is no checkpoint at {quote(path, 200)}")
    return _load_policy(str(Path(path).expanduser()))


def _load_policy(level_or_path: str) -> Agent:
    from .model.agent import load_policy

    return load_policy(level_or_path)

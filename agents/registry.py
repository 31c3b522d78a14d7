"""The built-in agents, and the way from a spec, as typed on the command line, to an agent.

Each agent's code is imported when it is asked for, so `--help` can list the names at once.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from .levels import SHIPPED

if TYPE_CHECKING:
    from .agent import Agent

ENGINE_TIMEOUT = 30.0


def _make(factory: str, *arguments: object) -> "Agent":
    agent: Agent = resolve_name(f"{__package__}.{factory}")(*arguments)
    return agent


def _bot(name: str) -> "Agent":
    return _make("bots.base:Bot", name, resolve_name(f"{__package__}.bots.{BOTS[name]}"))


_policy = partial(_make, "model.policy.agent:load_policy")

# A compiled bot is one line here, a level one name in `levels`, and any other agent one line below.
BOTS = {
    "random": "uniform:random_moves",
    "simple": "simple:simple_moves",
    "expert": "expert:expert_moves",
}
BUILT_IN: dict[str, Callable[[], "Agent"]] = {
    **{name: partial(_bot, name) for name in BOTS},
    "openspiel": partial(_make, "bots.openspiel:OpenSpielBot"),
    **{name: partial(_policy, name) for name in SHIPPED},
    "grandmaster": partial(_make, "search.agent:load_grandmaster"),
}
NAMES = tuple(BUILT_IN)


def load(
    spec: str | os.PathLike[str],
    *,
    engine_timeout: float = ENGINE_TIMEOUT,
    engine_log: str | os.PathLike[str] | None = None,
) -> "Agent":
    """A built-in name, a checkpoint's path, `py:module:attribute` or `exec:COMMAND`.

    The last two run whatever they name, so never pass a spec from someone you do not trust. Both
    have `engine_timeout` seconds for a move. An engine's standard error is added to `engine_log`.
    """
    from gin_env.errors import quote, suggest

    from .agent import AgentError

    if isinstance(spec, os.PathLike):
        return _load_checkpoint(os.fspath(spec))
    if not isinstance(spec, str):
        raise AgentError(f"an agent's spec is text, not {quote(spec)}")
    name, rest = spec.strip().lower(), spec.partition(":")[2].strip()
    if name in BUILT_IN:
        return BUILT_IN[name]()
    if name.startswith("py:"):
        return _make("external.python:load_python_agent", rest, engine_timeout)
    if name.startswith("exec:"):
        return _make("external.client:EngineAgent", rest, engine_timeout, engine_log)
    if any(mark in spec for mark in (".", "/", "@", os.sep)) or os.path.lexists(spec):
        return _load_checkpoint(spec)
    raise AgentError(f"unknown agent {quote(spec)}; {suggest(name, NAMES)}")


def load_on_one_thread(
    spec: str,
    engine_timeout: float = ENGINE_TIMEOUT,
    engine_log: str | os.PathLike[str] | None = None,
) -> "Agent":
    """`load`, for a process that shares the machine's cores with others like it."""
    agent = load(spec, engine_timeout=engine_timeout, engine_log=engine_log)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    return agent


def runs_python(spec: str) -> bool:
    """Whether the agent is a user's Python code, which runs in the process that loads it."""
    name = spec.strip().lower()
    return name.startswith("py:") or ("@" in name and not name.startswith("exec:"))


def split_label(text: str) -> tuple[str | None, str]:
    """`[LABEL=]SPEC` as its two parts. A path that exists, or a command, is never split."""
    splits = [(text[:at].strip(), text[at + 1 :]) for at, mark in enumerate(text) if mark == "="]
    if not splits or _is_spec(text):
        return None, text
    for label, spec in splits:
        if _is_spec(spec):
            return label or None, spec
    # A slip, which `load` will name: in a path that holds "=", or else after a label.
    return (None, text) if "/" in splits[0][0] else splits[0]


def _is_spec(text: str) -> bool:
    name = text.strip().lower()
    return name in BUILT_IN or name.startswith(("py:", "exec:")) or _names_a_checkpoint(text)


def _names_a_checkpoint(spec: str) -> bool:
    """`PATH`, or `PATH@module:Class` for a user's own network."""
    paths = [spec, *(spec[:at] for at, mark in enumerate(spec) if mark == "@")]
    # Path's own `expanduser` can raise.
    return any(os.path.lexists(os.path.expanduser(path)) for path in paths)  # noqa: PTH111


def _load_checkpoint(path: str) -> "Agent":
    from gin_env.errors import quote

    from .agent import AgentError

    if path.endswith(".py"):
        raise AgentError(f"to play {path}, write py:{path}:FUNCTION or 'exec:python {path}'")
    # Checked here too, so that a slip in a path does not wait for the network's code.
    if not _names_a_checkpoint(path):
        raise AgentError(f"there is no checkpoint at {quote(path, 200)}")
    return _make("model.policy.agent:load_checkpoint", path)

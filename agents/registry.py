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
MAX_CONCURRENCY = 4096
SAMPLE, SEARCH = _PREFIXES = "sample:", "search:"
_PROGRAMS = ("py:", "exec:")


def _make(factory: str, *arguments: object) -> "Agent":
    agent: Agent = resolve_name(f"{__package__}.{factory}")(*arguments)
    return agent


def _bot(name: str) -> "Agent":
    module = resolve_name(f"{__package__}.bots.{BOTS[name]}")
    options = getattr(module, f"{name}_options", None)
    return _make("bots.base:Bot", name, getattr(module, f"{name}_moves"), options)


_policy = partial(_make, "model.policy.agent:load_policy")

# A compiled bot is one entry here, a level one name in `levels`, and any other agent a line below.
BOTS = {"random": "uniform", "beginner": "beginner", "simple": "simple", "expert": "expert"}
"""Each bot's module, which has `NAME_moves`, and may have `NAME_options`."""
BUILT_IN: dict[str, Callable[[], "Agent"]] = {
    **{name: partial(_bot, name) for name in BOTS},
    "openspiel": partial(_make, "bots.openspiel:OpenSpielBot"),
    **{name: partial(_policy, name) for name in SHIPPED},
    "grandmaster": partial(_make, "search.agent:SearchAgent", "champion", "grandmaster"),
}
NAMES = tuple(BUILT_IN)


def load(
    spec: str | os.PathLike[str],
    *,
    engine_timeout: float = ENGINE_TIMEOUT,
    engine_log: str | os.PathLike[str] | None = None,
    concurrency: int = 1,
) -> "Agent":
    """Load the agent that a spec names.

    A spec is a built-in name, a checkpoint's path, either of those after `sample:` or `search:`,
    `py:module:attribute`, or `exec:COMMAND`.

    Ask `runs_code` before you load a spec from someone you do not trust. `py:` and `exec:` agents
    have `engine_timeout` seconds for a move. An engine's standard error is added to `engine_log`.
    A `py:` function has up to `concurrency` calls in flight.
    """
    from gin_env.errors import quote, suggest, whole_number

    from .agent import AgentError

    concurrency = whole_number(concurrency, "concurrency", 1, MAX_CONCURRENCY)
    if isinstance(spec, os.PathLike):
        return _load_checkpoint(os.fspath(spec))
    if not isinstance(spec, str):
        raise AgentError(f"an agent's spec is text, not {quote(spec)}")
    name, rest = spec.strip().lower(), spec.partition(":")[2].strip()
    if name in BUILT_IN:
        return BUILT_IN[name]()
    if name.startswith("py:"):
        return _make("external.python:load_python_agent", rest, engine_timeout, concurrency)
    if name.startswith("exec:"):
        return _make("external.client:EngineAgent", rest, engine_timeout, engine_log)
    if name.startswith(_PREFIXES):
        return _load_prefixed(*split_prefix(spec))
    if _looks_like_a_path(spec):
        return _load_checkpoint(spec)
    raise AgentError(f"unknown agent {quote(spec)}; {suggest(name, NAMES)}")


def load_on_one_thread(
    spec: str,
    engine_timeout: float = ENGINE_TIMEOUT,
    engine_log: str | os.PathLike[str] | None = None,
    concurrency: int = 1,
) -> "Agent":
    """`load`, for a process that shares the machine's cores with others like it."""
    agent = load(
        spec, engine_timeout=engine_timeout, engine_log=engine_log, concurrency=concurrency
    )
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    return agent


def runs_code(spec: str) -> bool:
    """Whether loading this spec may run a program or import a file that it names.

    Ask it of every spec that comes from a file. It goes by the text alone, so its answer cannot
    change before the load.
    """
    name = split_prefix(spec)[1].strip().lower()
    return name.startswith(_PROGRAMS) or ":" in name.partition("@")[2]


def runs_python(spec: str) -> bool:
    """Whether loading this spec runs a user's code inside this very process."""
    return runs_code(spec) and not spec.strip().lower().startswith("exec:")


def split_prefix(spec: str) -> tuple[str, str]:
    """`sample:`, `search:` or nothing, and the rest of the spec."""
    prefix, colon, rest = spec.partition(":")
    prefix = prefix.lstrip().lower() + colon
    return (prefix, rest.strip()) if prefix in _PREFIXES else ("", spec)


def searches(spec: str) -> bool:
    return split_prefix(spec)[0] == SEARCH or spec.strip().lower() == "grandmaster"


def split_label(text: str) -> tuple[str | None, str]:
    """`[LABEL=]SPEC` as its two parts. A path that exists, or a command, is never split."""
    splits = [(text[:at].strip(), text[at + 1 :]) for at, mark in enumerate(text) if mark == "="]
    if not splits or _is_spec(text):
        return None, text
    for label, spec in splits:
        if _is_spec(spec):
            return label or None, spec
    # No part is a spec. Guess which part was meant as one, so that `load` reports that part.
    return (None, text) if "/" in splits[0][0] else splits[0]


def _is_spec(text: str) -> bool:
    name = text.strip().lower()
    return name in BUILT_IN or name.startswith(_PROGRAMS + _PREFIXES) or _names_a_checkpoint(text)


def _looks_like_a_path(spec: str) -> bool:
    return any(mark in spec for mark in (".", "/", "@", os.sep)) or os.path.lexists(spec)


def _names_a_checkpoint(spec: str) -> bool:
    """`PATH`, or `PATH@module:Class` for a user's own network."""
    paths = [spec, *(spec[:at] for at, mark in enumerate(spec) if mark == "@")]
    # Path's own `expanduser` can raise.
    return any(os.path.lexists(os.path.expanduser(path)) for path in paths)  # noqa: PTH111


def _load_prefixed(prefix: str, spec: str) -> "Agent":
    from gin_env.errors import quote, suggest

    from .agent import AgentError

    name = spec.lower()
    is_other_agent = name in BUILT_IN or name.startswith(_PROGRAMS + _PREFIXES)
    if name in SHIPPED:
        spec = name
    elif is_other_agent or not _looks_like_a_path(spec):
        choices = suggest(name, SHIPPED)
        raise AgentError(f"{prefix} needs a checkpoint or a level, not {quote(spec)}; {choices}")
    if prefix == SEARCH:
        if runs_code(spec):
            raise AgentError(f"the search cannot run a user's own network, such as {quote(spec)}")
        return _make("search.agent:SearchAgent", spec, prefix + spec)
    agent = _policy(spec, True) if spec in SHIPPED else _load_checkpoint(spec, sample=True)
    agent.name = prefix + agent.name
    return agent


def _load_checkpoint(path: str, sample: bool = False) -> "Agent":
    from gin_env.errors import quote

    from .agent import AgentError

    if path.endswith(".py"):
        raise AgentError(f"to play {path}, write py:{path}:FUNCTION or 'exec:python {path}'")
    # Checked here too, so that a mistyped path is reported before any slow import.
    if not _names_a_checkpoint(path):
        raise AgentError(f"there is no checkpoint at {quote(path, 200)}")
    return _make("model.policy.agent:load_policy", path, sample)

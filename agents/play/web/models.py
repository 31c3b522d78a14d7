"""The players and the coach that the page runs for itself."""

import os
from collections.abc import Callable
from pkgutil import resolve_name

from gin_env.errors import GinError, quote

from ... import bots as bots_package
from ...model.dense import Network
from ...model.policy.agent import PolicyAgent
from ...model.weights import FORMAT, policy_path, read_weights
from ...registry import BOTS, NAMES, SAMPLE, load, runs_code, split_prefix
from ...search.agent import SearchAgent
from ...search.searcher import search_networks


def bots() -> dict[str, Callable[..., None]]:
    """Each bot's compiled function."""
    paths = {name: f"{bots_package.__name__}.{home}:{name}_moves" for name, home in BOTS.items()}
    return {name: resolve_name(path) for name, path in paths.items()}


def why_not_in_page(spec: str) -> str | None:
    """What keeps this agent out of a page, if anything does. None of its code is run to tell."""
    prefix, rest = split_prefix(spec)
    name, path = rest.strip().lower(), policy_path(rest)
    if runs_code(spec) or name == "openspiel":
        return "it runs code of its own"
    if prefix == SAMPLE:
        return f"a page plays only a policy's likeliest move, and has no {SAMPLE}"
    is_file = name not in NAMES and os.path.isfile(path)  # noqa: PTH113 (Path's own can raise)
    if is_file and "network" in read_weights(path, FORMAT).details:
        return "its network needs PyTorch"
    return None


def networks_of(spec: str) -> tuple[Network, ...]:
    """An agent's policy, and then its hand model and value network if it searches.

    A bot has none.
    """
    if why := why_not_in_page(spec):
        served = "`gin-rummy play --rival` can serve it"
        raise GinError(f"{quote(spec, 200)} cannot run in a page: {why}; {served}")
    agent = load(spec)
    if isinstance(agent, SearchAgent):
        return search_networks(agent.policy)[:3]
    return (agent.network,) if isinstance(agent, PolicyAgent) else ()

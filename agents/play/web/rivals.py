"""The rivals that a browser may name. No text from a browser ever reaches the agent registry."""

import threading

import numpy as np

from gin_env import View
from gin_env.errors import GinError, quote

from ...agent import Agent
from ...levels import LEVELS
from ...model.agent import load_policy
from ...registry import load

BOTS = ("random", "simple", "expert")
CUSTOM = "custom"
"""What the browser calls a rival that was given on the command line and is not built in."""


class UnknownRivalError(GinError):
    """A name that this server does not offer. The record may be fine on another."""


class RivalFailedError(GinError):
    """A rival crashed or played an illegal move, through no fault of the request."""


class Rivals:
    def __init__(self, preferred: str | None = None) -> None:
        """`preferred` is any agent spec, from the person who starts the server."""
        self.coach = load_policy("champion")
        self._agents: dict[str, Agent] = {name: load(name) for name in (*LEVELS, *BOTS)}
        self.preferred = preferred and preferred.strip().lower()
        if preferred and self.preferred not in self._agents:
            self.preferred = CUSTOM
            self._agents[CUSTOM] = load(preferred)
        # An external engine answers in order, and one core gains nothing from overlap.
        self._one_at_a_time = threading.Lock()

    @property
    def offered(self) -> list[str]:
        """The names for the page's menu."""
        return list(dict.fromkeys([*LEVELS, self.preferred or LEVELS[0]]))

    def check(self, name: object) -> str:
        if not isinstance(name, str) or name not in self._agents:
            raise UnknownRivalError(
                f"this server has no rival {quote(name)}; choose from {', '.join(self._agents)}"
            )
        return name

    def choose(self, name: str, view: View) -> str:
        """The same view always gives the same move, so a reload cannot fish for a kinder one."""
        seen = view.data[0]
        rng = np.random.default_rng([int(seen["dealt"]), int(seen["table"]["moves"])])
        with self._one_at_a_time:
            return self._agents[name].choose(view, rng)

    def close(self) -> None:
        for agent in self._agents.values():
            agent.close()

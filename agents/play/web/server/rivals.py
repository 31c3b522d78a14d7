"""The rivals that a browser may name. No text from a browser ever reaches the agent registry."""

import threading

import numpy as np

from gin_env import View
from gin_env.errors import GinError, quote

from ....agent import Agent
from ....levels import RIVALS
from ....registry import BOTS, load, load_on_one_thread

BUILT_IN = (*RIVALS, *BOTS)
CUSTOM = "custom"
"""What the browser calls a rival that was given on the command line and is not built in."""


class UnknownRivalError(GinError):
    """A name that this server does not offer. The record may be fine on another."""


class RivalFailedError(GinError):
    """A rival crashed or played an illegal move, through no fault of the request."""


class Rivals:
    def __init__(self, preferred: str | None = None) -> None:
        """`preferred` is any agent spec, from the person who starts the server."""
        self._agents: dict[str, Agent] = {}
        self.preferred = preferred and preferred.strip().lower()
        if preferred and self.preferred not in BUILT_IN:
            self.preferred = CUSTOM
            self._agents[CUSTOM] = load_on_one_thread(preferred)
        # An external engine answers in order, and one core gains nothing from overlap.
        self._one_at_a_time = threading.Lock()

    @property
    def offered(self) -> list[str]:
        """The names for the page's menu."""
        return list(dict.fromkeys([*RIVALS, self.preferred or RIVALS[0]]))

    def check(self, name: object) -> str:
        """The rival's own spelling of this name."""
        known = dict.fromkeys([*self.offered, *BUILT_IN])
        if not isinstance(name, str) or name.strip().lower() not in known:
            raise UnknownRivalError(
                f"this server has no rival {quote(name)}; choose from {', '.join(known)}"
            )
        return name.strip().lower()

    def choose(self, name: str, view: View) -> str:
        """The same view always gives the same move, so a reload cannot fish for a kinder one."""
        seen = view.data[0]
        rng = np.random.default_rng([int(seen["dealt"]), int(seen["table"]["moves"])])
        with self._one_at_a_time:
            if name not in self._agents:
                self._agents[name] = load(self.check(name))
            try:
                return self._agents[name].choose(view, rng)
            except GinError as error:
                raise RivalFailedError(f"the rival could not move: {error}") from None

    def close(self) -> None:
        for agent in self._agents.values():
            agent.close()

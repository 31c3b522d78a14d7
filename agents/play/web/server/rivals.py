"""The rivals that a browser may name. No text from a browser ever reaches the agent registry."""

import threading

import numpy as np

from gin_env import IllegalMoveError, Record, RecordError
from gin_env.errors import GinError, quote

from ....agent import Agent
from ....levels import RIVALS
from ....registry import BOTS, load, load_on_one_thread

BUILT_IN = (*RIVALS, *BOTS)
RIVAL_SEAT = 1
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

    def _known_name(self, name: str) -> str:
        """The rival's own spelling of this name."""
        known = dict.fromkeys([*self.offered, *BUILT_IN])
        if name.strip().lower() not in known:
            raise UnknownRivalError(
                f"this server has no rival {quote(name)}; choose from {', '.join(known)}"
            )
        return name.strip().lower()

    def move_in(self, record: Record) -> str:
        """The next move of the record's rival, which is shown only its own view.

        The same view always gives the same move, so a reload cannot fish for a kinder one.
        """
        if not record.rounds:
            raise RecordError("the record has no rounds")
        game = record.replay()
        # `Game` deals again as soon as a round ends, but that round is not yet in the record.
        if len(game.results) == len(record.rounds):
            raise IllegalMoveError(f"the {'match' if game.is_over else 'round'} is over")
        if game.to_move != RIVAL_SEAT:
            raise IllegalMoveError("it is not the rival's turn")
        name, view = self._known_name(record.players[RIVAL_SEAT]), game.view(RIVAL_SEAT)
        seen = view.data[0]
        rng = np.random.default_rng([int(seen["dealt"]), int(seen["table"]["moves"])])
        with self._one_at_a_time:
            if name not in self._agents:
                self._agents[name] = load(name)
            try:
                return self._agents[name].choose(view, rng)
            except GinError as error:
                raise RivalFailedError(f"the rival could not move: {error}") from None

    def close(self) -> None:
        for agent in self._agents.values():
            agent.close()

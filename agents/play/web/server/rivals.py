"""The rivals that a browser may name. No text from a browser ever reaches the agent registry."""

import threading

import numpy as np

from gin_env import IllegalMoveError, Record, RecordError
from gin_env.errors import GinError, quote

from ....agent import Agent
from ....levels import RIVALS
from ....registry import BOTS, load_on_one_thread
from ...labels import CUSTOM, label_and_spec, named_rivals
from ..models import why_not_in_page

BUILT_IN = (*RIVALS, *BOTS)
RIVAL_SEAT = 1


class UnknownRivalError(GinError):
    """A name that this server does not offer. The record may be fine on another."""


class RivalFailedError(GinError):
    """A rival crashed or played an illegal move, through no fault of the request."""


class Rivals:
    def __init__(self, rival: str | None = None) -> None:
        """`rival` is `[LABEL=]SPEC` for any agent, from the person who starts the server."""
        named = named_rivals([rival] if rival else [])
        self.preferred = next(iter(named), None)
        self.offered = list(dict.fromkeys([*RIVALS, *named]))
        self.in_page = {name: spec for name, spec in named.items() if not why_not_in_page(spec)}
        """The spec of a rival that the page can run for itself, by its name."""
        self.on_server = {name: spec for name, spec in named.items() if name not in self.in_page}
        """The specs of the rivals whose moves the page must ask for, by their names."""
        self._agents: dict[str, Agent] = {
            spec: load_on_one_thread(spec) for spec in self.on_server.values()
        }
        if rival and self.preferred not in BUILT_IN and not label_and_spec(rival)[0]:
            # Matches saved before version 0.4 give this name to any rival of the command line's.
            self.on_server[CUSTOM] = label_and_spec(rival)[1]
        self._specs = {name: name for name in BUILT_IN}
        self._specs |= {name.lower(): spec for name, spec in self.on_server.items()}
        # An external engine answers in order, and one core gains nothing from overlap.
        self._one_at_a_time = threading.Lock()

    def _spec_of(self, name: str) -> str:
        if (spec := self._specs.get(name.strip().lower())) is None:
            choices = ", ".join(self._specs)
            raise UnknownRivalError(
                f"this server has no rival {quote(name)}; choose from {choices}"
            )
        return spec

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
        spec, view = self._spec_of(record.players[RIVAL_SEAT]), game.view(RIVAL_SEAT)
        seen = view.data[0]
        rng = np.random.default_rng([int(seen["dealt"]), int(seen["table"]["moves"])])
        with self._one_at_a_time:
            if spec not in self._agents:
                self._agents[spec] = load_on_one_thread(spec)
            try:
                return self._agents[spec].choose(view, rng)
            except GinError as error:
                raise RivalFailedError(f"the rival could not move: {error}") from None

    def close(self) -> None:
        for agent in self._agents.values():
            agent.close()

"""Any agent as a player of OpenSpiel's own `gin_rummy`."""

import os
from typing import Any

from gin_env.errors import GinError, quote
from gin_env.game.rules import SIZES, Rules
from gin_env.game.seeding import checked_seat, checked_seed

from ..agent import Agent
from ..bots.openspiel import import_pyspiel
from ..registry import load


def as_openspiel_bot(
    agent: Agent | str | os.PathLike[str], game: Any, player: int, seed: int | None = 0
) -> Any:
    """A `pyspiel.Bot` that plays `game` as `player`, from what that player may see.

    `agent` is an `Agent` or a spec. It plays each round as the first of a match.
    """
    pyspiel = import_pyspiel("as_openspiel_bot")

    from .openspiel_seat import Seat

    if not isinstance(game, pyspiel.Game) or game.get_type().short_name != "gin_rummy":
        raise GinError(f'the game must be pyspiel.load_game("gin_rummy"), not {quote(game)}')
    if not isinstance(agent, Agent | str | os.PathLike):
        raise GinError(f"the agent must be an Agent or a spec, not {quote(agent)}")
    rules, player = _rules(game.get_parameters()), checked_seat(player, "the player")
    return Seat(
        agent if isinstance(agent, Agent) else load(agent), rules, player, checked_seed(seed)
    )


def _rules(parameters: dict[str, Any]) -> Rules:
    try:
        return Rules(
            knock_limit=parameters["knock_card"],
            gin_bonus=parameters["gin_bonus"],
            undercut_bonus=parameters["undercut_bonus"],
            upcard_sets_limit=parameters["oklahoma"],
            big_gin=False,
            tie_undercuts=False,
            **{name: parameters[name] for name in SIZES},
        )
    except GinError as error:
        raise GinError(f"cannot play gin_rummy with these parameters: {error}") from None

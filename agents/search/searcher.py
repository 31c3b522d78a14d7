"""All that a search needs: three networks, and room to work."""

import multiprocessing
import os
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gin_env.core.jit import compiled
from gin_env.core.state import (
    Fields,
    Flag,
    Games,
    Number,
    Rows,
    ViewRecord,
    Views,
    blank_games,
    blank_views,
)

from ..levels import CHAMPIONS
from ..model.curves import new_curves
from ..model.dense import Network
from ..model.hand_model.forward import pack_hands
from ..model.hand_model.inputs import ANYONE, STYLES
from ..model.search_networks import (
    own_search_weights,
    read_hands,
    read_value,
    shipped_search_weights,
)
from ..model.stakes import Doubles, StakesRecord, blank_stakes
from ..model.value.forward import pack_value
from ..model.weights import FORMAT, CheckpointError, player_network, policy_path, read_weights
from ..processes import say, shell_command

Spec = str | Path

MOST_ENTRANTS = 5
CHAMPION = STYLES.index("champion")


class EntrantRecord(Fields):
    """One move in a race. Gains are payoffs, as `stakes.py` defines them."""

    action: Annotated[int, np.int64]
    prior: Number  # added to its score for the policy's probability of it
    ceiling: Number  # the most that it can gain
    gain: Number  # in the latest deal
    total: Number  # over all the deals so far
    # to each other move, summed over the deals
    squared_gaps: Annotated[Doubles, (np.float64, MOST_ENTRANTS)]
    racing: Flag


class Searcher(NamedTuple):
    """The networks and work space of a search.

    One thread may use it at a time. Compiled code can change only arrays, so a single number is
    kept as an array of one.
    """

    policy: Network
    hands: Network
    value: Network
    rival: NDArray[np.int64]
    """One number: the rival's style, from `style_of`."""
    stakes: Rows[StakesRecord]
    """One record, for the round in play."""
    games: Games
    """A sampled deal, and the copy of it that is being played."""
    views: Views
    entrants: Rows[EntrantRecord]
    entered: NDArray[np.int64]
    """One number: how many moves were in the latest race."""
    stopped: NDArray[np.bool_]
    """One flag. Compiled code cannot hear Ctrl-C, so another thread sets this to end its work."""


def style_of(rival: str) -> int:
    """A built-in agent's index in the hand model's `STYLES`. Any other name is `anyone`."""
    name = rival.strip().lower().removeprefix("search:")
    name = "champion" if name in (*CHAMPIONS, "grandmaster") else name
    return STYLES.index(name if name in STYLES else "anyone")


@compiled
def rival_style(searcher: Searcher, view: ViewRecord) -> int:
    """The rival is taken for a champion only until its own rounds show who it is."""
    return ANYONE if view.remembered and searcher.rival[0] == CHAMPION else searcher.rival[0]


def new_searcher(policy: Network, hands: Network, value: Network, style: int) -> Searcher:
    curves = new_curves()  # Not the thread's own, since a searcher may be handed to another.
    policy, hands, value = (each.copy()._replace(curves=curves) for each in (policy, hands, value))
    return Searcher(
        policy,
        hands,
        value,
        rival=np.array([style], np.int64),
        stakes=blank_stakes(1),
        games=blank_games(2),
        views=blank_views(1),
        entrants=cast(Rows[EntrantRecord], np.zeros(MOST_ENTRANTS, EntrantRecord.layout())),
        entered=np.zeros(1, np.int64),
        stopped=np.zeros(1, np.bool_),
    )


def load_searcher(
    rival: str = "champion",
    policy: Spec = "champion",
    hand_model: Spec | None = None,
    critic: Spec | None = None,
) -> Searcher:
    """A searcher for a level or a checkpoint, with its own search networks or else the champion's.

    `hand_model` and `critic` name files that hold only a hand model or only a value network, to use
    in their place.
    """
    networks = search_networks(policy)
    hands = networks.hands if hand_model is None else pack_hands(read_hands(Path(hand_model)))
    value = networks.value if critic is None else pack_value(read_value(Path(critic)))
    return new_searcher(networks.policy, hands, value, style_of(rival))


class Networks(NamedTuple):
    policy: Network
    hands: Network
    value: Network
    borrowed: bool
    """Whether the last two are the champion's, because the policy's file has none."""


def search_networks(policy: Spec) -> Networks:
    path = policy_path(policy)
    # A file that has changed is read again, and a missing one is named by `read_weights`.
    return _read(path, path.stat().st_mtime_ns if os.path.isfile(path) else 0)  # noqa: PTH113


@cache
def _read(path: Path, _changed_at: int) -> Networks:
    file = read_weights(path, FORMAT)
    if "network" in file.details:
        raise CheckpointError(f"{path} holds a user's own network, which the search cannot run")
    own = own_search_weights(file)
    hands, value = own or shipped_search_weights()
    return Networks(player_network(file), pack_hands(hands), pack_value(value), own is None)


@cache
def say_if_borrowed(policy: Spec) -> None:
    """Say that a policy uses the champion's search networks: once, and not in child processes."""
    if search_networks(policy).borrowed and multiprocessing.parent_process() is None:
        command = shell_command(["gin-rummy", "train", "--init", policy, "--search-share", "1"])
        said = f"{policy} has no search networks, so the champion's are used."
        say(f"{said} To fit its own: {command}")

"""Fresh engine states from a user's seed."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.state import Games, blank_games
from ..core.stepping import Schedule, begin_episodes
from ..errors import GinError, quote, whole_number
from .rules import Rules


def checked_seed(seed: int | None) -> int | None:
    return None if seed is None else whole_number(seed, "a seed", 0)


def checked_seat(seat: int, what: str = "a seat") -> int:
    if not isinstance(seat, int | np.integer) or seat not in (0, 1):
        raise GinError(f"{what} must be 0 or 1, not {quote(seat)}")
    return int(seat)


def deal_streams(seed: int | None, count: int) -> NDArray[np.uint64]:
    """The state of each game's shuffler, of shape (count,). The first is the same for any count."""
    sequence = np.random.SeedSequence(checked_seed(seed))
    return sequence.generate_state(count, np.uint64).astype(np.uint64)


def new_games(rules: Rules, streams: NDArray[np.uint64], first: ArrayLike = 0) -> Games:
    """One dealt match for each stream. Equal streams give equal decks, round after round."""
    games = blank_games(len(streams))
    games["table"]["rules"] = rules.to_record()
    games["stream"][:, 0] = streams
    firsts = np.full(len(games), first, np.int64)
    if ((firsts != 0) & (firsts != 1)).any():
        raise GinError(f"the first seat must be 0 or 1, not {quote(first)}")
    begin_episodes(games, np.arange(len(games)), firsts, Schedule())
    return games

"""Fresh engine states from a user's seed."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.state import GAME, Games
from ..core.transition import start_matches
from ..errors import GinError, quote
from .rules import Rules


def deal_streams(seed: int | None, count: int) -> NDArray[np.uint64]:
    """One shuffling stream a game. The first is the same whatever the count."""
    if seed is not None and (not isinstance(seed, Integral) or seed < 0):
        raise GinError(f"a seed must be a whole number, 0 or more, not {quote(seed)}")
    return np.random.SeedSequence(seed).generate_state(count, np.uint64).astype(np.uint64)


def new_games(rules: Rules, streams: NDArray[np.uint64], first: ArrayLike = 0) -> Games:
    """One dealt match for each stream. Equal streams give equal decks, round after round."""
    games = np.zeros(len(streams), GAME)
    games["table"]["rules"] = rules.to_record()
    games["stream"][:, 0] = streams
    firsts = np.full(len(games), first, np.int64)
    if ((firsts != 0) & (firsts != 1)).any():
        raise GinError(f"the first seat must be 0 or 1, not {quote(first)}")
    start_matches(games, firsts)
    return games

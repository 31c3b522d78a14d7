"""Games as stored bytes. They are read back by field name, so the layout is free to change."""

from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype
from numpy.typing import NDArray

from ..core.cards import NO_CARD
from ..core.state import GAME, Games, blank_games
from ..errors import GinError
from .rules import Rules

LAYOUT = GAME.descr
"""Store this beside a game's bytes. It survives a trip through JSON."""

# fmt: off
FIRST_LAYOUT: list[Any] = [
    ("table", [
        ("pile_cards", "<i8"), ("known", "<i8", (2,)), ("discarded", "<i8", (2,)),
        ("declined", "<i8", (2,)), ("scores", "<i4", (2,)),
        ("rules", [
            ("knock_limit", "<i2"), ("gin_bonus", "<i2"), ("big_gin_bonus", "<i2"),
            ("undercut_bonus", "<i2"), ("target_score", "<i2"), ("stock_reserve", "<i2"),
            ("max_turns", "<i2"), ("max_rounds", "<i2"), ("big_gin", "|b1"),
            ("upcard_sets_limit", "|b1"), ("swap_after_void", "|b1"), ("", "|V1"),
        ]),
        ("knock_limit", "<i2"), ("turns", "<i2"), ("moves", "<i2"), ("phase", "|i1"),
        ("first", "|i1"), ("to_move", "|i1"), ("stock", "|i1"), ("upcard", "|i1"),
        ("taken", "|i1"), ("pile_size", "|i1"), ("pile", "|i1", (32,)), ("", "|V7"),
    ]),
    ("hands", "<i8", (2,)), ("dealt", "<i8", (2,)), ("stream", "<u8", (1,)),
    ("result", [
        ("knocker_sets", "<i8"), ("layoffs", "<i8"), ("points", "<i2"),
        ("knocker_deadwood", "<i2"), ("defender_deadwood", "<i2"), ("kind", "|i1"),
        ("knocker", "|i1"), ("winner", "|i1"), ("", "|V7"),
    ]),
    ("rounds", "<i2"), ("winner", "|i1"), ("deck", "|i1", (52,)), ("log", "|i1", (1002, 3)),
    ("", "|V3"),
]
"""The layout in `gin-run/1`, which does not name it. It must never change."""
# fmt: on


def games_from_bytes(content: bytes | NDArray[np.uint8], layout: Any = FIRST_LAYOUT) -> Games:
    """Read games stored in `layout`. A rule that it lacks gets its default, any other field 0."""
    try:
        stored = np.frombuffer(content, descr_to_dtype(layout))
        games = blank_games(len(stored))
        games["table"]["rules"] = Rules().to_record()
        games["table"]["pile"] = NO_CARD
        _copy_by_name(stored, games)
    except (TypeError, ValueError) as error:
        raise GinError(f"the stored games do not fit their layout: {error}") from None
    return games


def _copy_by_name(source: NDArray[Any], target: NDArray[Any]) -> None:
    """Copy the fields that both have. An array that has grown since is filled from its start."""
    if target.dtype.names is None:
        target[tuple(map(slice, source.shape))] = source
    for name in set(target.dtype.names or ()).intersection(source.dtype.names or ()):
        _copy_by_name(source[name], target[name])

"""What the first release computed, on fixed deals. Its answers are in tests/data/release-1."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from gin_env import Record

DATA = Path(__file__).parents[1] / "data"
FOLDER = DATA / "release-1"


@cache
def matches():
    """By level: its matches against itself, one under each of the four presets."""
    stored = json.loads((FOLDER / "matches.json").read_text())
    return {level: [Record.from_json(each) for each in stored[level]] for level in stored}


def positions(record):
    """The game before each move of a record, and that move."""
    game = record.start(seed=0)
    for each in record.rounds:
        for move in each.moves:
            yield game, move
            game.play(move)


@cache
def views(movers_only=False):
    """Every seventh position of the champion's matches."""
    found = []
    for record in matches()["champion"]:
        for number, (game, _) in enumerate(positions(record)):
            if number % 7 == 0:
                found += [game.view(seat) for seat in ([game.to_move] if movers_only else [0, 1])]
    return np.concatenate([view.data for view in found])


def arrays():
    return np.load(FOLDER / "arrays.npz")

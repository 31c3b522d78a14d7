"""Measure each level's error rate again, and store the rates as the coach's ladder.

This is a build step, `make ladder`, which is due whenever the coach's prices change. `make derived`
runs it after a change of weights.
"""

import argparse
import json
import sys

import numpy as np

from gin_env import Game, Record
from gin_env.storage.files import write_atomically

from ..levels import RIVALS
from ..registry import load
from .adviser import LADDER_FILE
from .skill import Skill, rate_play

RIVAL = "champion-1"
"""A strong rival. Against a weak one, what a champion does to exploit it would count as errors."""


def rate_matches(name: str, matches: int, seed: int) -> list[Skill]:
    """An agent's errors in each of some matches. With one seed, every agent gets the same deals."""
    players, rng = (load(name), load(RIVAL)), np.random.default_rng(seed)
    rated = []
    for number in range(matches):
        game = Game(seed=seed * matches + number, first=number % 2)
        while not game.is_over:
            seat = game.to_move or 0
            game.play(players[seat].choose(game.view(seat), rng))
        rated.append(rate_play(Record.from_game(game, (name, RIVAL)), 0, seed))
    return rated


def is_in_order(rates: list[float]) -> bool:
    """Whether each level, from the weakest, errs strictly less than the one before."""
    return rates == sorted(set(rates), reverse=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=24, help="of each level")
    parser.add_argument("--seed", type=int, default=1)
    args, ladder = parser.parse_args(), {}
    for level in RIVALS:
        skill = sum(rate_matches(level, args.matches, args.seed), Skill())
        ladder[level] = round(skill.error_rate, 3)
        print("{:12} {:.3f} ({:.3f} to {:.3f})".format(level, ladder[level], *skill.error_rate_ci))
    if not is_in_order(list(ladder.values())):
        sys.exit("The rates are out of order, so the ladder is unchanged. Try more --matches.")
    write_atomically(LADDER_FILE, json.dumps(ladder, indent=2) + "\n")


if __name__ == "__main__":
    main()

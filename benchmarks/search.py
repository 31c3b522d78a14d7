"""What the search gains over its policy, and its time for a move, without playing matches.

Wherever it changes a move, both moves are played to the end of the round against the rival's real
hand. The differences, scaled to the decisions in a match, are a first-order estimate of its gain.
"""

import argparse
import sys
import time
from itertools import islice

import numpy as np
from positions import mean_and_margin, self_play

from gin_agents.model.policy.agent import load_policy
from gin_agents.search import Searcher, grandmaster_move, load_searcher
from gin_agents.search.deals import build_deal
from gin_agents.search.playouts import DEAL, consider
from gin_agents.search.prices import price
from gin_env.core.chance import Stream
from gin_env.core.state import ViewRecord

DECISIONS_A_MATCH = 88
# Each changed move is played with this many shuffles of the stock, for up to this many turns.
STOCKS, WHOLE_ROUND = 16, 64
MEAN_SECONDS, WORST_SECONDS = 0.02, 0.5


def real_gain(
    searcher: Searcher, view: ViewRecord, rival_hand: int, old: int, new: int, stream: Stream
) -> float:
    deal, gain = searcher.games[DEAL], 0.0
    consider(searcher, view)
    for _ in range(STOCKS):
        build_deal(view, rival_hand, stream, deal)
        for sign, move in ((-1, old), (1, new)):
            gain += sign * price(searcher, move, WHOLE_ROUND).chance / STOCKS
    return gain


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--looks", type=int, default=20, help="at each game")
    parser.add_argument("--seed", type=int, default=2002)
    args = parser.parse_args()
    policy, searcher, rows = load_policy("champion"), load_searcher(), []
    stream, rng = np.array([args.seed], np.uint64), np.random.default_rng(0)
    for games, views in islice(self_play(policy, policy, args.games, args.seed), args.looks):
        grandmaster_move(searcher, views[0], stream)  # Compiled before the clock runs.
        for index, old in enumerate(policy.act(views, rng).tolist()):
            view, started = views[index], time.process_time()
            new = grandmaster_move(searcher, view, stream)
            seconds, hand = time.process_time() - started, games["hands"][index, 1 - view["seat"]]
            gain = real_gain(searcher, view, hand, old, new, stream) if new != old else 0
            rows.append((index, seconds, new != old, gain))
    game, times, changed, gains = np.array(rows).T
    mean, margin = mean_and_margin(1000 * times, game.astype(int))
    print(f"{len(rows):,} decisions, {changed.mean():.1%} changed")
    print(f"a move: {mean:.1f} ± {margin:.1f} ms on average, {1000 * times.max():.0f} ms at worst")
    mean, margin = mean_and_margin(100 * DECISIONS_A_MATCH * gains, game.astype(int))
    print(f"gain: {mean:.1f} ± {margin:.1f} points of the chance of winning a match")
    return int(times.mean() > MEAN_SECONDS or times.max() > WORST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())

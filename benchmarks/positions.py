"""Fresh positions from many matches at once, and means over them."""

from collections.abc import Iterator

import numpy as np
from scipy.special import stdtrit

from gin_agents import Agent
from gin_env import Rules
from gin_env.core.state import Games, Views, blank_views
from gin_env.core.stepping import Schedule, blank_reports, play_moves
from gin_env.core.view import observe_movers
from gin_env.game.seeding import deal_streams, new_games

# After this many moves, the games are spread over all stages of a round and of a match.
_SETTLING = 150


def self_play(
    first: Agent, second: Agent, count: int, seed: int, every: int = 15
) -> Iterator[tuple[Games, Views]]:
    """`count` games and their movers' views, and again after `every` moves. `first` is seat 0."""
    rng, schedule = np.random.default_rng(seed), Schedule(restart=True)
    games = new_games(Rules(), deal_streams(seed, count), rng.integers(2, size=count))
    views, reports, everyone = blank_views(count), blank_reports(count), np.arange(count)
    actions, wait = np.zeros(count, np.int64), _SETTLING
    while True:
        observe_movers(games, everyone, views)
        if not wait:
            yield games, views
        for seat, agent in enumerate((first, second)):
            moving = views["seat"] == seat
            actions[moving] = agent.act(views[moving], rng)
        play_moves(games, everyone, actions, schedule, reports)
        wait = (wait - 1) % max(every, wait)


def mean_and_margin(values: np.ndarray, games: np.ndarray) -> tuple[float, float]:
    """The mean and half of its 95% interval. Values from the same game are not independent."""
    mean = values.mean()
    residuals = np.bincount(games, values - mean)[np.unique(games)]
    error = np.sqrt((residuals**2).sum() * len(residuals) / (len(residuals) - 1)) / len(values)
    return float(mean), float(stdtrit(len(residuals) - 1, 0.975) * error)

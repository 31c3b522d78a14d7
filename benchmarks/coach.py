"""How far the coach's review can be trusted, and how long it takes.

Sampled hidden hands are set against the real ones, in the champion's games against itself.
"""

import argparse
import time
from collections.abc import Sequence

import numpy as np
from rich.console import Console
from rich.table import Table

import gin_agents
from gin_agents.coach import load_coach, review_round
from gin_agents.coach.rollouts import play_out
from gin_agents.coach.worlds import WorldSampler
from gin_env import Game, Phase, Record, View
from gin_env.core.actions import DRAW, KNOCK
from gin_env.core.melds import deadwood
from gin_env.core.state import VIEW, Games
from gin_env.core.view import observe

WORLDS = 16


def mover_view(position: Games) -> View:
    data = np.zeros(1, VIEW)
    observe(position[0], int(position[0]["table"]["to_move"]), data[0])
    return View(data)


def play_round(
    players: Sequence[gin_agents.Agent], rng: np.random.Generator
) -> tuple[Game, list[Games]]:
    """A round, and its state before each discard."""
    game, positions = Game(seed=int(rng.integers(2**32))), []
    while not game.results:
        view = mover_view(game.state)
        if view.phase == Phase.DISCARD:
            positions.append(game.state.copy())
        game.play(players[view.seat].choose(view, rng))
    return game, positions


def after_turns(rounds: list[list[Games]], turns: int) -> list[Games]:
    """At most one position a round, so that they are independent."""
    nearby = (positions[2 * turns - 1 : 2 * turns + 1] for positions in rounds)
    pairs = [pair for pair in nearby if pair]
    return [pair[number % len(pair)] for number, pair in enumerate(pairs)]


def with_samples(position: Games, rng: np.random.Generator) -> Games:
    """The real world first, then sampled ones."""
    sampler = WorldSampler(load_coach(), mover_view(position), rng)
    return np.concatenate([position, sampler.sample(WORLDS)])


def rival_deadwood(worlds: Games) -> list[int]:
    return [deadwood(each["hands"][1 - each["table"]["to_move"]]) for each in worlds]


def gain_from_knocking(positions: list[Games], rng: np.random.Generator) -> np.ndarray | None:
    """At the round's first chance to knock, its points less those of playing on, by world."""
    for position in positions:
        view = mover_view(position)
        if knocks := [action for action in view.legal_actions() if KNOCK <= action < DRAW]:
            knock = knocks[load_coach().probabilities(view.data)[0][knocks].argmax()]
            worlds = with_samples(position, rng)
            moves = np.tile([knock, knock - KNOCK], (len(worlds), 1))
            points, _ = play_out(load_coach(), worlds, moves, rng, lambda _share: None)
            return points[:, 0] - points[:, 1]
    return None


def realism(rounds: list[list[Games]], rng: np.random.Generator) -> Table:
    table = Table("Measure", "Positions", "Real", "Sampled", "Difference, 95%", box=None)

    def add_row(name: str, by_world: np.ndarray) -> None:
        real, sampled = by_world[:, 0], by_world[:, 1:].mean(axis=1)
        margin = 1.96 * np.std(sampled - real, ddof=1) / len(real) ** 0.5
        gap = f"{np.mean(sampled - real):+.1f} ± {margin:.1f}"
        table.add_row(name, str(len(real)), f"{real.mean():.1f}", f"{sampled.mean():.1f}", gap)

    for turns in (3, 6, 9):
        found = [rival_deadwood(with_samples(each, rng)) for each in after_turns(rounds, turns)]
        if len(found) > 1:
            add_row(f"Rival's deadwood after {turns} turns", np.array(found))
    gains = (gain_from_knocking(positions, rng) for positions in rounds)
    add_row("Gain from the first knock", np.array([each for each in gains if each is not None]))
    return table


def reviews(count: int, rng: np.random.Generator) -> Table:
    """Review `simple`'s play against the champion twice, with different seeds."""
    players = gin_agents.load("simple"), gin_agents.load("champion")
    seconds, pairs, mistakes = [], [], 0
    for _ in range(count):
        record = Record.from_game(play_round(players, rng)[0])
        first = review_round(load_coach(), record, 0, 0, seed=0)
        started = time.process_time()  # The first may have had to compile.
        second = review_round(load_coach(), record, 0, 0, seed=1)
        seconds.append(time.process_time() - started)
        mistakes += len(first.mistakes)
        both = zip(first.steps, second.steps, strict=True)
        pairs += [(a.comparison, b.comparison) for a, b in both if a.comparison and b.comparison]
    margins = np.array([[np.ptp(each.interval) / 2 for each in pair] for pair in pairs])
    gaps = np.array([abs(one.cost - other.cost) for one, other in pairs])
    table = Table(f"{count} reviews of simple's play", "", box=None)
    table.add_row("CPU seconds, median and most", f"{np.median(seconds):.1f}, {max(seconds):.1f}")
    table.add_row("Comparisons, and mistakes among them", f"{len(pairs)}, {mistakes}")
    table.add_row("Median half-width, in points", f"{np.median(margins):.1f}")
    table.add_row("Costs that a second seed confirms", str(np.sum(gaps <= np.hypot(*margins.T))))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1000, help="of self-play, for the hands")
    parser.add_argument("--reviews", type=int, default=20, help="rounds to review")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, console = np.random.default_rng(args.seed), Console()
    players = [gin_agents.load("champion")] * 2
    rounds = [play_round(players, rng)[1] for _ in range(args.rounds)]
    if rounds:
        console.print(realism(rounds, rng))
    if args.reviews:
        console.print(reviews(args.reviews, rng))


if __name__ == "__main__":
    main()

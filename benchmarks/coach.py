"""Whether the coach's prices are true, and how long its reviews take.

In positions from the champion's matches against itself, the hint's two best moves are played out
to the end of the round: against the rival's real hand, and on deals that the hint did not use.
"""

import argparse
import time
from collections.abc import Iterator

import numpy as np
from numba import int64
from numpy.typing import NDArray
from rich.console import Console
from rich.table import Table

import gin_agents
from gin_agents.coach import load_coach, review_round
from gin_agents.coach.adviser import buffers_for
from gin_agents.coach.kernels.advice import HINT_BUDGET, HINT_MOVES, advise
from gin_agents.coach.kernels.prices import STANDARD_ERRORS
from gin_agents.search import Searcher
from gin_agents.search.playouts import DEAL, consider, deal_again
from gin_agents.search.prices import NO_ACTION, price
from gin_env import Game, Record, View
from gin_env.core.cards import CARDS
from gin_env.core.chance import Stream, random_below
from gin_env.core.jit import allocating
from gin_env.core.state import GameRecord, Games, ViewRecord

Doubles = NDArray[np.float64]

ALL_TURNS = 200
SURE_MOVE = 0.99
"""A position in which the policy is surer than this has no second move worth the check."""


@allocating
def play_to_the_end(
    searcher: Searcher,
    view: ViewRecord,
    real: GameRecord,
    is_real: bool,
    actions: NDArray[np.int64],
    deals: int,
    stream: Stream,
) -> Doubles:
    """By deal and action, the chance of winning the match and the round's points.

    The critic values nothing here. It only takes out each draw's luck, whose mean is zero.
    """
    results = np.zeros((deals, len(actions), 2))
    consider(searcher, view)
    for deal in range(deals):
        if is_real:
            searcher.games[DEAL] = real
            deck = searcher.games[DEAL].deck
            for place in range(CARDS - real.table.stock, CARDS):
                pick = place + random_below(stream, CARDS - place)
                deck[place], deck[pick] = deck[pick], deck[place]
        else:
            deal_again(searcher, view, stream)
        for index in range(len(actions)):
            found = price(searcher, actions[index], int64(ALL_TURNS))
            results[deal, index, 0], results[deal, index, 1] = found.chance, found.points
    return results


def positions(count: int, rng: np.random.Generator) -> Iterator[tuple[Games, View, bool]]:
    """One open choice from each match, so that they are independent, and whether the mover won."""
    champion = load_coach()
    for _ in range(count):
        game, seen = Game(seed=int(rng.integers(2**32)), first=int(rng.integers(2))), []
        while not game.is_over:
            view = game.view(game.to_move or 0)
            probabilities = champion.probabilities(view)[0]
            if probabilities.max() < SURE_MOVE:
                seen.append((game.state.copy(), view))
            game.play(int(probabilities.argmax()))
        state, view = seen[rng.integers(len(seen))]
        yield state, view, game.winner == view.seat


def measure(count: int, deals: int, rng: np.random.Generator) -> dict[str, Doubles]:
    """By position. A gap is the best move's lead over the second: in chance, and in points."""
    searcher, work = buffers_for("champion")
    stream, rows = rng.integers(2**64, size=1, dtype=np.uint64), []
    for number, (state, view, won) in enumerate(positions(count, rng)):
        seen = view.data[0]
        advise(searcher, seen, HINT_MOVES, NO_ACTION, NO_ACTION, HINT_BUDGET, number, work)
        best, second = work.moves[0], work.moves[1]
        row = {
            "won": won,
            "price": (best["win_chance"], best["points"]),
            "price margin": (best["win_margin"], best["points_margin"]),
            "gap": (second["win_cost"], second["points_cost"]),
            "gap margin": (second["win_cost_margin"], second["points_cost_margin"]),
        }
        actions = work.moves["action"][:2].astype(np.int64)
        for name, many in (("real", deals // 4), ("sampled", deals)):
            played = play_to_the_end(
                searcher, seen, state[0], name == "real", actions, many, stream
            )
            for what, values in (("price", played[:, 0]), ("gap", played[:, 0] - played[:, 1])):
                row[f"{name} {what}"] = values.mean(axis=0)
                row[f"{name} {what} error"] = values.std(axis=0, ddof=1) / many**0.5
        rows.append(row)
    return {name: np.array([row[name] for row in rows], np.float64) for name in rows[0]}


def with_margin(values: Doubles) -> str:
    return f"{values.mean():+.2f} ± {1.96 * values.std(ddof=1) / len(values) ** 0.5:.2f}"


def report(found: dict[str, Doubles]) -> Table:
    count = len(found["won"])
    table = Table(f"{count} positions, 95%", "Match, %", "Round points", box=None)
    scaled = {name: values * (100, 1) for name, values in found.items() if name != "won"}

    def add_row(label: str, columns: NDArray[np.floating]) -> None:
        table.add_row(label, *map(with_margin, columns.T))

    for what, label in (("gap", "the best move's lead"), ("price", "the best move's price")):
        priced, margin = scaled[what], scaled[f"{what} margin"]
        sampled, noise = scaled[f"sampled {what}"], scaled[f"sampled {what} error"]
        add_row(f"Mean of {label}, as priced", priced)
        add_row("  played out against the real hand, less priced", scaled[f"real {what}"] - priced)
        add_row("  played out on fresh deals, less priced", sampled - priced)
        add_row("  mean margin", margin)
        # The playouts have noise of their own, which widens the interval that they can test.
        allowed = np.hypot(margin, STANDARD_ERRORS * noise) + 1e-9
        add_row("  fresh deals within the interval, %", 100.0 * (abs(sampled - priced) <= allowed))
        add_row("  squared error, less the playouts' noise", (sampled - priced) ** 2 - noise**2)
        add_row("  squared error that the margins claim", (margin / STANDARD_ERRORS) ** 2)
    for third, part in enumerate(np.array_split(np.argsort(found["gap"][:, 0]), 3), 1):
        for name in ("gap", "real gap", "sampled gap"):
            add_row(f"Third {third} by lead: {name}", scaled[name][part])
    table.add_row(
        "Matches won, less priced", with_margin(100 * found["won"] - scaled["price"][:, 0])
    )
    return table


def review_times(count: int, rng: np.random.Generator) -> Table:
    table = Table(f"CPU seconds for a round's review, {count} each", "Median", "Most", box=None)
    for name in ("champion", "simple", "random"):
        players, seconds = (gin_agents.load(name), gin_agents.load("champion")), []
        for _ in range(1 + count):
            game = Game(seed=int(rng.integers(2**32)))
            while not game.results:
                seat = game.to_move or 0
                game.play(players[seat].choose(game.view(seat), rng))
            started = time.process_time()
            review_round(load_coach(), Record.from_game(game, (name, "champion")), 0, 0)
            seconds.append(time.process_time() - started)
        warm = seconds[1:]  # The first may have had to compile.
        table.add_row(f"{name} against champion", f"{np.median(warm):.2f}", f"{max(warm):.2f}")
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=300)
    parser.add_argument("--deals", type=int, default=400, help="for each position")
    parser.add_argument("--reviews", type=int, default=8, help="rounds to time, for each player")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, console = np.random.default_rng(args.seed), Console(width=100)
    if args.positions:
        console.print(report(measure(args.positions, args.deals, rng)))
    if args.reviews:
        console.print(review_times(args.reviews, rng))


if __name__ == "__main__":
    main()

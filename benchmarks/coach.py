"""Whether the coach's prices are true, and how long its reviews take.

In positions from the champion's matches against itself, the hint's two best moves are played out
to the end of the round: against the rival's real hand, and on deals that the hint did not use.
The mean errors need many more positions, so they come from quick prices of the champion's own move,
and of each first chance to knock. The exit status is 1 if a figure is clearly beyond its bounds.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numba import int64
from numpy.typing import NDArray
from positions import mean_and_margin
from rich.console import Console
from rich.table import Table

import gin_agents
from gin_agents.coach import load_coach, review_round
from gin_agents.coach.adviser import buffers_for
from gin_agents.coach.kernels.advice import HINT_BUDGET, HINT_MOVES, advise
from gin_agents.coach.kernels.prices import STANDARD_ERRORS
from gin_agents.coach.kernels.records import FORGETFUL
from gin_agents.search import Searcher
from gin_agents.search.playouts import DEAL, consider, deal_again
from gin_agents.search.prices import NO_ACTION, price
from gin_env import Game, Record, Rules, View, deadwood, with_house_rules
from gin_env.core.cards import CARDS
from gin_env.core.chance import Stream, random_below
from gin_env.core.jit import allocating
from gin_env.core.past import forget
from gin_env.core.state import GameRecord, Games, ViewRecord
from gin_env.game.notation import parse_move

Doubles = NDArray[np.float64]

POINTS_BOUND, UNDERCUT_BOUND = 1.5, 2.0
"""The most by which the mean of a round's points, and of an undercut's chance in %, may be off."""
COVERAGE = 93.0
"""The least percentage of prices that must lie within their own margins."""
COLUMNS = ("win", "points", "worth")
CHANCE, POINTS, WORTH = range(3)
ALL_TURNS = 200
SURE_MOVE = 0.99
"""A position in which the policy is surer than this has no second move worth the check."""
RARELY, OFTEN = 0.005, 0.25
"""The shares of open choices that get a whole hint, and a quick price. Few hints share a match."""
SMALL_BUDGET = 32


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
    """By deal and action, the chance of winning the match, the round's points and the worth.

    The value network values nothing here. It only takes out each draw's luck, whose mean is zero.
    """
    results = np.zeros((deals, len(actions), 3))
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
            results[deal, index, 2] = found.worth
    return results


def self_play(game: Game) -> Iterator[tuple[View, float]]:
    """Play the champion's match. Before each move: the view, and how sure the policy is."""
    champion = load_coach()
    while not game.is_over:
        view = game.view(game.to_move or 0)
        probabilities = champion.probabilities(view)[0]
        yield view, probabilities.max()
        game.play(int(probabilities.argmax()))


def new_game(rules: Rules, rng: np.random.Generator) -> Game:
    return Game(rules, seed=int(rng.integers(2**32)), first=int(rng.integers(2)))


def open_choices(game: Game, share: float, rng: np.random.Generator) -> list[tuple[Games, View]]:
    """Play the match, and keep each open choice with this chance, beside the real state.

    One choice a match would favour matches that end soon, where a seat in doubt tends to lose.
    """
    kept = (view for view, sure in self_play(game) if sure < SURE_MOVE and rng.random() < share)
    choices = [(game.state.copy(), view) for view in kept]
    for state, _ in choices:
        forget(state[0])  # As the coach does.
    return choices


def rare_choices(rules: Rules, rng: np.random.Generator) -> Iterator[tuple[Games, View, float]]:
    """Open choices without end, each with 1 if its seat went on to win the match."""
    while True:
        game = new_game(rules, rng)
        for state, view in open_choices(game, RARELY, rng):
            yield state, view, 0.5 if game.winner is None else game.winner == view.seat


def measure(rules: Rules, count: int, deals: int, rng: np.random.Generator) -> dict[str, Doubles]:
    """The hints at `count` open choices, and what their two best moves come to.

    Each array but `won` has a row for each position, and the `COLUMNS`. A gap is the best move's
    lead over the second. A tally leaves out the boxes of earlier rounds.
    """
    searcher, work = buffers_for("champion")
    stream = rng.integers(2**64, size=1, dtype=np.uint64)
    rows: list[dict[str, Any]] = []
    for state, view, won in islice(rare_choices(rules, rng), count):
        advise(
            searcher, view.data[0], HINT_MOVES, NO_ACTION, NO_ACTION, HINT_BUDGET, len(rows), work
        )
        best, second, stakes = work.moves[0], work.moves[1], searcher.stakes[0]
        row = {
            "won": won,
            "swing": (
                stakes["chance_swing"],
                stakes["typical_points"] * view.multiplier,
                stakes["swing"],
            ),
            "price": [best[name] for name in ("win_chance", "points", "worth")],
            "price margin": [best[f"{name}_margin"] for name in COLUMNS],
            "gap": [second[f"{name}_cost"] for name in COLUMNS],
            "gap margin": [second[f"{name}_cost_margin"] for name in COLUMNS],
        }
        actions = work.moves["action"][:2].astype(np.int64)
        for name, many in (("real", deals // 4), ("sampled", deals)):
            played = play_to_the_end(
                searcher, work.views[FORGETFUL], state[0], name == "real", actions, many, stream
            )
            for what, values in (("price", played[:, 0]), ("gap", played[:, 0] - played[:, 1])):
                row[f"{name} {what}"] = values.mean(axis=0)
                row[f"{name} {what} error"] = values.std(axis=0, ddof=1) / many**0.5
        rows.append(row)
    return {name: np.array([row[name] for row in rows], np.float64) for name in rows[0]}


def real_points(rules: Rules, matches: int, rng: np.random.Generator) -> Doubles:
    """For many open choices: the match, and the move's points as priced and as they really come."""
    searcher, work = buffers_for("champion")
    stream, champion = rng.integers(2**64, size=1, dtype=np.uint64), load_coach()
    rows: list[tuple[int, float, float]] = []
    for match in range(matches):
        for state, view in open_choices(new_game(rules, rng), OFTEN, rng):
            move = champion.probabilities(view).argmax(1)
            advise(searcher, view.data[0], 1, move[0], NO_ACTION, SMALL_BUDGET, len(rows), work)
            real = play_to_the_end(searcher, work.views[FORGETFUL], state[0], True, move, 2, stream)
            rows.append((match, work.moves[0]["points"], real[:, 0, POINTS].mean()))
    return np.array(rows, np.float64).reshape(-1, 3)


def first_knocks(rules: Rules, matches: int, rng: np.random.Generator) -> Doubles:
    """A row for each seat's first chance in a round to knock without gin.

    It has the match, the coach's chance of an undercut in %, and 100 if the real hand undercuts.
    """
    searcher, work = buffers_for("champion")
    rows: list[tuple[int, float, float]] = []
    for match in range(matches):
        game, met = new_game(rules, rng), set()
        for view, _sure in self_play(game):
            knocks = [move for move in view.legal_moves() if move.startswith("knock")]
            if not knocks or (view.rounds_played, view.seat) in met:
                continue
            met.add((view.rounds_played, view.seat))
            left, knock = min((deadwood(set(view.hand) - {move[-2:]}), move) for move in knocks)
            if left:
                action = parse_move(knock)
                advise(searcher, view.data[0], 1, action, NO_ACTION, SMALL_BUDGET, len(rows), work)
                outcome = game.clone().play(knock)
                assert outcome
                is_undercut = outcome.winner == 1 - view.seat
                rows.append((match, 100 * work.moves[0]["undercut"], 100 * is_undercut))
    return np.array(rows, np.float64).reshape(-1, 3)


def with_margin(values: Doubles) -> str:
    return "{:+.2f} ± {:.2f}".format(*mean_and_margin(values, np.arange(len(values))))


def within_margin(found: dict[str, Doubles], what: str) -> Doubles:
    """100 where fresh deals bear out a figure. Their own noise widens the interval."""
    allowed = np.hypot(found[f"{what} margin"], STANDARD_ERRORS * found[f"sampled {what} error"])
    return np.where(abs(found[f"sampled {what}"] - found[what]) <= allowed + 1e-9, 100.0, 0.0)


def report(found: dict[str, Doubles], has_tally: bool) -> Table:
    heads = ["Match, %", "Round points", "Tally"][: 2 + has_tally]
    table = Table(f"{len(found['won'])} positions, 95%", *heads, box=None)
    scaled = {name: values * (100, 1, 1) for name, values in found.items() if name != "won"}

    def add_row(label: str, columns: NDArray[np.floating]) -> None:
        table.add_row(label, *map(with_margin, columns.T[: len(heads)]))

    for what, label in (("gap", "the best move's lead"), ("price", "the best move's price")):
        priced, margin = scaled[what], scaled[f"{what} margin"]
        sampled, noise = scaled[f"sampled {what}"], scaled[f"sampled {what} error"]
        add_row(f"Mean of {label}, as priced", priced)
        add_row("  played out against the real hand, less priced", scaled[f"real {what}"] - priced)
        add_row("  played out on fresh deals, less priced", sampled - priced)
        add_row("  mean margin", margin)
        add_row("  fresh deals within the interval, %", within_margin(found, what))
        # What NETWORK_ERROR squared would have to gain, for the margins to be right on average.
        unclaimed = (sampled - priced) ** 2 - noise**2 - (margin / STANDARD_ERRORS) ** 2
        add_row("  squared error unclaimed, 0.001 swings²", 1000 * unclaimed / scaled["swing"] ** 2)
    for third, part in enumerate(np.array_split(np.argsort(found["gap"][:, WORTH]), 3), 1):
        for name in ("gap", "real gap", "sampled gap"):
            add_row(f"Third {third} by lead: {name}", scaled[name][part])
    table.add_row(
        "Matches won, less priced", with_margin(100 * found["won"] - scaled["price"][:, CHANCE])
    )
    return table


def meets(name: str, values: Doubles, matches: Doubles, least: float, most: float) -> bool:
    """Print a figure beside its bounds. It fails only if its whole 95% interval lies outside."""
    mean, margin = mean_and_margin(values, matches.astype(int))
    is_met = mean + margin >= least and mean - margin <= most
    verdict = "ok" if is_met else "MISSED"
    figure = f"{mean:+.2f} ± {margin:.2f} over {len(values)}"
    print(f"{name}: {figure} ({least:g} to {most:g}: {verdict})")
    return is_met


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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="standard", metavar="R", help="a preset")
    parser.add_argument("--house", action="append", metavar="FIELD=VALUE", help="change a rule")
    parser.add_argument("--positions", type=int, default=300)
    parser.add_argument("--deals", type=int, default=400, help="for each position")
    parser.add_argument("--matches", type=int, default=1000, help="for the mean errors")
    parser.add_argument("--reviews", type=int, default=8, help="rounds to time, for each player")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rules, met = with_house_rules(args.rules, args.house), []
    rng, console = np.random.default_rng(args.seed), Console(width=100)
    if args.positions:
        found = measure(rules, args.positions, args.deals, rng)
        console.print(report(found, rules.has_tally))
        within, apart = within_margin(found, "price"), np.arange(args.positions, dtype=np.float64)
        for name, column in (("Prices", WORTH), ("Points", POINTS)):
            label = f"{name} within their margins, %"
            met.append(meets(label, within[:, column], apart, COVERAGE, 100))
    for name, find, bound in (
        ("Real points", real_points, POINTS_BOUND),
        ("First knocks undercut, %", first_knocks, UNDERCUT_BOUND),
    ):
        matches, priced, real = find(rules, args.matches, rng).T
        if len(set(matches)) > 1:  # Under some rules only gin ends a round.
            label = f"{name}, less the {priced.mean():.1f} priced"
            met.append(meets(label, real - priced, matches, -bound, bound))
    if args.reviews:
        console.print(review_times(args.reviews, rng))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

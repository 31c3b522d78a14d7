"""What reading the rival is worth: an agent beside an earlier champion, on the same deals.

It prints the matches won against each rival, and draws the points a round by the round's number.
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from positions import mean_and_margin
from rivals import unseen_rivals

import gin_agents
from gin_agents import Agent
from gin_agents.arena import play_matches
from gin_env import Rules
from gin_env.core.state import blank_views
from gin_env.core.stepping import RUNNING, TERMINATED, Schedule, blank_reports, play_moves
from gin_env.core.view import observe_movers
from gin_env.game.seeding import deal_streams, new_games

ROUNDS = 7
PICTURED = ("simple", "expert", "gambler", "champion-1")


def points_by_round(agent: Agent, rival: Agent, matches: int, seed: int) -> np.ndarray:
    """(matches, rounds): the agent's points in each round, and NaN once the match is over."""
    games = new_games(Rules(max_rounds=ROUNDS), deal_streams(seed, matches), np.arange(matches) % 2)
    points, playing = np.full((matches, ROUNDS), np.nan), np.arange(matches)
    room, rng = blank_views(matches), np.random.default_rng(seed)
    while len(playing):
        views, reports = room[: len(playing)], blank_reports(len(playing))
        observe_movers(games, playing, views)
        actions = np.zeros(len(playing), np.int64)
        for seat, player in enumerate((agent, rival)):
            if (moving := views["seat"] == seat).any():
                actions[moving] = player.act(views[moving], rng)
        play_moves(games, playing, actions, Schedule(), reports)
        ended = reports["status"] != RUNNING
        won = reports["points"] * np.where(reports["scorer"] == 0, 1, -1)
        points[playing[ended], views["rounds"][ended]] = won[ended]
        playing = playing[reports["status"] < TERMINATED]
    return points


def draw(agents: list[Agent], rivals: list[Agent], matches: int, seed: int) -> Figure:
    figure = Figure(figsize=(10, 3.1), layout="constrained")
    panels, numbers = figure.subplots(1, len(rivals), sharey=True), np.arange(1, ROUNDS + 1)
    for axes, rival in zip(panels, rivals, strict=True):
        for agent, colour in zip(agents, ("#1f5f8b", "#8a8a8a"), strict=True):
            rounds = [
                each[~np.isnan(each)] for each in points_by_round(agent, rival, matches, seed).T
            ]
            means, margins = np.array([mean_and_margin(r, np.arange(len(r))) for r in rounds]).T
            axes.fill_between(numbers, means - margins, means + margins, color=colour, alpha=0.2)
            axes.plot(numbers, means, marker="o", markersize=3, color=colour, label=agent.name)
        axes.set(title=f"Against {rival.name}", xlabel="Round", xticks=numbers)
        axes.grid(axis="y", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Points a round")
    panels[-1].legend(title=f"95% intervals,\n{matches:,} matches", frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="champion")
    parser.add_argument("--beside", default="champion-1")
    parser.add_argument("--matches", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=4002)
    parser.add_argument("--picture", type=Path, help="draw this in place of the table")
    args = parser.parse_args()
    agents = [gin_agents.load(args.agent), gin_agents.load(args.beside)]
    rivals = [*map(gin_agents.load, ("simple", "expert", "champion-1")), *unseen_rivals()]
    if args.picture:
        pictured = [next(each for each in rivals if each.name == name) for name in PICTURED]
        draw(agents, pictured, args.matches, args.seed).savefig(args.picture, dpi=110)
        return
    for rival in rivals:
        results = [play_matches(each, rival, args.matches, seed=args.seed) for each in agents]
        cells = ["{:.1%} ({:.1%} to {:.1%})".format(r.win_rate, *r.win_rate_ci) for r in results]
        print(f"| `{rival.name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

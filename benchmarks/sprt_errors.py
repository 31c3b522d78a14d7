"""How often `evaluate --sprt` decides wrongly, when one of its two hypotheses is exactly true.

Each run draws pairs of matches from a pool, and looks at them in the arena's own blocks. A pool is
real play, with its measured luck, or else made up, with a set link between a pair's two results.
"""

import argparse
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit
from scipy.stats import binomtest

import gin_agents
from gin_agents.arena import MatchStats, Sprt
from gin_agents.arena.play.matches import plan_blocks
from gin_agents.arena.play.referee import Referee
from gin_agents.arena.stats.luck import measure_luck
from gin_agents.arena.stats.ratings import ELO_PER_LOGIT
from gin_agents.arena.stats.statistics import CONTROLS, LOST, WON

LOOKS = [len(block.pairs) for block in plan_blocks(10**5, "standard", 0, sequential=True)]


class Pool(NamedTuple):
    results: np.ndarray
    """(pairs, 2): `WON` or `LOST`, for the two matches of each pair."""
    luck: np.ndarray | None = None

    @property
    def elo(self) -> float:
        return float(logit(self.results.mean() / WON) * ELO_PER_LOGIT)


def made_up(elo: float, mirrored: float, pairs: int = 100_000) -> Pool:
    """In a share `mirrored` of the pairs, a deal that helps in one seat hurts in the other."""
    rng = np.random.default_rng(0)
    draws = rng.random((pairs, 2))
    draws[:, 1] = np.where(rng.random(pairs) < mirrored, 1 - draws[:, 0], draws[:, 1])
    return Pool(np.where(draws < expit(elo / ELO_PER_LOGIT), WON, LOST))


def played(agent: str, opponent: str, matches: int) -> Pool:
    agents, won, luck = [gin_agents.load(agent), gin_agents.load(opponent)], [], []
    for block in plan_blocks(matches, "standard", 0):
        referee = Referee(block, agents, (agent, opponent))
        referee.play()
        games, trace, lengths = referee.replays()
        luck.append(measure_luck(games, trace, lengths))
        won.append(games["winner"] == np.arange(len(games)) % 2)
    lucks = np.concatenate(luck)
    # The pool stands for all deals, over which the mean luck is zero.
    lucks -= lucks.mean(0)
    results = np.where(np.concatenate(won), WON, LOST)
    return Pool(results.reshape(-1, 2), lucks.reshape(-1, 2, CONTROLS))


def run_test(sprt: Sprt, pool: Pool, rng: np.random.Generator) -> tuple[str | None, int]:
    """The decision, and the matches that it took."""
    total, endings = MatchStats(), MatchStats().endings
    for pairs in LOOKS:
        picked = rng.integers(len(pool.results), size=pairs)
        results = pool.results[picked].ravel()
        luck = None if pool.luck is None else pool.luck[picked]
        total += MatchStats.from_matches(results, results, results, endings, luck=luck)
        if decision := sprt.decision(total):
            return decision, total.matches
    return None, total.matches


def errors(pool: Pool, truth: str, gap: float, runs: int, risk: float = 0.05) -> tuple[int, float]:
    """The wrong decisions and the mean matches, with the pool's own Elo as hypothesis `truth`."""
    elo0 = pool.elo - gap * (truth == "H1")
    sprt, rng = Sprt(elo0, elo0 + gap, risk, risk), np.random.default_rng(1)
    decisions, matches = zip(*(run_test(sprt, pool, rng) for _ in range(runs)), strict=True)
    return runs - decisions.count(truth), float(np.mean(matches))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs = parser.parse_args().runs
    level, uneven = played("simple", "simple", 20_000), played("expert", "simple", 20_000)
    for name, pool, gap, risk in (
        ("simple vs simple", level, 10, 0.05),
        ("simple vs simple", level, 30, 0.05),
        ("simple vs simple", level, 30, 0.01),
        ("expert vs simple", uneven, 30, 0.05),
        ("made up, independent", made_up(0, 0), 30, 0.05),
        ("made up, 90% mirrored", made_up(0, 0.9), 10, 0.05),
        ("made up, lopsided", made_up(450, 0.5), 100, 0.05),
    ):
        line = f"{name}, Elo {pool.elo:+.0f}, gap {gap}, risk {risk:.0%}:"
        for truth in ("H0", "H1"):
            wrong, matches = errors(pool, truth, gap, runs, risk)
            low, high = binomtest(wrong, runs).proportion_ci()
            line += f" under {truth} {wrong / runs:.1%} [{low:.1%}, {high:.1%}] in {matches:,.0f};"
        print(line, flush=True)


if __name__ == "__main__":
    main()

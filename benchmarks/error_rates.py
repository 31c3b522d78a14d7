"""Measure each level's error rate, and check that the coach can tell the levels by it.

Every player meets one rival in the same deals. Five matches of a level must be nearest to that
level or a neighbour 9 times in 10, on a ladder made without those five. Of two players, the one
that clearly wins more must not clearly err more.
"""

import argparse
import sys
from itertools import combinations

import numpy as np

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.coach import Skill
from gin_agents.coach.adviser import buffers_for
from gin_agents.coach.ladder import RIVAL, is_in_order, rate_matches
from gin_agents.levels import RIVALS

BOTS = ("random", "simple", "expert")
SAMPLE, TRIALS, NAMED_RIGHTLY = 5, 400, 0.9
STRENGTH_MATCHES, CLEARLY_STRONGER = 600, 0.06


def named_rightly(level: str, rated: dict[str, list[Skill]], rng: np.random.Generator) -> float:
    """The share of samples whose nearest level is this one or a neighbour."""
    ladder, place, right = buffers_for("")[1].ladder, RIVALS.index(level), 0
    ladder[:] = [sum(rated[name], Skill()).error_rate for name in RIVALS]
    for _ in range(TRIALS):
        shuffled = [rated[level][index] for index in rng.permutation(len(rated[level]))]
        ladder[place] = sum(shuffled[SAMPLE:], Skill()).error_rate
        right += abs(RIVALS.index(sum(shuffled[:SAMPLE], Skill()).nearest_level) - place) <= 1
    return right / TRIALS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=16, help="of each level; a bot plays fewer")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.matches < 2 * SAMPLE:
        parser.error(f"--matches must be {2 * SAMPLE} or more")
    counts = dict.fromkeys(RIVALS, args.matches) | dict.fromkeys(BOTS, SAMPLE)
    rated = {name: rate_matches(name, count, args.seed) for name, count in counts.items()}
    skills = {name: sum(matches, Skill()) for name, matches in rated.items()}
    rng = np.random.default_rng(args.seed)
    named = {level: named_rightly(level, rated, rng) for level in RIVALS}
    # The search is too slow to play so many matches. Its place is checked with the ladder's order.
    rival = gin_agents.load(RIVAL)
    won = {
        name: play_matches(gin_agents.load(name), rival, STRENGTH_MATCHES, seed=args.seed).win_rate
        for name in skills
        if name != "grandmaster"
    }

    print(f"Player       Decisions  Error rate (95%)     Wins against {RIVAL}  Named rightly")
    for name, skill in sorted(skills.items(), key=lambda item: item[1].error_rate):
        rate = "{:.2f} ({:.2f} to {:.2f})".format(skill.error_rate, *skill.error_rate_ci)
        wins, right = (f"{part[name]:.0%}" if name in part else "" for part in (won, named))
        print(f"{name:12} {skill.decisions:9.0f}  {rate:20} {wins:20} {right}")
    rates = [round(skills[level].error_rate, 3) for level in RIVALS]
    faults = (
        [] if is_in_order(rates) else ["the levels' rates are out of order; try more --matches"]
    )
    faults += [f"{level} is misnamed too often" for level in RIVALS if named[level] < NAMED_RIGHTLY]
    faults += [
        f"{strong} wins more than {weak}, and errs more"
        for weak, strong in combinations(sorted(won, key=won.__getitem__), 2)
        if won[strong] - won[weak] > CLEARLY_STRONGER
        and skills[strong].error_rate > skills[weak].error_rate_ci[1]
    ]
    print(*faults, sep="\n", file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())

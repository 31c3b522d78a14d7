"""A series of matches between two agents, cut into blocks that any process can play."""

from itertools import pairwise
from numbers import Integral

from gin_env.errors import GinError, quote
from gin_env.game.rules import RulesLike, resolve_rules

from ..agent import Agent
from .referee import Block, Referee
from .statistics import MatchStats

PAIRS_PER_BLOCK = 256
MAX_MATCHES = 10**8


def plan_blocks(matches: int, rules: RulesLike, seed: int, series: int = 0) -> list[Block]:
    """Blocks of nearly equal size. They do not depend on the workers, so nor do the results."""
    if not isinstance(matches, Integral) or not 1 <= matches <= MAX_MATCHES:
        raise GinError(
            f"matches must be a whole number from 1 to {MAX_MATCHES:,}, not {quote(matches)}"
        )
    if not isinstance(seed, Integral) or seed < 0:
        raise GinError(f"a seed must be a whole number, 0 or more, not {quote(seed)}")
    in_force, pairs = resolve_rules(rules), -(-int(matches) // 2)
    # An even count keeps two cores busy to the end, in a short run too.
    count = min(pairs, 2 * -(-pairs // (2 * PAIRS_PER_BLOCK)))
    edges = (pairs * block // count for block in range(count + 1))
    return [Block(in_force, int(seed), series, range(*span)) for span in pairwise(edges)]


def play_matches(
    agent: Agent, opponent: Agent, matches: int, rules: RulesLike = "standard", seed: int = 0
) -> MatchStats:
    """Play in this process, every deal from both seats. An odd `matches` is rounded up."""
    agents, names = (agent, opponent), (agent.name, opponent.name)
    blocks = plan_blocks(matches, rules, seed)
    return sum((Referee(block, agents, names).play() for block in blocks), MatchStats())

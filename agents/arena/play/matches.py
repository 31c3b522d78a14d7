"""A series of matches between two agents, cut into blocks that any process can play."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gin_env.errors import choose, whole_number
from gin_env.game.rules import RulesLike, checked_scores, resolve_rules

from ...agent import Agent
from ...faults import OutsideAgent
from ..stats.statistics import MatchStats
from .referee import EPISODES, ON_ILLEGAL, Block, Referee, play_together
from .seating import BySeat

PAIRS_PER_BLOCK = 256
FEWEST_PAIRS_PER_LOOK = 16
MATCHES_PER_CALL = 8
"""Matches in play for each call in flight, so that calls stay busy as the short matches end."""
MAX_MATCHES = 10**8


def plan_blocks(
    matches: int,
    rules: RulesLike,
    seed: int,
    series: int = 0,
    scores: Sequence[int] | None = None,
    sequential: bool = False,
    episode: str = "match",
    on_illegal: str = "stop",
) -> list[Block]:
    """Cut a series into blocks. They do not depend on the workers, so nor do the results."""
    pairs = -(-whole_number(matches, "matches", 1, MAX_MATCHES) // 2)
    in_force, seed = resolve_rules(rules), whole_number(seed, "a seed", 0)
    start = (0, 0) if scores is None else checked_scores(scores, in_force)
    edges = _growing_edges(pairs) if sequential else _even_edges(pairs)
    terms = choose(episode, "episode", EPISODES), choose(on_illegal, "on_illegal", ON_ILLEGAL)
    return [Block(in_force, seed, series, range(*span), start, *terms) for span in pairwise(edges)]


def _even_edges(pairs: int) -> Iterator[int]:
    # An even count keeps two cores busy to the end, in a short run too.
    count = min(pairs, 2 * -(-pairs // (2 * PAIRS_PER_BLOCK)))
    return (pairs * block // count for block in range(count + 1))


def _growing_edges(pairs: int) -> Iterator[int]:
    """Blocks that grow with the series, since a sequential test decides only between blocks."""
    edge = 0
    while edge < pairs:
        yield edge
        edge += min(max(edge // 16, FEWEST_PAIRS_PER_LOOK), PAIRS_PER_BLOCK)
    yield pairs


def group_blocks(blocks: Sequence[Block], concurrency: int) -> list[tuple[Block, ...]]:
    """The blocks to play together, so that this many calls can be kept in flight."""
    wanted = MATCHES_PER_CALL * concurrency if concurrency > 1 else 1
    size = -(-wanted // (2 * len(blocks[0].pairs)))
    return [tuple(blocks[start : start + size]) for start in range(0, len(blocks), size)]


def play_matches(
    agent: Agent,
    opponent: Agent,
    matches: int,
    rules: RulesLike = "standard",
    seed: int = 0,
    *,
    scores: Sequence[int] | None = None,
    luck: bool = False,
    episode: str = "match",
    on_illegal: str = "stop",
) -> MatchStats:
    """Play in this process, every deal from both seats. An odd `matches` is rounded up.

    `scores` are the agent's and the opponent's as each match begins. With `luck`, the cards' luck
    is measured too, for `MatchStats.luck_adjusted`. With `episode="round"` each match is one round.
    An illegal move is an error, unless `on_illegal` is `forfeit` or `random`.

    The one object that is given plays both seats, so it must remember nothing. A `Tournament`,
    which takes specs, keeps the seats in separate processes.
    """
    names = agent.name, opponent.name
    # Split as `evaluate` splits them, so that an agent gets the same batches and the same chance.
    agents = [
        BySeat([each, each], each.concurrency) if isinstance(each, OutsideAgent) else each
        for each in (agent, opponent)
    ]
    blocks = plan_blocks(matches, rules, seed, 0, scores, False, episode, on_illegal)
    concurrency = max(each.concurrency if isinstance(each, OutsideAgent) else 1 for each in agents)
    total = MatchStats()
    for group in group_blocks(blocks, concurrency):
        referees = [Referee(block, agents, names) for block in group]
        play_together(referees)
        total = sum((referee.stats(luck) for referee in referees), total)
    return total

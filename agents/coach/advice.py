"""One decision: choose a move on one set of deals, and price the moves on another.

The best of several noisy means is overrated, so the deals that chose a move never price it.
"""

from numba import int64, uint64

from gin_env.core.actions import KNOCK
from gin_env.core.chance import random_below
from gin_env.core.jit import compiled
from gin_env.core.state import DISCARDING, ViewRecord

from ..model.policy.forward import write_beliefs, write_probabilities
from ..search import Searcher, play_out
from .facts import turns_left
from .prices import (
    add_deals,
    bring,
    bring_action,
    bring_both_sides,
    drop_hopeless,
    forget_deals,
    list_moves,
    sort_moves,
    write_prices,
)
from .reasons import explain
from .records import DEALS_AT_ONCE, NO_ACTION, Desk, Label

HINT_MOVES = 3
HINT_BUDGET = 4_000
"""A budget counts playouts: one move, made in one deal."""
ANALYSIS_BUDGET = 24_000
DEALS_FOR_A_LONE_MOVE = 64
WORTH_OFFERING = 0.01
LEAST_PROBABILITY = 0.02


@compiled
def advise(
    searcher: Searcher,
    view: ViewRecord,
    most: int,
    advised: int,
    played: int,
    budget: int,
    seed: int,
    desk: Desk,
) -> tuple[int, int]:
    """Price and explain up to `most` moves in `desk.moves`. Returns how many, and the playouts.

    With a move as `played`, only that and the best are priced. With one as `advised`, another
    policy has chosen it, and its preferences are in `desk.probabilities`.
    """
    moves, choosing = desk.moves, advised == NO_ACTION
    seed_stream(desk, seed, int64(view.table.moves))
    if choosing:
        write_probabilities(searcher.policy, view, desk.probabilities)
    write_beliefs(searcher.policy, view, desk.beliefs)
    legal, spent = list_moves(view, desk), 0

    if choosing:
        racing = min(legal, max(budget // (4 * DEALS_AT_ONCE), 1))
        bring_both_sides(desk, legal, max(racing, 2))
        forget_deals(desk, racing)
        while racing > 1 and spent + racing * DEALS_AT_ONCE <= budget // 2:
            spent += _play_more(searcher, view, racing, desk)
            racing = drop_hopeless(desk, racing)
        bring(desk, int64(racing > 1 and moves[1].merit > 0), 0)
    else:
        bring_action(desk, advised, 0)

    priced = _shortlist(view, legal, most, played, desk)
    deals = budget // (2 * priced) if priced > 1 else min(budget // 2, DEALS_FOR_A_LONE_MOVE)
    ranking = choosing and played == NO_ACTION
    for may_overturn in (ranking, False):
        forget_deals(desk, priced)
        for _ in range(max(deals // DEALS_AT_ONCE, 1)):
            spent += _play_more(searcher, view, priced, desk)
        write_prices(desk, priced)
        if ranking:
            sort_moves(desk, 1, priced)
        # Deals that clearly overturn the choice have made a new one, so they cannot price it.
        if not (may_overturn and priced > 1 and moves[1].win_cost < -moves[1].win_cost_margin):
            break
        bring(desk, 1, 0)

    for place in range(priced):
        if ranking:  # A move that came out just ahead is shown level.
            moves[place].win_chance = min(moves[place].win_chance, moves[0].win_chance)
        explain(view, legal, place, desk)
        moves[place].offered = _is_worth_offering(view, place, choosing, desk)
    return priced, spent


@compiled
def seed_stream(desk: Desk, seed: int, move: int) -> None:
    """Each move of a round has its own stream, so that none depends on the other seat's cards."""
    desk.stream[0] = uint64(seed)
    desk.stream[0] = uint64(random_below(desk.stream, int64(1 << 30)) << 16 | move)


@compiled
def _play_more(searcher: Searcher, view: ViewRecord, moves: int, desk: Desk) -> int:
    for place in range(moves):
        desk.actions[place] = desk.moves[place].action
    deals = DEALS_AT_ONCE
    play_out(searcher, view, desk.actions[:moves], deals, desk.stream, desk.wins, desk.points)
    add_deals(view, desk, moves)
    return moves * deals


@compiled
def _voids(view: ViewRecord, action: int) -> bool:
    return action < KNOCK and turns_left(view.table) == 0


@compiled
def _shortlist(view: ViewRecord, legal: int, most: int, played: int, desk: Desk) -> int:
    """Bring the moves to be priced to the top, and count them."""
    if played == NO_ACTION:
        bring_both_sides(desk, legal, max(most, 2))
        return min(most, legal)
    best = int64(desk.moves[0].action)
    same = played == best or (_voids(view, played) and _voids(view, best))
    bring_action(desk, played, int64(not same))
    return 1 if same else 2


@compiled
def _is_worth_offering(view: ViewRecord, place: int, choosing: bool, desk: Desk) -> bool:
    move, best = desk.moves[place], desk.moves[0]
    if place == 0 or not choosing:
        return place == 0 or move.probability >= LEAST_PROBABILITY
    if not move.favour.fact or best.label in (Label.GIN.value, Label.BIG_GIN.value):
        return False
    other_side = view.table.phase == DISCARDING
    for above in range(place):
        action = int64(desk.moves[above].action)
        if _voids(view, action) and _voids(view, int64(move.action)):
            return False
        other_side &= (action < KNOCK) != (move.action < KNOCK)
    return other_side or move.win_cost <= WORTH_OFFERING

"""One decision: choose a move on one set of deals, and price the moves on another.

The best of several noisy means is overrated, so the deals that chose a move never price it. All of
it supposes a rival as strong as the coach, so the view's memory of earlier rounds is left out.
"""

from numba import int64, uint64

from gin_env.core.actions import KNOCK
from gin_env.core.chance import random_below
from gin_env.core.jit import compiled
from gin_env.core.past import forget
from gin_env.core.state import DISCARDING, ViewRecord

from ...model.policy.forward import write_beliefs, write_probabilities
from ...model.stakes import TIE_BREAK
from ...search import Searcher
from ...search.choice import race_moves
from ...search.prices import NO_ACTION, ends_round, turns_left, wins_for_sure
from .equals import explain_equals
from .prices import bring, bring_action, bring_both_sides, list_moves, price_moves, sort_moves
from .reasons import explain
from .records import FORGETFUL, Label, MoveRecord, Workspace

HINT_MOVES = 3
HINT_BUDGET = 4_000
"""A budget counts playouts: one move, made in one deal."""
QUICK_BUDGET = 400
"""The page shows a first answer with this budget, while it works out the whole hint."""
ANALYSIS_BUDGET = 24_000
DEALS_FOR_A_LONE_MOVE = 64
WORTH_OFFERING = 0.01
"""A hint lists the moves that cost no more than this share of what the match is worth."""
LEAST_PROBABILITY = 0.02
"""When another policy advises, a hint lists the moves to which it gives this much probability."""
AS_GOOD = 0.6
"""The most points by which an equally good move may seem to be behind."""


@compiled
def advise(
    searcher: Searcher,
    view: ViewRecord,
    most: int,
    advised: int,
    played: int,
    budget: int,
    seed: int,
    work: Workspace,
) -> tuple[int, int]:
    """Price and explain up to `most` moves in `work.moves`. Returns how many, and the playouts.

    `played` and `advised` are each an action or NO_ACTION. If a move was `played`, only that and
    the best are priced. An `advised` move is another policy's choice, and takes the place of the
    search's. That policy's probabilities must then be in `work.probabilities`.
    """
    legal, spent = choose(searcher, view, advised, budget // 2, seed, work)
    priced, more = compare(searcher, legal, most, advised, played, budget // 2, work)
    explain_equals(work.views[FORGETFUL], priced, work)
    return priced, spent + more


@compiled
def copy_without_memory(view: ViewRecord, work: Workspace) -> None:
    work.views[FORGETFUL] = view
    forget(work.views[FORGETFUL])


@compiled
def choose(
    searcher: Searcher, seen: ViewRecord, advised: int, budget: int, seed: int, work: Workspace
) -> tuple[int, int]:
    """List the legal moves with the best one first. Returns how many, and the playouts."""
    copy_without_memory(seen, work)
    view, best, spent = work.views[FORGETFUL], advised, 0
    seed_stream(work, seed, int64(view.table.moves))
    if advised == NO_ACTION:
        write_probabilities(searcher.policy, view, work.probabilities)
        best, spent = race_moves(searcher, view, work.stream, budget)
    write_beliefs(searcher.policy, view, work.beliefs)
    legal = list_moves(view, work)
    bring_action(work, best, 0)
    return legal, spent


@compiled
def compare(
    searcher: Searcher,
    legal: int,
    most: int,
    advised: int,
    played: int,
    budget: int,
    work: Workspace,
) -> tuple[int, int]:
    """Price and explain the moves that `choose` has listed. Returns how many, and the playouts."""
    view, moves, choosing = work.views[FORGETFUL], work.moves, advised == NO_ACTION
    priced, spent = _shortlist(view, legal, most, played, work), 0
    for may_overturn in (choosing, False):
        deals = budget // priced if priced > 1 else min(budget, DEALS_FOR_A_LONE_MOVE)
        spent += price_moves(searcher, view, priced, deals, work)
        if choosing:
            sort_moves(work, 1, priced)
        # Deals that clearly overturn the choice have made a new one, so they cannot price it.
        if not (may_overturn and priced > 1 and _is_clearly_ahead(view, moves[1], moves[0])):
            break
        bring(work, 1, 0)
        priced = priced if played == NO_ACTION else 1

    for place in range(priced):
        move = moves[place]
        if choosing and move.worth_cost < 0:  # A move that came out just ahead is shown level.
            move.worth, move.worth_cost = moves[0].worth, 0
            if not move.has_tally:
                move.win_chance, move.win_cost = moves[0].win_chance, 0
        explain(view, legal, place, work)
        move.offered = _is_worth_offering(view, place, choosing, work)
        is_level = move.worth_cost <= move.worth_cost_margin and move.error <= AS_GOOD
        move.equal = is_level and move.label == moves[0].label
    return priced, spent


@compiled
def _is_clearly_ahead(view: ViewRecord, move: MoveRecord, first: MoveRecord) -> bool:
    always_wins = move.clinch == 1 and first.clinch < 1 and not (first.certain or move.has_tally)
    lead = -move.worth_cost
    # The chance of a move that plays on has a tie-break for points, which an exact chance lacks.
    is_exact = ends_round(view.table, int64(first.action))
    if is_exact and not (move.has_tally or ends_round(view.table, int64(move.action))):
        lead -= TIE_BREAK * first.points
    return always_wins or lead > max(move.worth_cost_margin, 1e-9)


@compiled
def seed_stream(work: Workspace, seed: int, move: int) -> None:
    """Each move of a round has its own stream, so that none depends on the other seat's cards."""
    work.stream[0] = uint64(seed)
    work.stream[0] = uint64(random_below(work.stream, int64(1 << 30)) << 16 | move)


@compiled
def _voids(view: ViewRecord, action: int) -> bool:
    return action < KNOCK and turns_left(view.table) == 0


@compiled
def _shortlist(view: ViewRecord, legal: int, most: int, played: int, work: Workspace) -> int:
    """Bring the moves to be priced to the top, and count them."""
    if played == NO_ACTION:
        bring_both_sides(work, legal, max(most, 2))
        return min(most, legal)
    best = int64(work.moves[0].action)
    same = played == best or (_voids(view, played) and _voids(view, best))
    # Nothing beats a sure win, unless there is a tally, in which the size of the win counts too.
    same |= wins_for_sure(view, played) and not work.moves[0].has_tally
    bring_action(work, played, int64(not same))
    return 1 if same else 2


@compiled
def _is_worth_offering(view: ViewRecord, place: int, choosing: bool, work: Workspace) -> bool:
    move, best = work.moves[place], work.moves[0]
    if place == 0 or not choosing:
        return place == 0 or move.probability >= LEAST_PROBABILITY
    if not move.favour.fact or best.certain or best.label in (Label.GIN.value, Label.BIG_GIN.value):
        return False
    # The best knock is always listed beside a discard, and the best discard beside a knock.
    other_side = view.table.phase == DISCARDING
    for above in range(place):
        action = int64(work.moves[above].action)
        if _voids(view, action) and _voids(view, int64(move.action)):
            return False
        other_side &= (action < KNOCK) != (move.action < KNOCK)
    return other_side or move.worth_cost <= WORTH_OFFERING * move.match_worth

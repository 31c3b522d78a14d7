"""The showdown: the knocker's melds, the defender's layoffs, and the points.

`sets` and `runs` are bitboards of all the cards that the knocker has melded in each way.
"""

from numba import int64

from .cards import EVERY_SUIT, FULL_DECK, RANKS, SPADES, count, ranks_of
from .deck import cards_in_play
from .jit import compiled
from .melds import (
    MORE_THAN_ANY_DEADWOOD,
    deadwood,
    points,
    run_cards,
    set_cards,
    unmelded_beside,
)
from .state import GIN, KNOCKED, UNDERCUT, WENT_BIG_GIN, ResultRecord, TableRecord


@compiled
def open_ends(sets: int, runs: int) -> int:
    """The cards that could be laid off directly on these melds."""
    return (ranks_of(sets) * EVERY_SUIT | runs << 1 | runs >> 1) & FULL_DECK & ~(sets | runs)


@compiled
def layable(sets: int, runs: int, cards: int) -> int:
    """Those of `cards` that can be laid off on these melds, directly or on each other."""
    reach = runs
    while True:
        longer = reach | (reach << 1 | reach >> 1) & cards
        if longer == reach:
            return (reach | ranks_of(sets) * EVERY_SUIT) & cards
        reach = longer


@compiled
def knocker_sets(hand: int, ruled_out: int) -> int:
    """The cards that the knocker melds as sets, which decides the runs too.

    Among arrangements with the least deadwood, it takes the one that allows the fewest layoffs.
    `ruled_out` holds the cards that the defender is known not to have.
    """
    candidates = set_cards(hand)
    contested = candidates & run_cards(hand)
    best, lowest = 0, (MORE_THAN_ANY_DEADWOOD, 0)
    for_runs = contested
    while True:
        sets = set_cards(candidates ^ for_runs)
        exposed = open_ends(sets, run_cards(hand ^ sets)) & ~(hand | ruled_out)
        cost = (points(unmelded_beside(hand, sets)), count(exposed))
        if cost < lowest:
            best, lowest = sets, cost
        if for_runs == 0:
            return best
        for_runs = for_runs - 1 & contested


@compiled
def best_layoffs(sets: int, runs: int, hand: int) -> int:
    """The layoffs that leave the defender the least deadwood; among equals, the fewest cards."""
    possible = layable(sets, runs, hand)
    best, lowest = 0, (deadwood(hand), 0)
    laid = possible
    while laid:
        if layable(sets, runs, laid) == laid:
            cost = (deadwood(hand ^ laid), count(laid))
            if cost < lowest:
                best, lowest = laid, cost
        laid = laid - 1 & possible
    return best


@compiled
def multiplier(table: TableRecord) -> int:
    """What this round's points are multiplied by."""
    return 2 if table.rules.spades_double and table.upcard // RANKS == SPADES else 1


@compiled
def showdown_points(table: TableRecord, own: int, other: int, big_gin: bool) -> int:
    """The knocker's points, negative for an undercut.

    `own` is the knocker's deadwood, and `other` the defender's after layoffs.
    """
    rules = table.rules
    if own == 0:
        won = other + (rules.big_gin_bonus if big_gin else rules.gin_bonus)
    else:
        won = other - own - (rules.undercut_bonus if is_undercut(table, own, other) else 0)
    return won * multiplier(table)


@compiled
def is_undercut(table: TableRecord, own: int, other: int) -> bool:
    return own > 0 and (other < own or (other == own and table.rules.tie_undercuts))


@compiled
def lay_down(table: TableRecord, hand: int, defender: int) -> tuple[int, int, int, int]:
    """The knocker's sets, the layoffs, and the knocker's and the defender's deadwood."""
    sets = knocker_sets(hand, table.pile_cards | ~cards_in_play(table.rules))
    own = points(unmelded_beside(hand, sets))
    layoffs = best_layoffs(sets, run_cards(hand ^ sets), defender) if own else 0
    return sets, layoffs, own, deadwood(defender ^ layoffs)


@compiled
def score_showdown(
    result: ResultRecord, table: TableRecord, seat: int, hand: int, defender: int
) -> None:
    """Fill `result` for a knock by `seat`, or for big gin if `hand` still has the drawn card."""
    result.knocker_sets, result.layoffs, own, other = lay_down(table, hand, defender)
    result.knocker_deadwood, result.defender_deadwood = own, other
    big_gin, undercut = count(hand) > table.rules.hand_size, is_undercut(table, own, other)
    result.points = abs(showdown_points(table, own, other, big_gin))
    result.knocker, result.winner = seat, seat ^ int64(undercut)
    if own == 0:
        result.kind = WENT_BIG_GIN if big_gin else GIN
    else:
        result.kind = UNDERCUT if undercut else KNOCKED

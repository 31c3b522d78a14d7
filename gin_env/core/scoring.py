"""The showdown: the knocker's melds, the defender's layoffs, and the points."""

from .cards import EVERY_SUIT, FULL_DECK, HAND_SIZE, count, ranks_of
from .jit import compiled
from .melds import (
    MORE_THAN_ANY_DEADWOOD,
    deadwood,
    points,
    run_cards,
    set_cards,
    unmelded_beside,
)
from .state import GIN, KNOCKED, UNDERCUT, WENT_BIG_GIN, ResultRecord, RulesRecord


@compiled
def open_ends(sets: int, runs: int) -> int:
    """The cards that could be laid off directly on these melds."""
    return (ranks_of(sets) * EVERY_SUIT | runs << 1 | runs >> 1) & FULL_DECK & ~(sets | runs)


@compiled
def layable(sets: int, runs: int, cards: int) -> int:
    """Those of `cards` that can be laid off on these melds, chains included."""
    reach = runs
    while True:
        longer = reach | (reach << 1 | reach >> 1) & cards
        if longer == reach:
            return (reach | ranks_of(sets) * EVERY_SUIT) & cards
        reach = longer


@compiled
def knocker_sets(hand: int, ruled_out: int) -> int:
    """The knocker's sets: least deadwood, then fewest open ends that the defender might hold."""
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
def score_showdown(
    result: ResultRecord, rules: RulesRecord, seat: int, hand: int, defender: int, ruled_out: int
) -> None:
    """Fill `result` for a knock by `seat`, or for big gin if `hand` has 11 cards."""
    sets = knocker_sets(hand, ruled_out)
    own = points(unmelded_beside(hand, sets))
    layoffs = best_layoffs(sets, run_cards(hand ^ sets), defender) if own else 0
    other = deadwood(defender ^ layoffs)
    result.knocker = result.winner = seat
    result.knocker_sets, result.layoffs = sets, layoffs
    result.knocker_deadwood, result.defender_deadwood = own, other
    if count(hand) > HAND_SIZE:
        result.kind, result.points = WENT_BIG_GIN, rules.big_gin_bonus + other
    elif own == 0:
        result.kind, result.points = GIN, rules.gin_bonus + other
    elif other > own:
        result.kind, result.points = KNOCKED, other - own
    else:
        result.kind, result.points = UNDERCUT, rules.undercut_bonus + own - other
        result.winner = 1 - seat

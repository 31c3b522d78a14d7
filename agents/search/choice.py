"""How the search and the coach choose a move: a race between the policy's likeliest moves.

All are played in the same deals. A move's score is its mean payoff, plus a prior from the policy's
probability of it. After each lap of deals, a move leaves the race unless it may still turn out to
be usefully better than the leader.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from gin_env.core.actions import DISCARD, KNOCK
from gin_env.core.chance import Stream
from gin_env.core.jit import compiled
from gin_env.core.state import ViewRecord
from gin_env.observations.cards import EMPTY, SLOTS

from ..model.functions import log
from ..model.hand_model.forward import danger
from ..model.policy import forward
from ..model.stakes import TIE_BREAK
from .playouts import DEAL, consider, deal_again, feeding_luck, playout
from .prices import NO_ACTION, PRICING_TURNS, best_chance, ends_round, sure_win
from .searcher import MOST_ENTRANTS, EntrantRecord, Searcher

# A move to which the policy gives less than this is not raced.
LEAST_PROBABILITY = 1e-5
PRIOR = 0.002
"""What a move gains in score for each unit of its log-probability."""
DEALS_A_LAP = 24
HOPE = 1.6
"""The standard errors by which a move may be better than it looks."""
WHOLE_RACE = 2_000
"""A budget that no race uses up. A budget counts playouts: one move, priced in one deal."""


class Stage(NamedTuple):
    turns: int
    """The turns that are played in each deal before the value network is asked."""
    most_laps: int
    network_error: float
    """The value network's own error in a gap between two moves. More deals do not reduce it."""
    useful_gain: float
    """The smallest gain in payoff over the leader that is worth more deals to find."""


HEATS = Stage(turns=1, most_laps=2, network_error=0.022, useful_gain=0.0)
FINAL = Stage(turns=5, most_laps=8, network_error=0.0, useful_gain=0.016)


@compiled
def _enter_moves(searcher: Searcher) -> int:
    """List the likeliest moves of the position that the policy last read, and count them."""
    probabilities = searcher.policy.work[forward.PROBABILITIES_AT :]
    for place in range(MOST_ENTRANTS):
        likeliest = 0
        for slot in range(SLOTS):
            if probabilities[slot] > probabilities[likeliest]:
                likeliest = slot
        if probabilities[likeliest] < LEAST_PROBABILITY:
            return place
        entrant = searcher.entrants[place]
        entrant.action = forward.slot_action(searcher.policy, likeliest)
        entrant.prior, entrant.racing = PRIOR * log(probabilities[likeliest]), True
        probabilities[likeliest] = 0
    return MOST_ENTRANTS


@compiled
def _ceiling(searcher: Searcher, view: ViewRecord, action: int) -> float:
    """The highest payoff that a move can have.

    This keeps a near-certain knock ahead of a noisy gamble.
    """
    stakes = searcher.stakes[0]
    room = best_chance(searcher, view, action) - (1 - stakes.chance if view.seat else stakes.chance)
    is_decided = stakes.per_point < 2 * TIE_BREAK
    if stakes.has_tally or is_decided:
        return np.inf
    return (room + TIE_BREAK * stakes.typical_points) / stakes.swing


@compiled
def _run_lap(searcher: Searcher, view: ViewRecord, stream: Stream, turns: int) -> None:
    entrants, deal = searcher.entrants[: searcher.entered[0]], searcher.games[DEAL]
    for _ in range(DEALS_A_LAP):
        deal_again(searcher, view, stream)
        for entrant in entrants:
            if entrant.racing:
                entrant.gain = playout(searcher, entrant.action, turns).payoff
                if not ends_round(view.table, entrant.action) and entrant.action < KNOCK:
                    risk = danger(searcher.hands, entrant.action - DISCARD)
                    entrant.gain -= feeding_luck(deal, entrant.action, risk) if risk else 0.0
                entrant.total += entrant.gain
        for entrant in entrants:
            for place in range(len(entrants)):
                entrant.squared_gaps[place] += (entrant.gain - entrants[place].gain) ** 2


@compiled
def _score(entrant: EntrantRecord, deals: int) -> float:
    return min(entrant.total / deals, entrant.ceiling) + entrant.prior


@compiled
def _drop_hopeless(searcher: Searcher, stage: Stage, deals: int) -> tuple[int, int]:
    """Return the leader's place, and how many moves are still in the race."""
    entrants, leading, best, racing = searcher.entrants, 0, -np.inf, 1
    for place in range(searcher.entered[0]):
        if entrants[place].racing and _score(entrants[place], deals) > best:
            leading, best = place, _score(entrants[place], deals)
    for place in range(searcher.entered[0]):
        entrant = entrants[place]
        if entrant.racing and place != leading:
            gap = (entrant.total - entrants[leading].total) / deals
            variance = max(entrant.squared_gaps[leading] / deals - gap**2, 0) / (deals - 1)
            error = np.sqrt(variance + stage.network_error**2)
            entrant.racing = _score(entrant, deals) - best + HOPE * error > stage.useful_gain
            racing += int64(entrant.racing)
    return leading, racing


@compiled
def race_moves(
    searcher: Searcher, view: ViewRecord, stream: Stream, budget: int
) -> tuple[int, int]:
    """The best move that this budget finds, and the playouts that it took."""
    best = forward.best_move(searcher.policy, view)
    searcher.entered[0] = 0
    if best == EMPTY:
        return best, 0
    winning = sure_win(view)
    if winning != NO_ACTION:
        return winning, 0
    racing = searcher.entered[0] = _enter_moves(searcher)
    if racing < 2:
        return best, 0
    consider(searcher, view)
    spent = 0
    for stage in (HEATS, FINAL):
        for entrant in searcher.entrants[: searcher.entered[0]]:
            entrant.ceiling = _ceiling(searcher, view, entrant.action)
            entrant.total = 0
            for place in range(MOST_ENTRANTS):
                entrant.squared_gaps[place] = 0
        for lap in range(1, stage.most_laps + 1):
            playouts = racing * DEALS_A_LAP * stage.turns // PRICING_TURNS
            if racing == 1 or spent + playouts > budget:
                return best, spent
            _run_lap(searcher, view, stream, stage.turns)
            leading, racing = _drop_hopeless(searcher, stage, lap * DEALS_A_LAP)
            best, spent = searcher.entrants[leading].action, spent + playouts
    return best, spent


@compiled
def grandmaster_move(searcher: Searcher, view: ViewRecord, stream: Stream) -> int:
    return race_moves(searcher, view, stream, WHOLE_RACE)[0]

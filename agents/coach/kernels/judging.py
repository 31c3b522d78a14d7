"""A finished round, one step a call: what each choice cost, and what the cards gave.

A cost comes from the mover's view alone. The chance of winning and the worth are followed with both
hands seen, and whatever part of their change the costs do not explain is luck.
"""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.actions import TAKE
from gin_env.core.cards import CARDS, HAND_SIZE
from gin_env.core.chance import random_below
from gin_env.core.jit import compiled
from gin_env.core.past import forget
from gin_env.core.state import MOVE_CAPACITY, MUST_DRAW, NOBODY, ROUND_OVER, GameRecord, ViewRecord
from gin_env.core.transition import deal, step
from gin_env.core.view import observe

from ...model.stakes import has_tally
from ...search import Searcher, appraise
from ...search.prices import NO_ACTION
from .advice import choose, compare, seed_stream
from .prices import describe, match_worth
from .reasons import blame
from .records import (
    AS_SEEN,
    COSTLIEST,
    Grade,
    StepRecord,
    Steps,
    SummaryRecord,
    Workspace,
)
from .skill import weigh_error

ROUND_BUDGET = 24_000
"""The playouts for a round's review, for both seats together."""
MISTAKE, BIG_MISTAKE, BLUNDER = 0.01, 0.03, 0.08
"""The least cost of each grade, as a share of what the match is worth."""
NOTABLE_COST, NOTABLE_LUCK = 0.002, 0.03
"""The least cost and the least lead in luck that a summary mentions, as such shares too."""
REDEALS = 32
"""How often each hand is dealt a new rival, to tell whose luck a deal was."""


@compiled
def review_step(
    searcher: Searcher,
    game: GameRecord,
    actions: NDArray[np.int64],
    index: int,
    seat: int,
    advised: int,
    budget: int,
    seed: int,
    work: Workspace,
    steps: Steps,
) -> None:
    """Fill `steps[index]` for the reviewed `seat`.

    Step 0 is the deal. Step n judges `actions[n - 1]`, and then makes that move in `game`.
    """
    this = steps[index]
    if index == 0:
        _clear(this)
        forget(game)
        _review_deal(searcher, game, seat, seed, work, this)
        return

    mover, action, view = int64(game.table.to_move), actions[index - 1], work.views[AS_SEEN]
    this.before, this.worth_before = steps[index - 1].after, steps[index - 1].worth_after
    work.box_lead[0] = game.boxes[mover] - game.boxes[1 - mover]
    observe(game, mover, view)
    allowed = _allowance(steps, index, mover, len(actions), budget)
    judge_move(searcher, view, action, advised, allowed, seed, work, this)
    if this.grade and index < len(actions) and actions[index] == TAKE:
        blame(view, this, True, work)
    step(game, action)
    this.after, this.worth_after = appraise(searcher, game, seat)
    sign = 1 if mover == seat else -1
    this.luck[mover] = sign * (this.after - this.before) + this.played.win_cost
    this.worth_luck[mover] = sign * (this.worth_after - this.worth_before) + this.played.worth_cost
    this.luck[1 - mover] = this.worth_luck[1 - mover] = 0


@compiled
def judge_move(
    searcher: Searcher,
    view: ViewRecord,
    action: int,
    advised: int,
    budget: int,
    seed: int,
    work: Workspace,
    this: StepRecord,
) -> None:
    """Set a legal move against the best one, from the mover's view alone."""
    judge_within(searcher, view, action, advised, budget // 2, budget // 2, seed, work, this)


@compiled
def judge_within(
    searcher: Searcher,
    view: ViewRecord,
    action: int,
    advised: int,
    to_choose: int,
    to_price: int,
    seed: int,
    work: Workspace,
    this: StepRecord,
) -> None:
    """`judge_move`, with one budget to choose the best move, and another to price the two."""
    _clear(this)
    this.seat = view.seat
    if view.table.phase == MUST_DRAW:
        describe(view, action, this.played)
        return
    legal, spent = choose(searcher, view, advised, to_choose, seed, work)
    priced, more = compare(searcher, legal, 2, advised, action, to_price, work)
    this.coach, this.played, this.playouts = work.moves[0], work.moves[priced - 1], spent + more
    if priced > 1:
        grade(this)
        blame(view, this, False, work)
    weigh_error(view, work.beliefs, this)


@compiled
def _clear(this: StepRecord) -> None:
    this.played.action = this.coach.action = NO_ACTION
    this.grade = this.fault.fact = this.detail.fact = this.playouts = this.leak = this.error = 0
    this.unit = 0
    this.sure = this.decision = False


@compiled
def grade(this: StepRecord) -> None:
    """Grade a move by the size of its cost alone. `sure` says whether that is beyond its margin.

    Both are first rounded as a player sees them: to 0.1%, or to 0.1 points of a tally.
    """
    played = this.played
    scale = 10 if played.has_tally else 1000
    cost = np.floor(scale * played.worth_cost + 0.5) / scale
    margin = np.floor(scale * played.worth_cost_margin + 0.5) / scale
    share = cost / played.match_worth
    size = int64(share >= MISTAKE) + int64(share >= BIG_MISTAKE) + int64(share >= BLUNDER)
    this.grade = Grade.BETTER.value if share <= -MISTAKE else Grade.CLOSE.value + size
    this.sure = abs(cost) > margin


@compiled
def sum_up(steps: Steps, seat: int, summary: SummaryRecord) -> None:
    """Sum up the steps of one round, or of a whole match, for the reviewed `seat`."""
    whole = steps[0].played.match_worth
    summary.choices = summary.agreed = summary.mistakes = 0
    for each in range(2):
        luck = cost = squares = worth_luck = worth_cost = worth_squares = 0.0
        for this in steps:
            luck += this.luck[each]
            worth_luck += this.worth_luck[each]
            if this.seat == each:
                cost += this.played.win_cost
                squares += this.played.win_cost_margin**2
                worth_cost += this.played.worth_cost
                worth_squares += this.played.worth_cost_margin**2
        summary.luck[each], summary.worth_luck[each] = luck, worth_luck
        summary.cost[each], summary.worth_cost[each] = cost, worth_cost
        summary.cost_margin[each] = np.sqrt(squares)
        summary.worth_cost_margin[each] = np.sqrt(worth_squares)
    for rank in range(COSTLIEST):
        summary.costliest[rank] = -1
    for index in range(len(steps)):
        this = steps[index]
        if this.seat == seat and this.coach.action != NO_ACTION:
            summary.choices += 1
            summary.agreed += this.coach.action == this.played.action
            summary.mistakes += this.grade >= Grade.MISTAKE.value
            if this.played.worth_cost >= NOTABLE_COST * whole:
                _rank_cost(steps, index, summary)
    margin = np.sqrt(summary.worth_cost_margin[0] ** 2 + summary.worth_cost_margin[1] ** 2)
    summary.luckier = _ahead(summary.worth_luck[0] - summary.worth_luck[1], NOTABLE_LUCK * whole)
    saved = summary.worth_cost[1] - summary.worth_cost[0]
    summary.stronger = _ahead(saved, max(margin, NOTABLE_COST * whole))


@compiled
def _ahead(lead: float, least: float) -> int:
    """The seat that leads by more than `least`, or NOBODY. `lead` is seat 0's."""
    return 0 if lead > least else 1 if lead < -least else NOBODY


@compiled
def _rank_cost(steps: Steps, index: int, summary: SummaryRecord) -> None:
    """Insert a step among the costliest, if it belongs there."""
    for rank in range(COSTLIEST):
        held = int64(summary.costliest[rank])
        if held < 0 or steps[held].played.worth_cost < steps[index].played.worth_cost:
            summary.costliest[rank], index = index, held
        if index < 0:
            return


@compiled
def _allowance(steps: Steps, index: int, mover: int, moves: int, budget: int) -> int:
    """One move's budget: twice an even share of what its seat has left, as most need far less."""
    left = budget // 2
    for earlier in range(1, index):
        left -= steps[earlier].playouts * (steps[earlier].seat == mover)
    return 2 * max(left, 0) // ((moves - index) // 2 + 2)


@compiled
def _review_deal(
    searcher: Searcher, game: GameRecord, seat: int, seed: int, work: Workspace, this: StepRecord
) -> None:
    """Share the deal's luck between the hands, by dealing again around each in turn."""
    seed_stream(work, seed, MOVE_CAPACITY)
    first, other = int64(game.table.first), work.games[0]
    lead = worth_lead = 0.0  # What the seat's own hand gives it, less what the rival's hand does.
    for kept in range(2):
        work.games[0] = game
        start = HAND_SIZE if kept == first else 0
        for _ in range(REDEALS):
            for place in range(start, start + HAND_SIZE):
                # Swap with a later card of this hand, or with one of the stock.
                pick = place + random_below(
                    work.stream, start + HAND_SIZE - place + game.table.stock
                )
                if pick >= start + HAND_SIZE:
                    pick += CARDS - game.table.stock - start - HAND_SIZE
                other.deck[place], other.deck[pick] = other.deck[pick], other.deck[place]
            deal(other, first)
            chance, worth = appraise(searcher, other, seat)
            weight = (1 if kept == seat else -1) / REDEALS
            lead, worth_lead = lead + weight * chance, worth_lead + weight * worth
    other.table.phase = ROUND_OVER  # Between rounds, the scores alone count.
    this.seat, this.played.match_worth = NOBODY, match_worth(game.table.rules)
    this.played.has_tally = has_tally(game.table.rules)
    this.before, this.worth_before = appraise(searcher, other, seat)
    this.after, this.worth_after = appraise(searcher, game, seat)
    gain, worth_gain = this.after - this.before, this.worth_after - this.worth_before
    this.luck[seat], this.luck[1 - seat] = (lead + gain) / 2, (lead - gain) / 2
    this.worth_luck[seat] = (worth_lead + worth_gain) / 2
    this.worth_luck[1 - seat] = (worth_lead - worth_gain) / 2

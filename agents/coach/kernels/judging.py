"""A finished round, one step a call: what each choice cost, and what the cards gave.

A cost comes from the mover's view alone. The chance of winning is followed with both hands seen,
and whatever part of its change the costs do not explain is luck.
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

from ...search import Searcher, appraise
from ...search.prices import NO_ACTION
from .advice import choose, compare, seed_stream
from .prices import describe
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
"""Playouts, for both seats together."""
MISTAKE, BIG_MISTAKE, BLUNDER = 0.01, 0.03, 0.08
"""The least cost of each grade, in the chance of winning the match."""
NOTABLE_COST = 0.002
NOTABLE_LUCK = 0.03
REDEALS = 32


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
    """Fill `steps[index]`: the deal for 0, and after that each move, which is made in `game`."""
    this = steps[index]
    if index == 0:
        _clear(this)
        forget(game)
        _review_deal(searcher, game, seat, seed, work, this)
        return

    mover, action, view = int64(game.table.to_move), actions[index - 1], work.views[AS_SEEN]
    this.seat, this.before = mover, steps[index - 1].after
    observe(game, mover, view)
    allowed = _allowance(steps, index, len(actions), budget)
    judge_move(searcher, view, action, advised, allowed, seed, work, this)
    if this.grade and index < len(actions) and actions[index] == TAKE:
        blame(view, this, True, work)
    step(game, action)
    this.after = appraise(searcher, game, seat)[0]
    gain = this.after - this.before if mover == seat else this.before - this.after
    this.luck[mover], this.luck[1 - mover] = gain + this.played.win_cost, 0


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
    """`judge_move`, with a budget for each half of the work."""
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
    """By size alone, and as it is shown, to a tenth of a percent. The margin is told apart."""
    cost = np.floor(1000 * this.played.win_cost + 0.5) / 1000
    margin = np.floor(1000 * this.played.win_cost_margin + 0.5) / 1000
    size = int64(cost >= MISTAKE) + int64(cost >= BIG_MISTAKE) + int64(cost >= BLUNDER)
    this.grade = Grade.BETTER.value if cost <= -MISTAKE else Grade.CLOSE.value + size
    this.sure = abs(cost) > margin


@compiled
def sum_up(steps: Steps, seat: int, summary: SummaryRecord) -> None:
    """Of one round's steps, or of a whole match's."""
    summary.start, summary.end = steps[0].before, steps[len(steps) - 1].after
    summary.choices = summary.agreed = summary.mistakes = 0
    for each in range(2):
        luck = cost = squares = 0.0
        for this in steps:
            luck += this.luck[each]
            if this.seat == each:
                cost += this.played.win_cost
                squares += this.played.win_cost_margin**2
        summary.luck[each], summary.cost[each] = luck, cost
        summary.cost_margin[each] = np.sqrt(squares)
    for rank in range(COSTLIEST):
        summary.costliest[rank] = -1
    for index in range(len(steps)):
        this = steps[index]
        if this.seat == seat and this.coach.action != NO_ACTION:
            summary.choices += 1
            summary.agreed += this.coach.action == this.played.action
            summary.mistakes += this.grade >= Grade.MISTAKE.value
            if this.played.win_cost >= NOTABLE_COST:
                _rank_cost(steps, index, summary)
    margin = np.sqrt(summary.cost_margin[0] ** 2 + summary.cost_margin[1] ** 2)
    summary.luckier = _ahead(summary.luck[0] - summary.luck[1], NOTABLE_LUCK)
    summary.stronger = _ahead(summary.cost[1] - summary.cost[0], max(margin, NOTABLE_COST))


@compiled
def _ahead(lead: float, least: float) -> int:
    return 0 if lead > least else 1 if lead < -least else NOBODY


@compiled
def _rank_cost(steps: Steps, index: int, summary: SummaryRecord) -> None:
    for rank in range(COSTLIEST):
        held = int64(summary.costliest[rank])
        if held < 0 or steps[held].played.win_cost < steps[index].played.win_cost:
            summary.costliest[rank], index = index, held
        if index < 0:
            return


@compiled
def _allowance(steps: Steps, index: int, moves: int, budget: int) -> int:
    """Twice an even share of what the mover has left, since most choices need far less."""
    left = budget // 2
    for earlier in range(1, index):
        left -= steps[earlier].playouts * (steps[earlier].seat == steps[index].seat)
    return 2 * max(left, 0) // ((moves - index) // 2 + 2)


@compiled
def _review_deal(
    searcher: Searcher, game: GameRecord, seat: int, seed: int, work: Workspace, this: StepRecord
) -> None:
    """Share the deal's luck between the hands, by dealing again around each in turn."""
    seed_stream(work, seed, MOVE_CAPACITY)
    first, other, lead = int64(game.table.first), work.games[0], 0.0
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
            lead += appraise(searcher, other, seat)[0] / REDEALS * (1 if kept == seat else -1)
    other.table.phase = ROUND_OVER
    this.seat, this.before = NOBODY, appraise(searcher, other, seat)[0]
    this.after = appraise(searcher, game, seat)[0]
    own = (this.after - this.before + lead) / 2
    this.luck[seat], this.luck[1 - seat] = own, own - (this.after - this.before)

"""What the memory of earlier rounds shows of a player, and what difference it makes to play.

A network gives no reasons. So a habit is counted in the record, a change is found by asking the
same policy again with the memory wiped, and the habit named is the most marked one that bears on
that change.
"""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.actions import BIG_GIN, DRAW, KNOCK, TAKE
from gin_env.core.cards import BIT, count
from gin_env.core.jit import compiled
from gin_env.core.melds import deadwood, unmelded
from gin_env.core.state import GIN, VOID, GameRecord, PastRoundRecord, ViewRecord
from gin_env.core.transition import step
from gin_env.core.view import observe

from ...model.dense import Network
from ...model.policy.forward import best_move
from ...search import Searcher, play_out
from ...search.choice import WHOLE_RACE, race_moves
from .advice import copy_without_memory, seed_stream
from .prices import describe
from .records import (
    AS_SEEN,
    CHANGES,
    DEALS_AT_ONCE,
    FORGETFUL,
    HABITS,
    Change,
    Habit,
    HabitRecord,
    ReadingRecord,
    Workspace,
)

# The catalogue's sentences quote these four.
EARLY_TURN = 6
LOW_DEADWOOD, HIGH_DEADWOOD = 5, 20
MANY_CARDS = 2

_USUAL = {
    Habit.EARLY_KNOCK: 0.22,
    Habit.KNOCK: 0.34,
    Habit.GIN: 0.15,
    Habit.LAY_LOW: 0.05,
    Habit.CAUGHT: 0.27,
    Habit.NO_PICKUP: 0.12,
    Habit.MANY_PICKUPS: 0.53,
    Habit.IDLE_PICKUP: 0.41,
    Habit.FED: 0.34,
}
USUAL = np.array([_USUAL.get(habit, 0.5) for habit in Habit])
"""By habit, the share of rounds in which `champion-1` shows it against itself."""
BEARING = 1.0
"""The standard deviations added for a habit of the same sort as the change: knocks, or cards."""
NOTEWORTHY = np.array([0, 8, 8, 3, 3, 1, 1, 0.5])
"""By change. One knock passed up says more than several discards."""
DEALS_FOR_A_TIP = 256
TIP_STANDARD_ERRORS = 1.5


@compiled
def count_habits(past: PastRoundRecord, seat: int, times: NDArray[np.int32]) -> None:
    """Add one to each habit that a seat showed in this round."""
    ended, took, shown = past.knocker == seat, past.took[seat], past.shown[seat]
    knocked, defended = ended and past.kind < GIN, past.kind != VOID and not ended
    times[Habit.EARLY_KNOCK.value] += knocked and past.turns <= 2 * EARLY_TURN
    times[Habit.KNOCK.value] += knocked
    times[Habit.GIN.value] += ended and not knocked
    times[Habit.LAY_LOW.value] += defended and deadwood(shown) <= LOW_DEADWOOD
    times[Habit.CAUGHT.value] += defended and deadwood(shown) >= HIGH_DEADWOOD
    times[Habit.NO_PICKUP.value] += took == 0
    times[Habit.MANY_PICKUPS.value] += count(took) >= MANY_CARDS
    times[Habit.IDLE_PICKUP.value] += shown != 0 and took & ~(shown ^ unmelded(shown)) != 0
    times[Habit.FED.value] += count(past.took[1 - seat] & past.threw[seat]) >= MANY_CARDS


@compiled
def _is_a_knock(action: int) -> bool:
    return KNOCK <= action < DRAW or action == BIG_GIN


@compiled
def _change(hand: int, sound: int, made: int) -> int:
    if _is_a_knock(made) != _is_a_knock(sound):
        return (Change.KNOCKED if _is_a_knock(made) else Change.HELD_ON).value
    if TAKE in (sound, made):
        return (Change.TOOK if made == TAKE else Change.LEFT).value
    if _is_a_knock(made):
        return Change.NONE.value
    more = deadwood(hand ^ BIT[made]) - deadwood(hand ^ BIT[sound])
    return (Change.KEPT if more > 0 else Change.SHED if more < 0 else Change.OTHER).value


@compiled
def _name_habit(times: NDArray[np.int32], rounds: int, change: int, habit: HabitRecord) -> None:
    habit.kind, habit.times, habit.count, most = Habit.NONE.value, 0, rounds, 0.0
    for kind in range(1, HABITS):
        expected = rounds * USUAL[kind]
        marked = (times[kind] - expected) / np.sqrt(expected * (1 - USUAL[kind]))
        bears = (kind <= Habit.CAUGHT.value) == (change <= Change.KNOCKED.value)
        if marked > 0 and marked + BEARING * bears > most:
            habit.kind, habit.times, most = kind, times[kind], marked + BEARING * bears


@compiled
def follow_reading(
    network: Network,
    game: GameRecord,
    actions: NDArray[np.int64],
    reader: int,
    work: Workspace,
    reading: ReadingRecord,
) -> None:
    """Play a whole round in `game`, and add it to what the seat `reader` made of the other."""
    view = work.views[AS_SEEN]
    for action in actions:
        if game.table.to_move == reader and game.remembered:
            observe(game, reader, view)
            copy_without_memory(view, work)
            sound = best_move(network, work.views[FORGETFUL])
            # A search's own departures from the policy are no reading.
            if action != sound and action == best_move(network, view):
                reading.times_by_change[_change(view.hand, sound, action)] += 1
        step(game, action)

    changes = reading.times_by_change
    reading.change = Change.NONE.value
    for change in range(1, CHANGES):
        if (
            changes[change] * NOTEWORTHY[change]
            > changes[reading.change] * NOTEWORTHY[reading.change]
        ):
            reading.change = change
    reading.times = changes[reading.change]
    # The habit is picked from the rounds that the reader had seen, and then counted over them all.
    habit = reading.habit
    _name_habit(reading.times_by_habit, int64(reading.rounds), int64(reading.change), habit)
    reading.rounds += 1
    count_habits(game.past[game.remembered - 1], 1 - reader, reading.times_by_habit)
    habit.times, habit.count = reading.times_by_habit[habit.kind], reading.rounds


@compiled
def _is_ahead(
    searcher: Searcher, view: ViewRecord, action: int, other: int, work: Workspace
) -> bool:
    """On fresh deals, by more than their luck explains."""
    work.actions[0], work.actions[1] = action, other
    total = squares = 0.0
    for _ in range(DEALS_FOR_A_TIP // DEALS_AT_ONCE):
        play_out(
            searcher, view, work.actions[:2], DEALS_AT_ONCE, work.stream, work.wins, work.points
        )
        for first in range(0, 2 * DEALS_AT_ONCE, 2):
            lead = work.wins[first] - work.wins[first + 1]
            total, squares = total + lead, squares + lead * lead
    return total > TIP_STANDARD_ERRORS * np.sqrt(squares)


@compiled
def read_rival(searcher: Searcher, view: ViewRecord, seed: int, work: Workspace) -> int:
    """After `advise`: 1 if the memory makes another move clearly best, with `work.tips` filled."""
    sound, tip = int64(work.moves[0].action), work.tips[0]
    if not view.remembered:
        return 0
    seed_stream(work, seed, int64(view.table.moves))
    read = race_moves(searcher, view, work.stream, WHOLE_RACE)[0]
    if read == sound:
        return 0
    seed_stream(work, seed, int64(view.table.moves))
    if read == race_moves(searcher, work.views[FORGETFUL], work.stream, WHOLE_RACE)[0]:
        return 0
    if not _is_ahead(searcher, view, read, sound, work):
        return 0
    for kind in range(HABITS):
        work.times_by_habit[kind] = 0
    for place in range(view.remembered):
        count_habits(view.past[place], 1 - view.seat, work.times_by_habit)
    describe(view, read, tip.move)
    change = _change(view.hand, sound, read)
    _name_habit(work.times_by_habit, int64(view.remembered), change, tip.habit)
    return 1

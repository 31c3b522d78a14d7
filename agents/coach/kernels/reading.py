"""What the memory of earlier rounds shows of a player, and what difference it makes to play.

A network gives no reasons. So a habit is counted in the record, a change is found by asking the
same policy again with the memory wiped, and the habit named is the most marked one that bears on
that change. What the change gained is found by playing the round again without it.
"""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.actions import BIG_GIN, DRAW, KNOCK
from gin_env.core.cards import count
from gin_env.core.jit import compiled
from gin_env.core.melds import deadwood, unmelded
from gin_env.core.state import GIN, ROUND_OVER, VOID, GameRecord, PastRoundRecord, ViewRecord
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
"""For each habit, the share of rounds in which `champion-1` shows it against itself."""
BEARING = 1.0
"""The standard deviations added for a habit of the same sort as the change: knocks, or cards."""
_ANSWERED = {
    Change.HELD_ON: (Habit.EARLY_KNOCK, Habit.KNOCK, Habit.CAUGHT),
    Change.KNOCKED: (Habit.GIN, Habit.LAY_LOW, Habit.CAUGHT),
}
ANSWERS = np.array([[habit in _ANSWERED.get(change, ()) for habit in Habit] for change in Change])
"""Shape (CHANGES, HABITS): whether a change makes sense as an answer to a habit."""
FEWEST_TIMES = 2
"""The rounds that must show a habit before a player is told of it."""
NOTABLE_POINTS = 3
"""What a change must have gained the rival before a player is told of it."""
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
def _change(sound: int, made: int) -> int:
    if _is_a_knock(made) == _is_a_knock(sound):
        return Change.NONE.value
    return (Change.KNOCKED if _is_a_knock(made) else Change.HELD_ON).value


@compiled
def _how_marked(times: NDArray[np.int32], rounds: int, habit: int) -> float:
    """By how many standard deviations a habit is more frequent than usual."""
    expected = rounds * USUAL[habit]
    return (times[habit] - expected) / np.sqrt(expected * (1 - USUAL[habit]))


@compiled
def _name_habit(times: NDArray[np.int32], rounds: int, change: int, habit: HabitRecord) -> None:
    habit.kind, habit.times, habit.count, most = Habit.NONE.value, 0, rounds, 0.0
    for kind in range(1, HABITS):
        marked = _how_marked(times, rounds, kind)
        bears = (kind <= Habit.CAUGHT.value) == (change != Change.NONE.value)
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
    view, change, lead_without = work.views[AS_SEEN], Change.NONE.value, 0
    for action in actions:
        if game.table.to_move == reader and game.remembered and not change:
            observe(game, reader, view)
            copy_without_memory(view, work)
            sound = best_move(network, work.views[FORGETFUL])
            # Where a search overrules the policy, the memory is not the cause.
            if _change(sound, action) and action == best_move(network, view):
                change = _change(sound, action)
                lead_without = _lead_after_round(network, game, sound, reader, work)
        step(game, action)

    if change:
        reading.points_by_change[change] += _lead(game, reader) - lead_without
        _find_answered_habit(reading, change)
    reading.change, most = Change.NONE.value, NOTABLE_POINTS - 1
    for each in range(1, CHANGES):
        if reading.habit_by_change[each] and reading.points_by_change[each] > most:
            reading.change, most = each, int64(reading.points_by_change[each])
    reading.rounds += 1
    count_habits(game.past[game.remembered - 1], 1 - reader, reading.times_by_habit)


@compiled
def _lead(game: GameRecord, seat: int) -> int:
    return int64(game.table.scores[seat]) - int64(game.table.scores[1 - seat])


@compiled
def _lead_after_round(
    network: Network, game: GameRecord, action: int, seat: int, work: Workspace
) -> int:
    """A seat's lead, had it made this move and the policy then finished the round for both."""
    work.games[0] = game
    other, view = work.games[0], work.views[AS_SEEN]
    step(other, action)
    while other.table.phase < ROUND_OVER:
        observe(other, int64(other.table.to_move), view)
        copy_without_memory(view, work)
        step(other, best_move(network, work.views[FORGETFUL]))
    return _lead(other, seat)


@compiled
def _find_answered_habit(reading: ReadingRecord, change: int) -> None:
    """Note the most marked habit that this change answers, in the rounds seen before it."""
    most = 0.0
    for habit in range(1, HABITS):
        marked = _how_marked(reading.times_by_habit, int64(reading.rounds), habit)
        is_repeated = reading.times_by_habit[habit] >= FEWEST_TIMES
        if ANSWERS[change, habit] and is_repeated and marked > most:
            reading.habit_by_change[change], most = habit, marked


@compiled
def _is_ahead(
    searcher: Searcher, view: ViewRecord, action: int, other: int, work: Workspace
) -> bool:
    """Whether `action` beats `other` on fresh deals, by more than their luck explains."""
    work.actions[0], work.actions[1] = action, other
    total = squares = 0.0
    for _ in range(DEALS_FOR_A_TIP // DEALS_AT_ONCE):
        play_out(
            searcher,
            view,
            work.actions[:2],
            DEALS_AT_ONCE,
            work.stream,
            work.wins,
            work.points,
            work.worths,
        )
        for first in range(0, 2 * DEALS_AT_ONCE, 2):
            lead = work.wins[first] - work.wins[first + 1]
            if searcher.stakes[0].has_tally:
                lead = work.worths[first] - work.worths[first + 1]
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
    change = _change(sound, read)
    _name_habit(work.times_by_habit, int64(view.remembered), change, tip.habit)
    return 1

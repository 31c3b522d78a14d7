"""A match's memory of its finished rounds. It holds only what both seats saw."""

from .actions import TAKE
from .cards import BIT
from .jit import compiled
from .state import (
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    MEMORY,
    VOID,
    GameRecord,
    PastRoundRecord,
    ViewRecord,
)

Remembering = GameRecord | ViewRecord


@compiled
def remember_round(game: GameRecord) -> None:
    """Add the round that has just ended. If the memory is full, the oldest is dropped."""
    if game.remembered == MEMORY:
        game.remembered -= 1
        for place in range(game.remembered):
            game.past[place] = game.past[place + 1]
    past, result = game.past[game.remembered], game.result
    game.remembered += 1
    past.kind, past.knocker, past.winner = result.kind, result.knocker, result.winner
    past.points, past.turns = result.points, game.table.turns
    for seat in range(2):
        past.shown[seat] = 0 if result.kind == VOID else game.hands[seat]
        past.took[seat], past.threw[seat] = 0, game.table.discarded[seat]
    for move in range(game.table.moves):
        if game.log[move, LOG_ACTION] == TAKE:
            past.took[game.log[move, LOG_SEAT]] |= BIT[game.log[move, LOG_CARD]]


@compiled
def _clear(past: PastRoundRecord) -> None:
    for seat in range(2):
        past.shown[seat] = past.took[seat] = past.threw[seat] = 0
    past.points = past.turns = past.kind = past.knocker = past.winner = 0


@compiled
def forget(holder: Remembering) -> None:
    """Clear a game's or a view's memory, so that players read nothing from it."""
    for place in range(holder.remembered):
        _clear(holder.past[place])
    holder.remembered = 0


@compiled
def copy_memory(source: Remembering, target: Remembering) -> None:
    """Replace all that `target` remembers, and its count of rounds, with those of `source`."""
    for place in range(max(source.remembered, target.remembered)):
        target.past[place] = source.past[place]
    target.remembered, target.rounds = source.remembered, source.rounds

"""What a rival noticed of the player in a match, and what it did about it."""

import numpy as np

from gin_env.errors import whole_number
from gin_env.game.notation import parse_move
from gin_env.game.record import Record

from ..model.policy.agent import PolicyAgent
from .adviser import buffers_for
from .kernels.reading import follow_reading
from .kernels.records import READING
from .text.words import entry, phrase


def noticed(policy: PolicyAgent, record: Record, reader: int) -> str:
    """Tell the other seat a habit that cost it points, and what to try instead; or else nothing.

    `policy` played the seat `reader`, or guided the search that did.
    """
    reader, reading = whole_number(reader, "a seat", 0, 1), np.zeros(1, READING)[0]
    if record.rules.is_small:
        return ""
    game, network, (_, work) = record.start(), policy.network.copy(), buffers_for("")
    for played in record.rounds[: len(record.replay().results)]:
        actions = np.array([parse_move(move) for move in played.moves], np.int64)
        follow_reading(network, game.state.copy()[0], actions, reader, work, reading)
        for move in played.moves:
            game.play(move)
    if not (change := reading["change"]):
        return ""
    habit = entry("habits", reading["habit_by_change"][change])
    return phrase(
        "noticed",
        habit=habit["you"],
        change=entry("changes", change),
        points=reading["points_by_change"][change],
        advice=habit["advice"],
    )

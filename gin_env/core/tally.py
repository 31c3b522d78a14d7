"""The final tally of a match: the rounds' points, and the bonuses that are added at its end."""

from numba import int64

from .jit import compiled
from .state import GameRecord


@compiled
def tally(game: GameRecord, seat: int) -> tuple[int, int, int, int]:
    """One seat's points from rounds, for a shutout, for its boxes, and for winning the match.

    A box is a round in which the seat scored.
    """
    scores, rules, won = game.table.scores, game.table.rules, game.winner == seat
    points = int64(scores[seat])
    shutout = points if won and rules.shutout_doubles and scores[1 - seat] == 0 else 0
    boxes = int64(game.boxes[seat]) * rules.box_bonus
    return points, shutout, boxes, int64(rules.game_bonus if won else 0)


@compiled
def final_score(game: GameRecord, seat: int) -> int:
    points, shutout, boxes, game_bonus = tally(game, seat)
    return points + shutout + boxes + game_bonus

"""A reward for a language model's reply, for RL on single positions."""

from gin_agents.coach import rate_moves
from gin_env import View

WORST_POINTS = 10


def reward(view: View, reply: str) -> float:
    """1 for the coach's move, falling to 0 as it loses points, and -1 for no legal move."""
    move = view.find_move(reply)
    if move is None:
        return -1.0
    points_lost = rate_moves([(view, move)]).error_rate
    return 1 - min(points_lost / WORST_POINTS, 1)

"""Your own agent. Try it with: gin-rummy evaluate py:examples/my_agent.py:play simple"""

from gin_env import View, deadwood


def play(view: View) -> str:
    """Take a card that melds, keep the least deadwood, and knock at the first chance."""
    moves = view.legal_moves()
    if "big-gin" in moves:
        return "big-gin"
    if view.phase != "discard":
        melds = deadwood([*view.hand, *view.pile[-1:]]) < deadwood(view.hand)
        return "take" if melds and "take" in moves else next(m for m in moves if m != "take")

    def cost(move: str) -> tuple[int, bool]:
        verb, card = move.split()
        return deadwood(held for held in view.hand if held != card), verb != "knock"

    return min(moves, key=cost)

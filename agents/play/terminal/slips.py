"""The question to ask before a move that may be a slip of the finger."""

from gin_env.game.notation import pretty_card
from gin_env.game.view import Phase, View

from .commands import Move, best_throw, claims_big_gin, deadwood_without


def second_thought(move: Move, view: View, at_keyboard: bool) -> str | None:
    """A yes-or-no question, or None if the move can be played at once.

    A move typed in full is taken at its word, unless a person is about to pass up gin.
    """
    if view.phase != Phase.DISCARD or (move.in_full and not at_keyboard):
        return None
    if move.text == "big-gin":
        question = "Gin pays more than big gin here: type gin to claim it. Go big gin?"
        return None if claims_big_gin(view) else question
    verb, card = move.text.split()
    best = best_throw(view)
    left, least = deadwood_without(card, view), deadwood_without(best, view)
    knocking = verb == "knock"
    action = f"Knock with {left} deadwood, throwing" if knocking else "Play on, and discard"
    question = f"{action} {pretty_card(card)}?"
    if claims_big_gin(view):
        return f"You have big gin: type gin to claim it. {question}"
    if least == 0:
        return None if knocking and left == 0 else f"You have gin: type gin to claim it. {question}"
    if move.in_full or least > view.knock_limit:
        return None
    if not knocking:
        return f"You could knock with {least} deadwood: type knock. {question}"
    if left > least:
        return f"Throwing {pretty_card(best)} would leave only {least}. {question}"
    # A lone k may be the start of a king.
    return question if move.guessed else None

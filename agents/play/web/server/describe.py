"""A position as the routes describe it. The page's own js/engine/describe.js gives the same.

A round in play is described from the player's `View`, which cannot reach a hidden card.
"""

from dataclasses import asdict
from typing import Any

from gin_env import Game, View, arrange
from gin_env.core.cards import HAND_SIZE
from gin_env.game.notation import card_value

from ....narration import narrate, narrate_match, narrate_tally

YOU, RIVAL = 0, 1

Json = dict[str, Any]


def table(view: View) -> Json:
    legal, history = view.legal_moves(), view.history
    holding_eleven = view.to_move if view.phase == "discard" else None
    return {
        "phase": view.phase,
        "to_move": view.to_move,
        "hand": asdict(view.arrangement),
        "legal": legal,
        "discards": _discards(view, legal),
        "just_drawn": history[-1].card if holding_eleven == YOU else None,
        "just_taken": view.just_taken,
        "knock_limit": view.knock_limit,
        "pile": view.pile,
        "upcard": view.opening_upcard,
        "stock": view.stock_size,
        "draws_left": view.stock_size - view.rules.stock_reserve,
        "rival_cards": HAND_SIZE + (holding_eleven == RIVAL),
        "rival_known": view.rival_known,
        "history": [event._asdict() for event in history],
    }


def _discards(view: View, legal: list[str]) -> list[Json]:
    """Each card that may be thrown and the hand that it leaves, least deadwood first."""
    hand = view.hand
    options: list[Json] = []
    for card in sorted(hand, key=card_value, reverse=True):
        if f"discard {card}" in legal:
            left = arrange(other for other in hand if other != card)
            ending = ("knock" if left.deadwood else "gin") if f"knock {card}" in legal else None
            options.append({"card": card, "hand": asdict(left), "ending": ending})
    return sorted(options, key=lambda option: option["hand"]["deadwood"])


def result(game: Game, players: tuple[str, str]) -> Json:
    """The last finished round, with both hands face up."""
    outcome = game.results[-1]
    return asdict(outcome) | narrate(outcome, game.rules, players).to_json()


def standing(game: Game, players: tuple[str, str]) -> Json:
    return {
        "rules": game.rules.name or "custom",
        "target": game.rules.target_score,
        "scores": game.scores,
        "rounds": [
            {"kind": outcome.kind, "winner": outcome.winner, "points": outcome.points}
            for outcome in game.results
        ],
        "is_over": game.is_over,
        "winner": game.winner,
        "verdict": narrate_match(game.scores, game.winner, players) if game.is_over else None,
        "final_scores": game.final_scores,
        "tally": game.tally
        and [{"label": label, "points": points} for label, points in narrate_tally(game.tally)],
    }

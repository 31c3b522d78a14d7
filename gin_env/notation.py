"""Cards and moves as text: their names by id, and the ids of what a person has typed."""

from .game.notation import CARD_NAMES, MOVE_NAMES, parse_card, parse_cards, parse_move

__all__ = ["CARD_NAMES", "MOVE_NAMES", "parse_card", "parse_cards", "parse_move"]

"""Positions to analyse: one that a player types in, or one from a record."""

from dataclasses import replace

import numpy as np

from gin_env.core.cards import NO_CARD
from gin_env.core.state import blank_games, blank_views
from gin_env.errors import GinError, quote, whole_number
from gin_env.game.notation import CARD_NAMES, CardsLike, parse_cards, to_bitboard
from gin_env.game.record import Record
from gin_env.game.rules import RulesLike, require_full_game, resolve_rules
from gin_env.game.view import View

from ..narration import counted
from .adviser import COACH
from .kernels.positions import build_position
from .kernels.records import POSITION
from .text.words import entry, fill


def typed_position(
    hand: CardsLike,
    pile: CardsLike = (),
    rival_took: CardsLike = (),
    scores: tuple[int, int] = (0, 0),
    rules: RulesLike = "standard",
    just_took: CardsLike = (),
    upcard: CardsLike = (),
) -> View:
    """Seat 0's view, before its draw with ten cards and before its discard with eleven.

    Who threw which card is not given, so the view has the shortest round that leads to it. Without
    `upcard`, that round opens with the bottom of the pile, if it can.
    """
    position, in_force = np.zeros(1, POSITION)[0], resolve_rules(rules)
    require_full_game(in_force, COACH)
    position["rules"] = in_force.to_record()
    position["hand"] = to_bitboard(_cards("the hand", hand))
    thrown = _cards("the pile", pile)
    position["pile"][: len(thrown)], position["pile_size"] = thrown, len(thrown)
    position["rival_took"] = to_bitboard(_cards("the rival's pickups", rival_took))
    position["just_took"] = _one_card("the card just taken", just_took)
    position["upcard"] = _one_card("the opening upcard", upcard)
    if len(scores) != len(position["scores"]):
        raise GinError(f"the scores are yours and the rival's, not {quote(scores)}")
    most = in_force.target_score - 1
    position["scores"] = [whole_number(score, "a score", 0, most) for score in scores]
    views = blank_views(1)
    if problem := build_position(position, blank_games(1)[0], views[0]):
        values = {name: position[name] for name in ("count", "limit")}
        card = CARD_NAMES[position["culprit"]]
        raise GinError(fill(entry("problems", problem), values | {"card": card}))
    return View(views)


def recorded_position(
    record: Record, round_number: int | None = None, move_number: int | None = None
) -> tuple[View, int, int]:
    """The mover's view before a move, and the round's and the move's numbers, both from 1.

    The default is the move that is due, or the last of a round that is over.
    """
    whole = record.replay()
    if not record.rounds:
        raise GinError("this record has no rounds")
    if round_number is None:
        is_unplayed = move_number and len(record.rounds) > 1 and not record.rounds[-1].moves
        round_number = len(record.rounds) - bool(is_unplayed)
    if not 1 <= round_number <= len(record.rounds):
        held = counted(len(record.rounds), "round")
        raise GinError(f"there is no round {quote(round_number)}: the record has {held}")
    played = record.rounds[round_number - 1]
    last = len(played.moves) + (round_number > len(whole.results))
    move_number = last if move_number is None else move_number
    if not 1 <= move_number <= last:
        held = counted(len(played.moves), "move")
        raise GinError(f"there is no move {quote(move_number)}: round {round_number} has {held}")
    begun = replace(played, moves=played.moves[: move_number - 1])
    game = replace(record, rounds=(*record.rounds[: round_number - 1], begun)).replay()
    return game.view(game.to_move or 0), round_number, move_number


def _cards(place: str, cards: CardsLike) -> list[int]:
    try:
        return parse_cards(cards)
    except GinError as error:
        raise GinError(f"in {place}: {error}") from None


def _one_card(place: str, cards: CardsLike) -> int:
    card, *more = _cards(place, cards) or [NO_CARD]
    if more:
        raise GinError(f"{place} must be one card, not {1 + len(more)}")
    return card

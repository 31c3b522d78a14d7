"""`gin-engine/1` requests: a view as JSON, and the view again from that JSON."""

from typing import Any

from gin_env.core.actions import DRAW, KNOCK, PASS, TAKE
from gin_env.core.cards import BIT, NO_CARD
from gin_env.core.legal import is_legal
from gin_env.core.state import DISCARDING, ROUND_OVER, ViewRecord, blank_views
from gin_env.core.table import advance_table, open_table, top_discard
from gin_env.core.view import unseen
from gin_env.errors import GinError, quote
from gin_env.game.notation import (
    CARD_NAMES,
    MOVE_NAMES,
    card_ids,
    card_names,
    check_in_play,
    parse_card,
    parse_cards,
    parse_move,
    to_bitboard,
)
from gin_env.game.rules import Rules, checked_scores, resolve_rules
from gin_env.game.view import View
from gin_env.storage.jsontext import check_keys, check_version

from .previous import read_memory, write_memory

PROTOCOL = "gin-engine/1"
MAX_LINE_BYTES = 2**20

# A request names no seats, so a rebuilt view is always seat 0's.
ME, RIVAL = range(2)
_SEATS = {"me": ME, "rival": RIVAL}
_REQUIRED = ("rules", "scores", "first", "dealt", "upcard", "history")


def write_request(view: View, request_id: int) -> dict[str, Any]:
    seat, scores = view.seat, view.scores
    return {
        "protocol": PROTOCOL,
        "id": request_id,
        "rules": view.rules.to_json(),
        "scores": [scores[seat], scores[1 - seat]],
        "first": view.first == seat,
        "dealt": list(view.dealt),
        "upcard": view.opening_upcard,
        "history": [
            ["me", f"draw {card}" if move == "draw" else move] if mover == seat else ["rival", move]
            for mover, move, card in view.history
        ],
        "hand": list(view.hand),
        "legal": view.legal_moves(),
        **write_memory(view),
    }


def read_request(fields: dict[str, Any]) -> View:
    """The asked player's view. Any position that no real round could reach is refused."""
    check_version(fields, "protocol", PROTOCOL)
    check_keys(fields, _REQUIRED, optional=["previous"])
    view = _deal(fields)
    read_memory(fields, view)
    if not isinstance(fields["history"], list):
        raise GinError(f'"history" must be a list, not {quote(fields["history"])}')
    for number, entry in enumerate(fields["history"], 1):
        try:
            _follow(view, *_read_entry(entry))
        except GinError as error:
            raise GinError(f"history, move {number}: {error}") from None
    if view.to_move != ME:
        raise GinError("the history ends on the rival's turn")
    if fields.get("hand") is not None and card_names(_cards(fields, "hand")) != view.hand:
        raise GinError(f'"hand" differs from what the history gives: {" ".join(view.hand)}')
    return view


def _cards(fields: dict[str, Any], key: str) -> int:
    if not isinstance(fields[key], list | str):
        raise GinError(f'"{key}" must be a list of cards, not {quote(fields[key])}')
    try:
        return to_bitboard(parse_cards(fields[key]))
    except GinError as error:
        raise GinError(f'"{key}": {error}') from None


def _deal(fields: dict[str, Any]) -> View:
    rules, scores, first = resolve_rules(fields["rules"]), fields["scores"], fields["first"]
    try:
        scores = checked_scores(scores, rules)
    except GinError:
        raise GinError(
            f'"scores" must be two whole numbers from 0 to {rules.target_score - 1}, '
            f"not {quote(scores)}"
        ) from None
    if not isinstance(first, bool):
        raise GinError(f'"first" must be true or false, not {quote(first)}')
    dealt, upcard = _cards(fields, "dealt"), parse_card(fields["upcard"])
    if dealt.bit_count() != rules.hand_size:
        raise GinError(f'"dealt" needs {rules.hand_size} cards, not {dealt.bit_count()}')
    check_in_play([*card_ids(dealt), upcard], rules.deck)
    if dealt & BIT[upcard]:
        raise GinError(f'the upcard {CARD_NAMES[upcard]} is also in "dealt"')
    return opening_view(rules, scores, first, dealt, upcard)


def opening_view(
    rules: Rules, scores: tuple[int, int], first: bool, dealt: int, upcard: int
) -> View:
    data = blank_views(1)
    data["hand"] = data["dealt"] = dealt
    data["table"]["rules"], data["table"]["scores"] = rules.to_record(), scores
    open_table(data[0]["table"], ME if first else RIVAL, upcard)
    return View(data)


def _read_entry(entry: Any) -> tuple[int, int, int]:
    """The seat, the action, and the card that a draw names or NO_CARD."""
    if not isinstance(entry, list) or list(map(type, entry)) != [str, str]:
        raise GinError(f'{quote(entry)} is not a pair like ["rival", "discard Kc"]')
    seat = _SEATS.get(entry[0].strip().lower())
    if seat is None:
        raise GinError(f'the player must be "me" or "rival", not {quote(entry[0])}')
    verb, _, card = " ".join(entry[1].lower().split()).partition(" ")
    if verb != "draw":
        return seat, parse_move(entry[1]), NO_CARD
    if bool(card) != (seat == ME):
        raise GinError('your own draw names its card, as in "draw 3c", and the rival\'s does not')
    return seat, DRAW, parse_card(card) if card else NO_CARD


def _follow(view: View, seat: int, action: int, drawn: int) -> None:
    record = view.data[0]
    table = record["table"]
    if seat != table["to_move"]:
        raise GinError("it is your turn" if seat == RIVAL else "it is the rival's turn")
    if seat == RIVAL:
        if not _rival_could_play(record, action):
            raise GinError(f"the rival cannot play '{MOVE_NAMES[action]}' here")
    elif not is_legal(table, record["hand"], action):
        raise GinError(view.objection(action))
    if drawn != NO_CARD and not unseen(record) & BIT[drawn]:
        raise GinError(f"{CARD_NAMES[drawn]} cannot be in the stock")
    note_move(view, seat, action, drawn)
    if table["phase"] == ROUND_OVER:
        raise GinError(f"'{MOVE_NAMES[action]}' ends the round, so no move is due")


def note_move(view: View, seat: int, action: int, drawn: int = NO_CARD) -> None:
    """Bring an `opening_view` up to date, with no checks. `drawn` is the player's own draw."""
    record = view.data[0]
    table = record["table"]
    card = top_discard(table) if action in (TAKE, PASS) else action if action < KNOCK else drawn
    record["log"][table["moves"]] = seat, action, card
    if seat == ME and action != PASS:
        record["hand"] ^= BIT[card]
    advance_table(table, action)


def _rival_could_play(record: ViewRecord, action: int) -> bool:
    table = record["table"]
    # Hidden cards count only while the rival's cards are not all known. Knocks need no check of
    # their deadwood, since a history that holds one is refused anyway.
    held = int(table["known"][RIVAL])
    if held.bit_count() <= table["rules"]["hand_size"]:
        held |= unseen(record)
    if KNOCK <= action < DRAW or action > PASS:
        return bool(table["phase"] == DISCARDING)
    return is_legal(table, held, action)

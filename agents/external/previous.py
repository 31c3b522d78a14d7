"""A request's `previous`: the match's finished rounds, as the asked player saw them."""

from typing import Any

from gin_env.core.state import MEMORY, NOBODY
from gin_env.errors import GinError, quote, whole_number
from gin_env.game.notation import card_ids, check_in_play, parse_card, parse_cards, to_bitboard
from gin_env.game.outcome import Ending
from gin_env.game.view import PastRound, View
from gin_env.storage.jsontext import check_keys, object_fields

_MOST_POINTS = 10_000


def write_memory(view: View) -> dict[str, Any]:
    names = {view.seat: "me", 1 - view.seat: "rival", None: None}
    previous = [
        {
            "kind": past.kind.value,
            "points": past.points,
            "winner": names[past.winner],
            "knocker": names[past.knocker],
            "turns": past.turns,
            "rival_hand": past.rival_hand and list(past.rival_hand),
            "rival_took": list(past.rival_took),
            "rival_threw": list(past.rival_threw),
        }
        for past in view.past_rounds
    ]
    forgotten = view.rounds_played > len(previous)
    return {"previous": previous} | ({"rounds_played": view.rounds_played} if forgotten else {})


def read_memory(fields: dict[str, Any], view: View) -> None:
    """Fill the memory of a view that has none. Its own seat's cards stay blank."""
    previous = [] if fields.get("previous") is None else fields["previous"]
    if not isinstance(previous, list):
        raise GinError(f'"previous" must be a list of rounds, not {quote(previous)}')
    most = view.rules.max_rounds - 1
    if len(previous) > most:
        raise GinError(f'"previous" has {len(previous)} rounds, but these rules allow {most}')
    record = view.data[0]
    played = len(previous) if fields.get("rounds_played") is None else fields["rounds_played"]
    record["rounds"] = whole_number(played, '"rounds_played"', len(previous), most)
    record["remembered"] = min(len(previous), MEMORY)
    forgotten = len(previous) - int(record["remembered"])
    for place, entry in enumerate(previous):
        try:
            # A round that is too old to keep is still checked, and then written over.
            _read_round(entry, view, record["past"][max(place - forgotten, 0)])
        except GinError as error:
            raise GinError(f'"previous", round {place + 1}: {error}') from None


def _read_round(entry: Any, view: View, row: Any) -> None:
    fields, rival = object_fields(entry, "a round"), 1 - view.seat
    check_keys(fields, PastRound._fields)
    kind = str(fields["kind"]).strip().lower()
    if kind not in list(Ending):
        raise GinError(f'"kind" must be one of {", ".join(Ending)}, not {quote(fields["kind"])}')
    is_void = kind == Ending.VOID
    row["kind"] = list(Ending).index(Ending(kind))
    row["points"] = whole_number(fields["points"], '"points"', 0, 0 if is_void else _MOST_POINTS)
    row["turns"] = whole_number(fields["turns"], '"turns"', 0, view.rules.max_turns)
    seats = {"none": NOBODY} if is_void else {"me": view.seat, "rival": rival}
    for key in ("winner", "knocker"):
        if (name := str(fields[key]).strip().lower()) not in seats:
            wanted = "null" if is_void else '"me" or "rival"'
            raise GinError(
                f'"{key}" must be {wanted} for the kind {kind}, not {quote(fields[key])}'
            )
        row[key] = seats[name]
    if (row["winner"] != row["knocker"]) != (kind == Ending.UNDERCUT):
        raise GinError('"winner" and "knocker" must differ in an undercut, and in no other "kind"')
    for key, column in (("rival_took", "took"), ("rival_threw", "threw")):
        row[column][rival] = _card_set(fields, key)
    is_hidden = is_void and fields["rival_hand"] is None
    shown = row["shown"][rival] = 0 if is_hidden else _card_set(fields, "rival_hand")
    named = shown | int(row["took"][rival] | row["threw"][rival])
    check_in_play(card_ids(named), view.rules.deck)
    has_drawn = kind == Ending.BIG_GIN and row["knocker"] == rival
    size = 0 if is_void else view.rules.hand_size + int(has_drawn)
    if shown.bit_count() != size:
        raise GinError(f'"rival_hand" needs {size} different cards here, not {shown.bit_count()}')


def _card_set(fields: dict[str, Any], key: str) -> int:
    """A list may repeat a card, which can be taken or thrown more than once."""
    cards = fields[key]
    if not isinstance(cards, list | str):
        raise GinError(f'"{key}" must be a list of cards, not {quote(cards)}')
    try:
        return to_bitboard(
            parse_cards(cards) if isinstance(cards, str) else {*map(parse_card, cards)}
        )
    except GinError as error:
        raise GinError(f'"{key}": {error}') from None

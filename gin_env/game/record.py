"""`gin-record`: a match as its decks and moves, so it depends on no random generator.

A match is written in the oldest version that holds it: `start_scores` needs version 2, and each
rule declares the version that brought it.
"""

import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any

from ..core.state import MOVE_CAPACITY
from ..errors import GinError, RecordError, quote
from ..storage.files import read_text, write_atomically
from ..storage.jsontext import check_keys, check_version, object_fields, parse_json
from .match import Game, Round
from .notation import CARD_NAMES, MOVE_NAMES, parse_deck, parse_move
from .rules import RULE_FIELDS, Rules, checked_scores, resolve_rules

NEWEST_FORMAT = f"gin-record/{max(rule.since for rule in RULE_FIELDS)}"
MAX_RECORD_BYTES = 16 * 2**20
DEFAULT_PLAYERS = ("player 0", "player 1")
_KEYS = ("format", "rules", "players", "start_scores", "rounds")
_ROUND_KEYS = ("first", "deck", "moves")


@contextmanager
def _blaming(place: str = "") -> Iterator[None]:
    try:
        yield
    except GinError as error:
        raise RecordError(f"{place}: {error}" if place else str(error)) from None


def _unquoted(value: Any) -> Any:
    """A number, or a pair of them, from the text that some tools write for one."""
    if isinstance(value, list) and len(value) == 2:
        return tuple(_unquoted(each) if isinstance(each, str) else each for each in value)
    is_number = isinstance(value, str) and value.strip().isdecimal() and len(value) < 10
    return int(value) if is_number else value


def _extras(data: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if str(key).strip().lower() not in known}


@dataclass(frozen=True)
class Record:
    rules: Rules
    players: tuple[str, str]
    rounds: tuple[Round, ...]
    """The rounds in order. Only the last may be unfinished."""
    start_scores: tuple[int, int] = (0, 0)
    extras: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """Keys that other programs added to the record. They are written back as they were read."""
    round_extras: tuple[Mapping[str, Any], ...] = field(default=(), compare=False)
    """Likewise for each of the first rounds."""

    @classmethod
    def from_game(cls, game: Game, players: Sequence[str] = DEFAULT_PLAYERS) -> "Record":
        rounds = tuple(Round(each.first, each.deck, list(each.moves)) for each in game.rounds)
        return cls(game.rules, (players[0], players[1]), rounds, game.start_scores)

    def continued(self, game: Game) -> "Record":
        """This record with the moves of `game`, which was replayed from it and has gone on."""
        return replace(self, rounds=Record.from_game(game).rounds)

    @classmethod
    def from_json(cls, data: Any) -> "Record":
        """Check the form of parsed JSON. `replay` checks that the moves are legal."""
        with _blaming():
            fields = object_fields(data, "a record")
            check_version(fields, "format", NEWEST_FORMAT)
            check_keys(fields, ["rounds"], optional=["rules", "players", "start_scores"])
        with _blaming("rules"):
            rules = resolve_rules(fields.get("rules", "standard"))
        with _blaming("start_scores"):
            scores = checked_scores(_unquoted(fields.get("start_scores", (0, 0))), rules)
        players = fields.get("players", list(DEFAULT_PLAYERS))
        if not isinstance(players, list) or list(map(type, players)) != [str, str]:
            raise RecordError(f'"players" must be a list of two names, not {quote(players)}')
        rounds = fields["rounds"]
        if not isinstance(rounds, list):
            raise RecordError(f'"rounds" must be a list, not {quote(rounds)}')
        if len(rounds) > rules.max_rounds:
            raise RecordError(f"{len(rounds)} rounds, but a match has at most {rules.max_rounds}")
        parsed = tuple(_parse_round(each, number, rules) for number, each in enumerate(rounds, 1))
        of_rounds = tuple(_extras(each, _ROUND_KEYS) for each in rounds)
        return cls(rules, (players[0], players[1]), parsed, scores, _extras(data, _KEYS), of_rounds)

    @classmethod
    def loads(cls, text: str) -> "Record":
        with _blaming("record"):
            data = parse_json(text, MAX_RECORD_BYTES)
        return cls.from_json(data)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Record":
        with _blaming():
            text = read_text(path, MAX_RECORD_BYTES)
        with _blaming(str(path)):
            return cls.from_json(parse_json(text, MAX_RECORD_BYTES))

    def to_json(self) -> dict[str, Any]:
        taken_up = {"start_scores": list(self.start_scores)} if any(self.start_scores) else {}
        return {
            "format": f"gin-record/{max(self.rules.version, 2 if taken_up else 1)}",
            "rules": self.rules.to_json(),
            "players": list(self.players),
            **taken_up,
            "rounds": [
                {"first": each.first, "deck": " ".join(each.deck), "moves": list(each.moves)}
                | dict(extras)
                for each, extras in zip(
                    self.rounds, chain(self.round_extras, repeat({})), strict=False
                )
            ],
            **self.extras,
        }

    def dumps(self) -> str:
        return json.dumps(self.to_json()) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.dumps())

    def start(self, seed: int | None = None) -> Game:
        """The match before any move. `seed` deals the rounds that the record does not hold."""
        first = self.rounds[0].first if self.rounds else 0
        return Game(self.rules, seed, [each.deck for each in self.rounds], first, self.start_scores)

    def replay(self, seed: int | None = None) -> Game:
        """The match after every recorded move. An error names the round and the move."""
        game = self.start(seed)
        for number, each in enumerate(self.rounds, 1):
            if game.is_over:
                raise RecordError(f"round {number}: the match was already over")
            if len(game.rounds) < number:
                raise RecordError(f"round {number - 1} is unfinished, but another follows it")
            if each.first != game.rounds[-1].first:
                raise RecordError(f'round {number}: "first" must be {game.rounds[-1].first} here')
            for count, move in enumerate(each.moves, 1):
                try:
                    if len(game.results) == number:
                        raise RecordError(f"'{move}' comes after the round has ended")
                    game.play(move)
                except GinError as error:
                    raise RecordError(f"round {number}, move {count}: {error}") from None
        return game


def _parse_round(data: Any, number: int, rules: Rules) -> Round:
    with _blaming(f"round {number}"):
        fields = object_fields(data, "a round")
        check_keys(fields, _ROUND_KEYS)
        first, deck, moves = _unquoted(fields["first"]), fields["deck"], fields["moves"]
        if isinstance(first, bool) or first not in (0, 1):
            raise RecordError(f'"first" must be 0 or 1, not {quote(first)}')
        if not isinstance(deck, str | list):
            raise RecordError(f'"deck" must list {len(rules.deck)} cards, not {quote(deck)}')
        if not isinstance(moves, list):
            raise RecordError(f'"moves" must be a list, not {quote(moves)}')
        if len(moves) > MOVE_CAPACITY:
            raise RecordError(f"{len(moves):,} moves is over the limit of {MOVE_CAPACITY:,}")
        cards = parse_deck(deck, rules.deck)
        parsed = Round(int(first), tuple(CARD_NAMES[card] for card in cards))
    for count, move in enumerate(moves, 1):
        try:
            parsed.moves.append(MOVE_NAMES[parse_move(move)])
        except GinError as error:
            raise RecordError(f"round {number}, move {count}: {error}") from None
    return parsed

"""A match between the player and a rival, rebuilt from its record for one request."""

import hashlib
from dataclasses import replace
from typing import Self

from fastapi import Request

from gin_env import Game, GinError, IllegalMoveError, Record, RecordError, Round, Rules, View
from gin_env.errors import quote

from . import describe
from .describe import RIVAL, YOU, Json
from .rivals import Rivals


def _deal_seed(record: Record) -> int:
    """The first deck fixes every later one, so neither a reload nor an undo changes a deal."""
    return int.from_bytes(hashlib.sha256("".join(record.rounds[0].deck).encode()).digest())


class Match:
    """The record alone says what is on screen: a round in play, or the result of its last one."""

    def __init__(self, record: Record, rivals: Rivals) -> None:
        if not record.rounds:
            raise RecordError("the record has no rounds")
        self._game = record.replay(_deal_seed(record))
        self._rivals = rivals
        rival = record.players[RIVAL]
        self._players = ("you", "rival" if rival.strip().lower() in ("", "you") else rival)
        # `Game` deals again as soon as a round ends; the player first gets to see the result.
        self._rounds_shown = len(record.rounds)
        self._steps: list[Json] = []

    @classmethod
    def requested(cls, request: Request, body: Json) -> Self:
        return cls(Record.from_json(body.get("record")), request.app.state.rivals)

    @classmethod
    def begin(cls, rules: Rules, rival: str, seed: int | None, rivals: Rivals) -> Self:
        game = Game(rules, seed)
        first = _deal_seed(Record.from_game(game)) % 2
        opening = Round(first, game.rounds[0].deck)
        return cls(Record(rules, ("you", rival), (opening,)), rivals)

    @property
    def record(self) -> Record:
        rounds = self._game.rounds[: self._rounds_shown]
        return Record(self._game.rules, self._players, tuple(rounds), self._game.start_scores)

    @property
    def _round_is_over(self) -> bool:
        return len(self._game.results) == self._rounds_shown

    def view(self) -> View:
        """All that the player knows of the round in play."""
        if self._round_is_over:
            raise IllegalMoveError(f"the {'match' if self._game.is_over else 'round'} is over")
        return self._game.view(YOU)

    def view_to_move(self) -> View:
        view = self.view()
        if view.to_move != YOU:
            raise IllegalMoveError("it is the rival's turn")
        return view

    def rival_move(self) -> str:
        if self.view().to_move != RIVAL:
            raise IllegalMoveError("it is not the rival's turn")
        return self._rivals.choose(self._rivals.check(self._players[RIVAL]), self._game.view(RIVAL))

    def finished_round(self, index: object) -> int:
        if type(index) is not int or not 0 <= index < len(self._game.results):
            raise GinError(f'"round" must be the index of a finished round, not {quote(index)}')
        return index

    def play(self, move: object) -> Self:
        if not isinstance(move, str):
            raise IllegalMoveError(f'"move" must be text such as "draw", not {quote(move)}')
        self.view_to_move()
        self._step(YOU, move)
        return self

    def next_round(self) -> Self:
        if self._game.is_over:
            raise IllegalMoveError("the match is over")
        if not self._round_is_over:
            raise IllegalMoveError("this round is not over yet")
        self._rounds_shown += 1
        return self

    def undo(self) -> "Match":
        """Back to just before the player's last move of this round."""
        place = self._last_own_move()
        if place is None:
            raise IllegalMoveError("you have made no move in this round")
        return self._rewound(place)

    def replay_deal(self) -> "Match":
        return self._rewound(0)

    def reply(self) -> Json:
        """Let the rival move for as long as it is to move, and describe what the page shows."""
        opening = self._table()
        if not self._round_is_over:  # A finished round needs no rival.
            self._rivals.check(self._players[RIVAL])
        while not self._round_is_over and self._game.to_move == RIVAL:
            self._step(RIVAL, self.rival_move())
        game = self._game
        return {
            "record": self.record.to_json(),
            "opening": opening,
            "steps": self._steps,
            "table": self._steps[-1]["table"] if self._steps else opening,
            "result": describe.result(game, self._players) if self._round_is_over else None,
            "standing": describe.standing(game, self._players),
            "can_undo": self._last_own_move() is not None,
        }

    def _table(self) -> Json | None:
        return None if self._round_is_over else describe.table(self.view())

    def _step(self, seat: int, move: str) -> None:
        self._game.play(move)
        played = self._game.rounds[self._rounds_shown - 1].moves[-1]
        self._steps.append({"seat": seat, "move": played, "table": self._table()})

    def _last_own_move(self) -> int | None:
        view = self._game.final_view(YOU) if self._round_is_over else self.view()
        own = (place for place, event in enumerate(view.history) if event.seat == YOU)
        return max(own, default=None)

    def _rewound(self, moves_kept: int) -> "Match":
        record = self.record
        *earlier, last = record.rounds
        shortened = replace(last, moves=last.moves[:moves_kept])
        return Match(replace(record, rounds=(*earlier, shortened)), self._rivals)

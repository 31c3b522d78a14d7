"""What every environment shares: its settings, its games, and the checks on what a user passes."""

import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

import numpy as np
from gymnasium import logger
from gymnasium.spaces import Box
from numba import int64
from numpy.typing import ArrayLike, NDArray

from ..core.actions import ACTIONS
from ..core.cards import CARDS, RANKS, SUITS, write_cards
from ..core.jit import compiled
from ..core.state import GameRecord, Games, Views, blank_games, blank_views
from ..core.stepping import (
    NO_ENDING,
    Integers,
    Schedule,
    begin_episodes,
    blank_reports,
    last_points,
)
from ..core.tally import final_score
from ..core.view import observe_round, unseen
from ..errors import GinError, IllegalMoveError, choose, quote, whole_number
from ..game.notation import parse_decks, parse_move
from ..game.rules import RulesLike, checked_scores, resolve_rules
from ..game.seeding import checked_seat, deal_streams
from ..game.view import View
from ..observations import planes, resolve_encoding
from ..rendering.modes import render
from ..rendering.scene import Scene

EPISODES = ("match", "round")
INFO_KEYS = ("score", "rival_score", "rounds", "last_ending", "last_points")
TALLY_KEYS = ("final_score", "rival_final_score")
EVERY_GAME = slice(None)
_USUAL_IDS = (np.int64, int)

# The state for a central critic is seat 0's `planes-v2`, and then two planes that no seat may see.
# The stock is given as a set, since its order is luck that is still to come.
OTHER_HAND, STOCK, PLANES = range(planes.SHAPE[0], planes.SHAPE[0] + 3)
STATE_SHAPE = (PLANES, SUITS, RANKS)

Options = Mapping[str, Any] | None


@compiled
def info_values(game: GameRecord, seat: int) -> tuple[int, ...]:
    """A seat's `info`, in the order of INFO_KEYS and then TALLY_KEYS. All of it is public."""
    scores, played = game.table.scores, game.rounds > 0
    return (
        int64(scores[seat]),
        int64(scores[1 - seat]),
        int64(game.rounds),
        int64(game.result.kind if played else NO_ENDING),
        int64(last_points(game, seat) if played else 0),
        final_score(game, seat),
        final_score(game, 1 - seat),
    )


@compiled
def write_states(games: Games, views: Views, out: NDArray[np.float32]) -> None:
    """Fill `out`, which is (games, *STATE_SHAPE). `views[0]` is work space."""
    for index in range(len(games)):
        game, view = games[index], views[0]
        observe_round(game, 0, view)
        planes.encode_v2(view, out[index])
        write_cards(out[index], OTHER_HAND * CARDS, game.hands[1])
        write_cards(out[index], STOCK * CARDS, unseen(view) & ~game.hands[1])


@contextmanager
def memory_for(count: int) -> Iterator[None]:
    try:
        yield
    except (MemoryError, OverflowError, ValueError):  # NumPy raises these for absurd sizes.
        raise GinError(f"there is not enough memory for {quote(count)} games") from None


class Episodes:
    """`count` games under one set of rules, with buffers for a view and a report of each."""

    def __init__(
        self, count: int, rules: RulesLike, episode: str, observation: str, restart: bool = False
    ) -> None:
        self.count = count = whole_number(count, "the number of games", 1)
        self.rules = resolve_rules(rules)
        self.schedule = Schedule(choose(episode, "episode", EPISODES) == "round", restart)
        self.encoding = resolve_encoding(observation)
        self.space, self.state_space = self.encoding.space(self.rules), Box(0, 1, STATE_SHAPE)
        self.info_keys = INFO_KEYS + TALLY_KEYS * self.rules.has_tally
        with memory_for(count):
            self.games, self.views = blank_games(count), blank_views(count)
            self.indices, self.reports = np.arange(count), blank_reports(count)
        self.games["table"]["rules"] = self.rules.to_record()
        self.started = self._seeded = False

    def reset(
        self,
        seed: int | Sequence[int] | None,
        options: Options,
        seeded_first: ArrayLike = 0,
        which: NDArray[np.bool_] | slice = EVERY_GAME,
    ) -> None:
        """Begin these games afresh. Without a seed, the shuffles go on and the other seat deals."""
        if not isinstance(options := options or {}, Mapping):
            raise GinError(f"options must be a dictionary, not {quote(options)}")
        first, scores = options.get("first"), options.get("scores")
        first = None if first is None else checked_seat(first, "the first seat")
        schedule = Schedule(self.schedule.by_round, self.schedule.restart)
        if (decks := options.get("decks")) is not None:
            stacked = np.array(parse_decks(decks, self.rules.deck), np.int8)
            schedule = schedule._replace(decks=stacked.reshape(-1, len(self.rules.deck)))
        if scores is not None:
            schedule = schedule._replace(scores=checked_scores(scores, self.rules))
        if len(indices := self.indices[which]) < self.count:
            self.require_reset()
            if decks is not None or scores is not None:
                raise GinError(
                    "decks and scores hold for every game, so reset them all to set those"
                )
            schedule = self.schedule
        reseeding = seed is not None or not self._seeded
        if reseeding:
            self.games["stream"][which, 0] = self._streams(seed)[which]
        if first is None:
            first = seeded_first if reseeding else 1 - self.games["table"]["first"]
        self.schedule, self.started, self._seeded = schedule, True, True
        begin_episodes(self.games, indices, np.full(self.count, first, np.int64)[which], schedule)

    def _streams(self, seed: int | Sequence[int] | None) -> NDArray[np.uint64]:
        if not isinstance(seed, Sequence):
            return deal_streams(seed, self.count)
        if len(seed) != self.count:
            raise GinError(f"give one seed, or one for each of {self.count} games: {quote(seed)}")
        return np.concatenate([deal_streams(each, 1) for each in seed])

    def require_reset(self) -> None:
        if not self.started:
            raise GinError("call reset() first")

    def view(self, index: int, seat: int) -> View:
        self.require_reset()
        return View.of(self.games, int(index), seat)

    def states(self) -> NDArray[np.float32]:
        self.require_reset()
        states = np.empty((self.count, *STATE_SHAPE), np.float32)
        write_states(self.games, self.views, states)
        return states

    def render(self, index: int, names: Sequence[str], mode: str | None) -> Any:
        if mode is None:
            logger.warn("render() does nothing unless the environment is made with a render_mode")
            return None
        self.require_reset()
        return render(Scene.of(self.games, index, names, self.schedule.by_round), mode)

    def refuse(self, index: int, action: int, culprit: str = "") -> NoReturn:
        """Raise the error for an action that the seat to move in this game may not play."""
        view = self.view(index, int(self.games[index]["table"]["to_move"]))
        raise IllegalMoveError(culprit + view.objection(action))


def checked_limit(limit: int | None, name: str) -> int:
    return sys.maxsize if limit is None else whole_number(limit, name, 1)


def action_id(action: Any) -> int:
    """The action id, given an id, a move's text, or an array or tensor that holds one id."""
    if type(action) in _USUAL_IDS and 0 <= (plain := int(action)) < ACTIONS:
        return plain
    if math.prod(getattr(action, "shape", [0])) == 1:
        action = action.item()
    return parse_move(action)


@compiled
def _first_wild(ids: Integers) -> int:
    for place in range(len(ids)):
        if not 0 <= ids[place] < ACTIONS:
            return place
    return -1


def checked_actions(actions: ArrayLike, count: int, culprit: str = "") -> Integers:
    """`count` action ids, in the form that compiled code takes."""
    try:
        given = np.asarray(actions)
    except ValueError:
        given = np.asarray(actions, object)  # It is ragged, which is refused below.
    if given.shape != (count,) or given.dtype.kind not in "iu":
        found = f"{given.dtype} of shape {given.shape}"
        raise IllegalMoveError(f"{culprit}expected {count} integer action ids, not {found}")
    ids = given.astype(np.int64)
    if (place := _first_wild(ids)) >= 0:
        wild = given[place]
        raise IllegalMoveError(f"{culprit}{wild} is not an action; ids run from 0 to {ACTIONS - 1}")
    return ids

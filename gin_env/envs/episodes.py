"""What every environment shares: its settings, its games, and the checks on what a user passes."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NoReturn

import numpy as np
from gymnasium import logger
from gymnasium.spaces import Box
from numba import int64
from numpy.typing import ArrayLike, NDArray

from ..core.actions import ACTIONS
from ..core.cards import CARDS
from ..core.jit import compiled
from ..core.state import GAME, VIEW, GameRecord, Games, Views
from ..core.stepping import NO_ENDING, Decks, Schedule, begin_episodes, last_points
from ..errors import GinError, IllegalMoveError, choose, quote
from ..game.notation import parse_decks, parse_move
from ..game.rules import Rules, RulesLike, resolve_rules
from ..game.seeding import deal_streams
from ..game.view import View
from ..observations import Encoding, resolve_encoding
from ..rendering.modes import render
from ..rendering.scene import Scene

EPISODES = ("match", "round")
_USUAL_IDS = (np.int64, int)

Options = Mapping[str, Any] | None


INFO_KEYS = ("score", "rival_score", "rounds", "last_ending", "last_points")


@compiled
def info_values(game: GameRecord, seat: int) -> tuple[int, int, int, int, int]:
    """In the order of INFO_KEYS. All of it is public."""
    scores, played = game.table.scores, game.rounds > 0
    return (
        int64(scores[seat]),
        int64(scores[1 - seat]),
        int64(game.rounds),
        int64(game.result.kind if played else NO_ENDING),
        int64(last_points(game, seat) if played else 0),
    )


class Episodes:
    """`count` games under one set of rules, with a buffer for a view of each."""

    rules: Rules
    by_round: bool
    encoding: Encoding
    space: Box
    games: Games
    views: Views
    decks: Decks
    started: bool

    def __init__(self, count: int, rules: RulesLike, episode: str, observation: str) -> None:
        if not isinstance(count, Integral) or count < 1:
            raise GinError(f"the number of games must be 1 or more, not {quote(count)}")
        self.rules = resolve_rules(rules)
        self.by_round = choose(episode, "episode", EPISODES) == "round"
        self.encoding = resolve_encoding(observation)
        self.space = self.encoding.space(self.rules)
        self.games, self.views = np.zeros(count, GAME), np.zeros(count, VIEW)
        self.games["table"]["rules"] = self.rules.to_record()
        self.decks = Schedule().decks
        self.started = False

    def reset(self, seed: int | None, options: Options, seeded_first: ArrayLike = 0) -> None:
        """Begin every game afresh. Without a seed, the deals run on and the roles swap."""
        options = options or {}
        decks, first = options.get("decks"), options.get("first")
        if first is not None and (not isinstance(first, Integral) or first not in (0, 1)):
            raise GinError(f"the first seat must be 0 or 1, not {quote(first)}")
        stacked = np.array(parse_decks(decks), np.int8).reshape(-1, CARDS)
        reseeding = seed is not None or not self.started
        if reseeding:
            self.games["stream"][:, 0] = deal_streams(seed, len(self.games))
        if first is None:
            first = seeded_first if reseeding else 1 - self.games["table"]["first"]
        self.decks, self.started = stacked, True
        firsts = np.full(len(self.games), first, np.int64)
        begin_episodes(self.games, np.arange(len(firsts)), firsts, Schedule(decks=stacked))

    def require_reset(self) -> None:
        if not self.started:
            raise GinError("call reset() first")

    def view(self, index: int, seat: int) -> View:
        self.require_reset()
        return View.of(self.games, int(index), seat)

    def render(self, index: int, names: Sequence[str], mode: str | None) -> Any:
        if mode is None:
            logger.warn("render() does nothing unless the environment is made with a render_mode")
            return None
        self.require_reset()
        return render(Scene.of(self.games, index, names, self.by_round), mode)

    def refuse(self, index: int, action: int, culprit: str = "") -> NoReturn:
        """Raise the error for an action that the seat to move in this game may not play."""
        view = self.view(index, int(self.games[index]["table"]["to_move"]))
        raise IllegalMoveError(culprit + view.objection(action))


def checked_seed(seed: int | None) -> int | None:
    """Gymnasium takes only a plain `int`."""
    deal_streams(seed, 0)
    return None if seed is None else int(seed)


def action_id(action: Any) -> int:
    """From an id, a move's text, or an array or tensor that holds one id."""
    if type(action) in _USUAL_IDS and 0 <= (plain := int(action)) < ACTIONS:
        return plain
    if math.prod(getattr(action, "shape", [0])) == 1:
        action = action.item()
    return parse_move(action)


def checked_actions(actions: ArrayLike, count: int, culprit: str = "") -> NDArray[np.int64]:
    """`count` action ids, in the form that compiled code takes."""
    ids = np.asarray(actions)
    if ids.shape != (count,) or ids.dtype.kind not in "iu":
        raise IllegalMoveError(
            f"{culprit}expected {count} integer action ids, not {ids.dtype} of shape {ids.shape}"
        )
    if ids.min() < 0 or ids.max() >= ACTIONS:
        wild = ids[(ids < 0) | (ids >= ACTIONS)][0]
        raise IllegalMoveError(f"{culprit}{wild} is not an action; ids run from 0 to {ACTIONS - 1}")
    return np.ascontiguousarray(ids, np.int64)

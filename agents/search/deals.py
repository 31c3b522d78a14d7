"""Whole games that one seat cannot tell from the real one, built from its view alone."""

import hashlib
import secrets
import warnings

import numpy as np

from gin_env.core.actions import DRAW, TAKE
from gin_env.core.cards import BIT, count
from gin_env.core.chance import Stream, random_below, random_card
from gin_env.core.deck import upcard_place
from gin_env.core.jit import compiled
from gin_env.core.past import copy_memory
from gin_env.core.state import (
    DISCARDING,
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    NOBODY,
    GameRecord,
    Games,
    ViewRecord,
    Views,
    blank_games,
)
from gin_env.core.view import unseen
from gin_env.errors import GinError, quote, suggest, whole_number
from gin_env.game import Game
from gin_env.game.rules import require_full_game
from gin_env.game.seeding import deal_streams
from gin_env.game.view import View

from ..levels import RIVALS, SHIPPED
from ..model.dense import Floats, Network
from ..model.hand_model.forward import read_round, sample_hand, write_held
from ..model.hand_model.inputs import STYLES
from .searcher import Searcher, load_searcher

MOST_GAMES = 100_000
_KNOWN_RIVALS = dict.fromkeys([*STYLES, *RIVALS, *SHIPPED])


def sample_games(
    view: View,
    count: int,
    seed: int | None = None,
    rival: str = "champion",
    *,
    uniform: bool = False,
) -> list[Game]:
    """Games that give this seat exactly this view, with the hidden cards as they are likely to be.

    `rival` names the built-in agent in the other seat, or is `anyone`. With `uniform` no model is
    asked, and every hand that fits the view is as likely as the next.
    """
    deals = sample_deals(view, count, seed, rival, uniform=uniform)
    return [Game.around(deals[index : index + 1]) for index in range(len(deals))]


def sample_deals(
    view: View, count: int, seed: int | None, rival: str = "champion", *, uniform: bool = False
) -> Games:
    """`sample_games`, as `GAME` records."""
    if not isinstance(view, View):
        raise GinError(f"games are sampled for a View, not {quote(view)}")
    if view.to_move is None:
        raise GinError("the round is over, so there are no hidden cards to sample")
    deals = blank_games(whole_number(count, "the number of games", 0, MOST_GAMES))
    _check_rival(rival)
    if uniform:
        _fill_uniformly(view.data, _quick_stream(seed), deals)
        return deals
    require_full_game(view.rules, "without uniform=True, sampling")
    searcher, streams = load_searcher(rival), deal_streams(seed, len(deals) + 1)
    fill_deals(searcher.hands, view.data, searcher.rival[0], streams[:1], deals)
    deals["stream"][:, 0] = streams[1:]
    return deals


def _check_rival(rival: str) -> None:
    if not isinstance(rival, str):
        raise GinError(f"rival must be an agent's name, not {quote(rival)}")
    if (name := rival.strip().lower()) not in _KNOWN_RIVALS:
        said = f"the hand model knows no rival {quote(rival)}, and reads it as 'anyone'"
        warnings.warn(f"{said}; {suggest(name, _KNOWN_RIVALS)}", stacklevel=4)


def _quick_stream(seed: int | None) -> Stream:
    """`deal_streams` would take longer than dealing a game does."""
    if seed is None:
        return np.array([secrets.randbits(64)], np.uint64)
    digest = hashlib.blake2b(hex(whole_number(seed, "a seed", 0)).encode(), digest_size=8).digest()
    return np.array([int.from_bytes(digest)], np.uint64)


@compiled
def _fill_uniformly(views: Views, stream: Stream, deals: Games) -> None:
    for index in range(len(deals)):
        deal_hidden(views[0], stream, deals[index])


@compiled
def deal_hidden(view: ViewRecord, stream: Stream, game: GameRecord) -> None:
    """Overwrite `game` with a uniformly random one that fits the view. Later rounds are new too."""
    table, rival = view.table, 1 - view.seat
    hand = table.known[rival]
    size = table.rules.hand_size + (table.phase == DISCARDING and table.to_move == rival)
    while count(hand) < size:
        hand |= BIT[random_card(stream, unseen(view) & ~hand)]
    build_deal(view, hand, stream, game)
    game.boxes[0] = game.boxes[1] = 0
    game.stream[0] = random_below(stream, 2**31) << 31 | random_below(stream, 2**31)


@compiled
def fill_deals(hands: Network, views: Views, style: int, stream: Stream, deals: Games) -> None:
    """Fill `deals` with games that the hand model samples for the one view in `views`."""
    read_round(hands, views[0], style)
    for index in range(len(deals)):
        build_deal(views[0], sample_hand(hands, views[0], stream), stream, deals[index])


@compiled
def hold_chances(searcher: Searcher, view: ViewRecord, _stream: Stream, out: Floats) -> None:
    """For each card id, the chance that the rival holds it."""
    read_round(searcher.hands, view, searcher.rival[0])
    write_held(searcher.hands, view, out)


@compiled
def build_deal(view: ViewRecord, rival_hand: int, stream: Stream, game: GameRecord) -> None:
    """Give the rival this hand, with a deal and draws that lead to it, and shuffle the stock."""
    table = game.table = view.table
    game.winner = NOBODY
    copy_memory(view, game)
    game.hands[view.seat], game.hands[1 - view.seat] = view.hand, rival_hand
    game.dealt[view.seat], game.dealt[1 - view.seat] = view.dealt, _undo(view, stream, game)
    _lay_out(game, 0, game.dealt[table.first], stream)
    _lay_out(game, table.rules.hand_size, game.dealt[1 - table.first], stream)
    place = upcard_place(table.rules)
    game.deck[place] = table.upcard
    for move in range(table.moves):
        if game.log[move, LOG_ACTION] == DRAW:
            place += 1
            game.deck[place] = game.log[move, LOG_CARD]
    _lay_out(game, place + 1, unseen(view) & ~rival_hand, stream)


@compiled
def _undo(view: ViewRecord, stream: Stream, game: GameRecord) -> int:
    """Copy the log, inventing the rival's draws from the last back. Return what it was dealt."""
    rival, log = 1 - view.seat, game.log
    hand = game.hands[rival]
    for move in range(view.table.moves - 1, -1, -1):
        for column in range(3):
            log[move, column] = view.log[move, column]
        if log[move, LOG_SEAT] == rival and log[move, LOG_ACTION] <= TAKE:
            if log[move, LOG_ACTION] == DRAW:
                log[move, LOG_CARD] = random_card(stream, hand & ~_taken_before(view, move))
            hand ^= BIT[log[move, LOG_CARD]]
    return hand


@compiled
def _taken_before(view: ViewRecord, end: int) -> int:
    taken = 0
    for move in range(end):
        if view.log[move, LOG_ACTION] == TAKE:
            taken |= BIT[view.log[move, LOG_CARD]]
    return taken


@compiled
def _lay_out(game: GameRecord, start: int, cards: int, stream: Stream) -> None:
    for place in range(start, start + count(cards)):
        game.deck[place] = random_card(stream, cards)
        cards ^= BIT[game.deck[place]]

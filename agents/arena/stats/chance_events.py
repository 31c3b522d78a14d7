"""A round's chance events, as features for the network that measures luck.

An event's *context* is what held before it, and its *surprise* is how it differed from the average.
Given all that came before, the mean of a surprise is exactly zero, whoever is playing:

- The deal is as likely as the same deal with the hands exchanged, which negates its surprise and
  leaves its context alone.
- The upcard and each draw are equally likely to be any card of the stock, and the surprise is that
  card's facts less their mean over the stock.

The facts are rough, since they are worked out for every card in the stock. Rough facts only explain
less of the luck. Only the referee uses them, after the match.
"""

from typing import NamedTuple

import numpy as np
from numba import float64, int64
from numpy.typing import NDArray

from gin_env.core.actions import DRAW
from gin_env.core.cards import BIT, EVERY_SUIT, ONE_SUIT, count, highest_value
from gin_env.core.deck import next_draw, stock_cards
from gin_env.core.jit import compiled
from gin_env.core.melds import best_sets, completers, points, run_cards, unmelded_beside
from gin_env.core.rules import LARGEST_STOCK
from gin_env.core.scoring import open_ends
from gin_env.core.state import GameRecord
from gin_env.core.stepping import RUNNING, Decks, advance

Floats = NDArray[np.float32]


class HandFacts(NamedTuple):
    """Features of a ten-card hand, given the other hand and the stock, scaled to about 1."""

    deadwood: float
    low_deadwood: float
    after_layoffs: float
    loose: float
    one_loose: float
    three_loose: float
    five_loose: float
    new_melds: float
    few_new_melds: float
    extensions: float
    melds_from_rival: float
    gin_draws: float
    waits_for_gin: float
    gins_from_rival: float
    can_knock: float
    knock_wins: float
    knock_margin: float
    gin: float


class CardFacts(NamedTuple):
    """What a drawn card does to the other hand."""

    denies_meld: float
    denies_gin: float
    feeds_meld: float
    feeds_gin: float


class TableFacts(NamedTuple):
    is_deal: float
    is_upcard: float
    draws_left: float
    last_draws: float
    knock_limit: float
    own_need: float
    rival_need: float


HAND_FACTS = len(HandFacts._fields)
SURPRISES = HAND_FACTS + len(CardFacts._fields)
CONTEXT = 2 * HAND_FACTS + len(TableFacts._fields)
DEAL, UPCARD, FIRST_DRAW = range(3)
"""The rows of `Events`. Each later draw from the stock has the next row."""


class Events(NamedTuple):
    seats: NDArray[np.int64]
    """Shape (rows,): the seat from whose side each event is described."""
    contexts: Floats
    """Shape (rows, CONTEXT): that seat's `HandFacts`, the other's, and the `TableFacts`."""
    surprises: Floats
    """Shape (rows, SURPRISES): its `HandFacts` and the `CardFacts`, less their expectation."""


def blank_events() -> Events:
    rows = FIRST_DRAW + LARGEST_STOCK
    blank = (np.zeros((rows, width), np.float32) for width in (CONTEXT, SURPRISES))
    return Events(np.zeros(rows, np.int64), *blank)


class _Melded(NamedTuple):
    loose: int
    ends: int
    """The cards that would extend its melds."""


@compiled
def replay_round(
    game: GameRecord, actions: NDArray[np.int8], decks: Decks, events: Events
) -> tuple[int, int]:
    """Play a round from its deal, and fill `events`. Return the rows filled and the moves made."""
    _write_deal(game, events)
    _write_card(game, int64(game.table.upcard), events, UPCARD)
    rows = FIRST_DRAW
    for move in range(len(actions)):
        if actions[move] == DRAW:
            _write_card(game, int64(game.deck[next_draw(game)]), events, rows)
            rows += 1
        if advance(game, int64(actions[move]), False, decks) != RUNNING:
            return rows, move + 1
    return rows, len(actions)


@compiled
def _write_deal(game: GameRecord, events: Events) -> None:
    seat, stock = game.table.first, stock_cards(game) | game.table.pile_cards
    own, rival = _melded(game.hands[seat]), _melded(game.hands[1 - seat])
    limit = _limit_before_upcard(game)
    mine = _hand_facts(own, points(own.loose), rival, stock, limit)
    theirs = _hand_facts(rival, points(rival.loose), own, stock, limit)
    context, surprise = _open_row(game, events, DEAL, limit)
    for fact in range(HAND_FACTS):
        context[fact] = context[HAND_FACTS + fact] = (mine[fact] + theirs[fact]) / 2
        surprise[fact] = (mine[fact] - theirs[fact]) / 2
    events.seats[DEAL] = seat


@compiled
def _write_card(game: GameRecord, card: int, events: Events, row: int) -> None:
    """Describe a draw from the stock. The upcard counts as a draw by the non-dealer."""
    table, seat = game.table, game.table.to_move
    hand, other = game.hands[seat], game.hands[1 - seat]
    stock = stock_cards(game) | BIT[card]
    limit = _limit_before_upcard(game) if row == UPCARD else int64(table.knock_limit)
    own, rival = _melded(hand), _melded(other)
    mine = _hand_facts(own, points(own.loose), rival, stock, limit)
    theirs = _hand_facts(rival, points(rival.loose), own, stock, limit)
    context, surprise = _open_row(game, events, row, limit)
    for fact in range(HAND_FACTS):
        context[fact], context[HAND_FACTS + fact] = mine[fact], theirs[fact]
    events.seats[row] = seat

    melding, wanted, gins = completers(hand), completers(rival.loose) | rival.ends, _gins(rival)
    cards, share = stock, 1 / count(stock)
    while cards:
        drawn = cards & -cards
        cards ^= drawn
        held = _melded(hand | drawn) if drawn & melding else _Melded(own.loose | drawn, own.ends)
        thrown = _likely_discard(held.loose)
        least = points(held.loose) - highest_value(held.loose)
        kept = _hand_facts(
            _Melded(held.loose ^ thrown, held.ends), least, rival, stock ^ drawn, limit
        )
        effects = CardFacts(
            denies_meld=float64(drawn & ~thrown & wanted != 0),
            denies_gin=float64(drawn & ~thrown & gins != 0),
            feeds_meld=float64(thrown & wanted != 0),
            feeds_gin=float64(thrown & gins != 0),
        )
        weight = (drawn == BIT[card]) - share
        for fact in range(HAND_FACTS):
            surprise[fact] += weight * kept[fact]
        for fact in range(len(effects)):
            surprise[HAND_FACTS + fact] += weight * effects[fact]


@compiled
def _open_row(game: GameRecord, events: Events, row: int, limit: int) -> tuple[Floats, Floats]:
    table = game.table
    draws_left, target = table.stock - table.rules.stock_reserve, table.rules.target_score
    facts = TableFacts(
        is_deal=float64(row == DEAL),
        is_upcard=float64(row == UPCARD),
        draws_left=draws_left / 15 - 1,
        last_draws=2 / (1 + draws_left),
        knock_limit=min(limit, 15) / 10,
        own_need=min(target - table.scores[table.to_move], 60) / 30 - 1,
        rival_need=min(target - table.scores[1 - table.to_move], 60) / 30 - 1,
    )
    for fact in range(len(facts)):
        events.contexts[row, 2 * HAND_FACTS + fact] = facts[fact]
    for fact in range(SURPRISES):
        events.surprises[row, fact] = 0
    return events.contexts[row], events.surprises[row]


@compiled
def _limit_before_upcard(game: GameRecord) -> int:
    """The knock limit, or a typical one if the upcard sets it, which no context may foresee."""
    rules = game.table.rules
    return 6 if rules.upcard_sets_limit else int64(rules.knock_limit)


@compiled
def _melded(hand: int) -> _Melded:
    sets = best_sets(hand)
    return _Melded(unmelded_beside(hand, sets), open_ends(sets, run_cards(hand ^ sets)))


@compiled
def _gins(hand: _Melded) -> int:
    loose = count(hand.loose)
    return hand.ends if loose <= 1 else completers(hand.loose) if loose <= 3 else 0


@compiled
def _likely_discard(loose: int) -> int:
    """The costliest card with no partner, or else the costliest, as a bitboard."""
    near = loose << 1 | loose >> 1 | loose << 2 | loose >> 2
    paired = loose << 16 | loose >> 16 | loose << 32 | loose >> 32 | loose << 48 | loose >> 48
    alone = loose & ~(near | paired)
    cards = alone if alone else loose
    rank = max(highest_value(cards) - 1, 0)
    cards &= (ONE_SUIT >> rank << rank) * EVERY_SUIT
    return cards & -cards


@compiled
def _hand_facts(hand: _Melded, deadwood: int, rival: _Melded, stock: int, limit: int) -> HandFacts:
    loose, melds, gins = count(hand.loose), completers(hand.loose), _gins(hand)
    can_knock = 0 < deadwood <= limit
    margin = points(rival.loose & ~hand.ends) - deadwood if can_knock else 0
    return HandFacts(
        deadwood=deadwood * 0.04,
        low_deadwood=min(deadwood, 18) * 0.1,
        after_layoffs=min(points(hand.loose & ~rival.ends), 12) * 0.1,
        loose=loose * 0.3,
        one_loose=float64(loose <= 1),
        three_loose=float64(loose <= 3),
        five_loose=float64(loose <= 5),
        new_melds=count(melds & stock) * 0.3,
        few_new_melds=min(count(melds & stock), 2) * 0.5,
        extensions=count(hand.ends & stock) * 0.4,
        melds_from_rival=min(count(melds & rival.loose), 2) * 1.0,
        gin_draws=count(gins & stock) * 0.5,
        waits_for_gin=float64(gins & stock != 0),
        gins_from_rival=float64(gins & rival.loose != 0),
        can_knock=float64(can_knock),
        knock_wins=float64(margin > 0),
        knock_margin=max(margin, 0) * 0.05,
        gin=float64(deadwood == 0),
    )

"""Rivals that no pool holds, to show whether reading carries over to styles never trained against.

Each builds its hand and decides to knock in a way that no styled rival has a dial for.
"""

from collections.abc import Callable

import numpy as np

import gin_agents
from gin_agents.agent import Actions, Agent
from gin_agents.bots.base import Bot
from gin_env.core.actions import BIG_GIN, DISCARD, KNOCK, TAKE
from gin_env.core.cards import BIT, VALUE, count, lowest_card, same_rank
from gin_env.core.chance import Stream, random_below, random_card
from gin_env.core.jit import compiled
from gin_env.core.legal import can_big_gin, discardable, refusal
from gin_env.core.melds import best_discards, deadwood, deadwood_after_discard, unmelded
from gin_env.core.state import DISCARDING, MUST_DRAW, ViewRecord, Views
from gin_env.core.table import top_discard
from gin_env.core.view import unseen

NAMES = ("runner", "follower", "counter", "dreamer", "gambler")
RUNNER, FOLLOWER, COUNTER, DREAMER, GAMBLER = range(len(NAMES))


@compiled
def _cost(who: int, view: ViewRecord, card: int, stream: Stream) -> float:
    """How reluctant this rival is to discard a card. It throws the one with the lowest cost."""
    bit, rest = BIT[card], view.hand ^ BIT[card]
    loose, left = unmelded(rest), deadwood(rest)
    beside, apart = loose & (bit << 1 | bit >> 1), loose & (bit << 2 | bit >> 2)
    if who == RUNNER:  # Hopes for runs, and sees nothing in a pair.
        return left + 6.0 * count(beside) + 3 * count(apart)
    if who == FOLLOWER:  # Throws ranks that have been thrown.
        return left - 4.0 * count(same_rank(card) & view.table.pile_cards)
    if who == COUNTER:  # Counts each card's partners, and hardly its points.
        partners = 2 * count(beside) + count(apart) + 2 * count(loose & same_rank(card))
        return 4.0 * count(loose) + 1.5 * partners - 0.3 * VALUE[card]
    if who == DREAMER:  # Imagines a few draws.
        total = 0.0
        for _ in range(12):
            total += deadwood_after_discard(rest | BIT[random_card(stream, unseen(view))])
        return total / 12 + 0.2 * left
    return left + 5.0 * count(loose & same_rank(card)) + random_below(stream, 300) / 100


@compiled
def _knocks(who: int, view: ViewRecord, left: int, stream: Stream) -> bool:
    table, me = view.table, view.seat
    if who == RUNNER:  # Once the other player has picked up, or it is getting late.
        return table.known[1 - me] != 0 or table.turns > 12
    if who == FOLLOWER:  # When ahead; otherwise it wants a big win.
        return table.scores[me] >= table.scores[1 - me] or left <= 2
    if who == COUNTER:  # With less deadwood than a third of the stock.
        return 3 * left <= table.stock
    if who == DREAMER:  # Unless it was the one who dealt.
        return table.first == me or left <= 5
    return random_below(stream, 10) < 6


@compiled
def _move(who: int, view: ViewRecord, stream: Stream) -> int:
    table, hand = view.table, view.hand
    if table.phase != DISCARDING:
        top = BIT[top_discard(table)]
        gain = deadwood(hand) - best_discards(hand | top, hand)[0]
        wanted = gain > 0 and (unmelded(hand | top) & top == 0 or (who == DREAMER and gain > 6))
        return TAKE if wanted and table.phase != MUST_DRAW else refusal(table)
    if can_big_gin(table, hand):
        return BIG_GIN
    cards = discardable(table, hand)
    left, best = best_discards(hand, cards)
    if left == 0 or (left <= table.knock_limit and _knocks(who, view, left, stream)):
        return KNOCK + lowest_card(best)
    chosen, lowest = 0, np.inf
    while cards:
        cost = _cost(who, view, lowest_card(cards), stream)
        if cost < lowest:
            chosen, lowest = lowest_card(cards), cost
        cards &= cards - 1
    return DISCARD + chosen


@compiled
def _moves(who: int, views: Views, stream: Stream, actions: Actions) -> None:
    for index in range(len(views)):
        actions[index] = _move(who, views[index], stream)


def _moves_of(name: str) -> Callable[[Views, Stream, Actions], None]:
    return lambda *arguments: _moves(NAMES.index(name), *arguments)


class Feigner(Agent):
    """Plays as `simple` for two rounds, and then as `champion-1`."""

    name = "feigner"

    def __init__(self) -> None:
        self._weak, self._sound = gin_agents.load("simple"), gin_agents.load("champion-1")

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        return np.where(
            views["rounds"] < 2, self._weak.act(views, rng), self._sound.act(views, rng)
        )


def unseen_rivals() -> list[Agent]:
    return [*(Bot(name, _moves_of(name)) for name in NAMES), Feigner()]

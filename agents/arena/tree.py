"""The whole tree of a small game's round, in sequence form. Seat 0 is the non-dealer.

A state is all that one seat has seen when it is to move. A sequence is a state with one of its
legal moves, and so stands for all of that seat's moves so far: its id is its place in the flattened
`Tree.actions`. Both seats see the upcard, so each upcard has a tree of its own.
"""

import math
from itertools import combinations
from typing import Annotated, NamedTuple, cast

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.actions import ACTIONS, DRAW
from gin_env.core.cards import NO_CARD, lowest_card
from gin_env.core.deck import next_draw, stock_cards
from gin_env.core.jit import compiled
from gin_env.core.state import (
    LOG_ACTION,
    ROUND_OVER,
    TABLE,
    Bitboard,
    BitboardBySeat,
    Fields,
    GameRecord,
    Games,
    Int8,
    Int16,
    Number,
    Rows,
    TableRecord,
    Views,
    blank_games,
)
from gin_env.core.stepping import Integers, last_points
from gin_env.core.table import top_discard
from gin_env.core.transition import deal, step
from gin_env.core.view import observe
from gin_env.game.rules import Rules
from gin_env.game.view import list_legal

NO_ACTION = -1
Index = Annotated[int, np.int32]
SequenceBySeat = Annotated[NDArray[np.int32], (np.int32, 2)]


class StateRecord(Fields):
    """The hand, the stock and the top discard tell all that a seat saw since its last move."""

    hand: Bitboard
    parent: Index  # the seat's sequence before this state
    sibling: Index  # another state with that parent, or 0
    moves: Int16  # of both seats so far
    stock: Int8
    top: Int8


class EndRecord(Fields):
    """A history that ends in points."""

    points: Number  # seat 0's, times the chance of the deal and the draws
    sequences: SequenceBySeat


class BranchRecord(Fields):
    """A move that the walk has still to try, with the position before it."""

    table: Annotated[TableRecord, TABLE]
    hands: BitboardBySeat
    chance: Number
    sequences: SequenceBySeat
    action: Int8
    drawn: Int8


class Tree(NamedTuple):
    """The first rows of `states` are roots: a dealt hand, with a sequence for each seat."""

    states: Rows[StateRecord]
    actions: NDArray[np.int8]
    """(states, width): the legal moves, and then NO_ACTION."""
    children: NDArray[np.int32]
    """By sequence: one of the states that can follow it, or 0."""
    decks: NDArray[np.int8]
    lines: NDArray[np.int8]
    """(states, moves): with `decks`, one history that leads to the state."""
    ends: Rows[EndRecord]
    used: Integers
    """How many rows of `states` and of `ends` are filled."""
    roots: int


class Size(NamedTuple):
    """Counts of histories, if a knock were always allowed. A real tree is a little smaller."""

    decisions: int
    ends: int


def size_after_upcard(rules: Rules) -> Size:
    held = rules.hand_size
    # By the stock's size: the ways to come to a turn's draw. The opening has two ways to take.
    decisions, ends, arrivals = 2, 0, {rules.stock_size: 1}
    for turn in range(rules.max_turns):
        following = dict.fromkeys(range(rules.stock_reserve + 1, rules.stock_size + 1), 0)
        for stock, ways in arrivals.items():
            takes = ways * (1 if turn else 2)
            decisions += ways
            for left, hands, choices in ((stock, takes, held), (stock - 1, ways * stock, held + 1)):
                decisions += hands
                ends += hands * (choices + rules.big_gin)
                if left in following and turn + 1 < rules.max_turns:
                    following[left] += hands * choices
                else:
                    ends += hands * choices
        arrivals = following
    return Size(decisions * _deals(rules), ends * _deals(rules))


def _deals(rules: Rules) -> int:
    """The ways to deal both hands, once the upcard is set."""
    cards, held = len(rules.deck) - 1, rules.hand_size
    return math.comb(cards, held) * math.comb(cards - held, held)


def grow_tree(rules: Rules, upcard: int) -> Tree:
    """Play every deal that has this upcard, in every way."""
    others = [card for card in rules.deck if card != upcard]
    roots = {hand: root for root, hand in enumerate(combinations(others, rules.hand_size))}
    size, width, depth = size_after_upcard(rules), 2 * rules.hand_size + 3, 2 * rules.max_turns + 2
    rows = len(roots) + size.decisions
    # Most of this room is never touched, and so takes no memory.
    tree = Tree(
        cast(Rows[StateRecord], np.empty(rows, StateRecord.layout())),
        np.empty((rows, width), np.int8),
        np.zeros(rows * width, np.int32),
        np.empty((rows, len(rules.deck)), np.int8),
        np.empty((rows, depth), np.int8),
        cast(Rows[EndRecord], np.empty(size.ends, EndRecord.layout())),
        np.array([len(roots), 0]),
        len(roots),
    )
    games, legal = _blank_game(rules), np.empty(ACTIONS, np.int8)
    room = depth * (width + rules.stock_size)
    pending = cast(Rows[BranchRecord], np.zeros(room, BranchRecord.layout()))
    dealt, chance = games["deck"][0, : 2 * rules.hand_size + 1], 1 / _deals(rules) / len(rules.deck)
    for hand, root in roots.items():
        for other in combinations([card for card in others if card not in hand], rules.hand_size):
            dealt[:] = *hand, *other, upcard
            _walk(tree, games, root * width, roots[other] * width + 1, chance, pending, legal)
    states, ends = tree.used
    return tree._replace(
        states=tree.states[:states], actions=tree.actions[:states], ends=tree.ends[:ends]
    )


def _blank_game(rules: Rules) -> Games:
    games = blank_games(1)
    games["table"]["rules"] = rules.to_record()
    return games


@compiled
def _walk(
    tree: Tree,
    games: Games,
    first_root: int,
    second_root: int,
    chance: float,
    pending: Rows[BranchRecord],
    legal: NDArray[np.int8],
) -> None:
    """Add all the play of one deal, depth first. So the deck and the log hold the current line."""
    game, width = games[0], tree.actions.shape[1]
    deal(game, 0)
    first, second, waiting = first_root, second_root, 0
    while True:
        if game.table.phase < ROUND_OVER:
            seat = game.table.to_move
            state = _state(tree, game, second if seat else first, legal)
            for slot in range(width):
                action, sequence = tree.actions[state, slot], state * width + slot
                # Each card of the stock makes a branch of a draw. Any other move has one branch.
                cards = stock_cards(game) if action == DRAW else int64(action != NO_ACTION)
                while cards:
                    branch = pending[waiting]
                    branch.table, branch.action = game.table, action
                    branch.hands[0], branch.hands[1] = game.hands[0], game.hands[1]
                    branch.sequences[0], branch.sequences[1] = first, second
                    branch.sequences[seat] = sequence
                    branch.drawn = lowest_card(cards) if action == DRAW else NO_CARD
                    branch.chance = chance / game.table.stock if action == DRAW else chance
                    cards, waiting = cards & cards - 1, waiting + 1
        elif game.result.points:
            end = tree.ends[tree.used[1]]
            end.points = chance * last_points(game, 0)
            end.sequences[0], end.sequences[1] = first, second
            tree.used[1] += 1
        if waiting == 0:
            return
        waiting -= 1
        branch = pending[waiting]
        game.table, game.rounds, game.remembered = branch.table, 0, 0
        game.hands[0], game.hands[1] = branch.hands[0], branch.hands[1]
        first, second = int64(branch.sequences[0]), int64(branch.sequences[1])
        chance = branch.chance
        if branch.action == DRAW:
            game.deck[next_draw(game)] = branch.drawn
        step(game, int64(branch.action))


@compiled
def _state(tree: Tree, game: GameRecord, parent: int, legal: NDArray[np.int8]) -> int:
    """The mover's state, which is added if it is new."""
    table = game.table
    hand, top, index = game.hands[table.to_move], top_discard(table), int64(tree.children[parent])
    while index:
        state = tree.states[index]
        if state.hand == hand and state.stock == table.stock and state.top == top:
            return index
        index = int64(state.sibling)
    index = tree.used[0]
    tree.used[0] += 1
    state = tree.states[index]
    state.hand, state.stock, state.top, state.moves = hand, table.stock, top, table.moves
    state.parent, state.sibling = parent, tree.children[parent]
    tree.children[parent] = index
    count = list_legal(table, hand, legal)
    for slot in range(tree.actions.shape[1]):
        tree.actions[index, slot] = legal[slot] if slot < count else NO_ACTION
    for place in range(tree.decks.shape[1]):
        tree.decks[index, place] = game.deck[place]
    for move in range(table.moves):
        tree.lines[index, move] = game.log[move, LOG_ACTION]
    return index


def write_views(tree: Tree, rules: Rules, states: Integers, views: Views) -> None:
    """Fill `views[i]` with what the mover sees in `states[i]`."""
    _replay(tree, _blank_game(rules), states, views)


@compiled
def _replay(tree: Tree, games: Games, states: Integers, views: Views) -> None:
    game = games[0]
    for row, index in enumerate(states):
        for place in range(tree.decks.shape[1]):
            game.deck[place] = tree.decks[index, place]
        deal(game, 0)
        for move in range(tree.states[index].moves):
            step(game, int64(tree.lines[index, move]))
        observe(game, int64(game.table.to_move), views[row])

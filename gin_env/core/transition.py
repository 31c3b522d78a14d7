"""The one state transition that every environment, arena and interface runs."""

from numba import int64

from .actions import BIG_GIN, DRAW, KNOCK, PASS, TAKE
from .cards import BIT, CARDS, NO_CARD
from .deck import next_draw, shuffle_deck, upcard_place
from .jit import compiled
from .past import forget, remember_round
from .rules import ALTERNATE, WINNER_DEALS
from .scoring import score_showdown
from .state import (
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    MATCH_OVER,
    NOBODY,
    ROUND_OVER,
    VOID,
    GameRecord,
)
from .table import advance_table, open_table, top_discard


@compiled
def deal(game: GameRecord, first: int) -> None:
    """Begin a round from `game.deck`, without shuffling. Seat `first` is the non-dealer."""
    rules, leader, dealer = game.table.rules, 0, 0
    for place in range(rules.hand_size):
        leader |= BIT[game.deck[place]]
        dealer |= BIT[game.deck[rules.hand_size + place]]
    game.hands[first] = game.dealt[first] = leader
    game.hands[1 - first] = game.dealt[1 - first] = dealer
    open_table(game.table, first, int64(game.deck[upcard_place(rules)]))


@compiled
def start_match(game: GameRecord, first: int) -> None:
    """Clear the scores, shuffle and deal. The rules and the stream must already be set."""
    game.table.scores[0] = game.table.scores[1] = game.rounds = 0
    game.boxes[0] = game.boxes[1] = 0
    game.winner = NOBODY
    forget(game)
    shuffle_deck(game)
    deal(game, first)


@compiled
def next_first(game: GameRecord) -> int:
    """The next round's non-dealer, for a game in ROUND_OVER."""
    rules, first, winner = game.table.rules, int64(game.table.first), int64(game.result.winner)
    if game.result.kind == VOID:
        return 1 - first if rules.swap_after_void else first
    if rules.next_dealer == ALTERNATE:
        return 1 - first
    return 1 - winner if rules.next_dealer == WINNER_DEALS else winner


@compiled
def next_round(game: GameRecord) -> None:
    """Shuffle and deal again, in a game that is in ROUND_OVER."""
    shuffle_deck(game)
    deal(game, next_first(game))


@compiled
def step(game: GameRecord, action: int) -> None:
    """Play a move that is known to be legal.

    A move that ends the round fills `game.result` and leaves ROUND_OVER or MATCH_OVER, with the
    final hands still in place.
    """
    table = game.table
    seat = int64(table.to_move)
    if action == DRAW:
        card = int64(game.deck[next_draw(game)])
    elif action in (TAKE, PASS):
        card = top_discard(table)
    else:
        card = NO_CARD if action == BIG_GIN else action % CARDS
    if action < PASS:
        game.hands[seat] ^= BIT[card]
    game.log[table.moves, LOG_SEAT] = seat
    game.log[table.moves, LOG_ACTION] = action
    game.log[table.moves, LOG_CARD] = card
    advance_table(table, action)
    if table.phase == ROUND_OVER:
        _finish_round(game, seat, action >= KNOCK)


@compiled
def _finish_round(game: GameRecord, seat: int, showdown: bool) -> None:
    table, result = game.table, game.result
    game.rounds += 1
    if showdown:
        score_showdown(result, table, seat, game.hands[seat], game.hands[1 - seat])
        game.boxes[result.winner] += result.points > 0
        table.scores[result.winner] += result.points
        if table.scores[result.winner] >= table.rules.target_score:
            game.winner = result.winner
    else:
        result.kind, result.knocker, result.winner = VOID, NOBODY, NOBODY
        result.points = result.knocker_deadwood = result.defender_deadwood = 0
        result.knocker_sets = result.layoffs = 0
    remember_round(game)
    if game.winner != NOBODY or game.rounds >= table.rules.max_rounds:
        table.phase = MATCH_OVER

"""The inputs of the value network: a row for each loose card of both hands, and the whole table.

A change to a column's meaning needs a new `VERSION`.
"""

from enum import IntEnum, auto

from numba import int64

from gin_env.core.cards import (
    BIT,
    EVERY_SUIT,
    HAND_SIZE,
    ONE_SUIT,
    RANKS,
    VALUE,
    count,
    highest_value,
    lowest_card,
    same_rank,
)
from gin_env.core.deck import stock_cards
from gin_env.core.jit import compiled
from gin_env.core.melds import best_sets, completers, points, run_cards, unmelded
from gin_env.core.outs import meld_gain, run_outs
from gin_env.core.scoring import layable, multiplier, open_ends
from gin_env.core.state import FIRST_OFFER, MUST_DRAW, GameRecord
from gin_env.core.table import top_discard
from gin_env.observations.columns import names_of

from ..dense import Floats
from ..stakes import StakesRecord, payoff
from .facts import FACT_COLUMNS, FACTS, write_facts

VERSION = 1


class Loose(IntEnum):
    """One loose card's columns. A `SEEMING` one counts every card that its holder cannot see."""

    VALUE = 0
    SMALLNESS = auto()
    IS_HIGHEST = auto()
    HIGHER_CARDS = auto()
    IS_KNOWN = auto()
    ONE_AWAY = auto()
    TWO_AWAY = auto()
    PAIRED = auto()
    MELDED_NEAR = auto()
    RUN_OUTS = auto()
    SET_OUTS = auto()
    SPARE_OUTS = auto()
    TOP_MELDS_IT = auto()
    SEEMING_OUTS = auto()
    RUNS_TWO_SHORT = auto()
    SETS_TWO_SHORT = auto()
    OUTS_THROUGH_MELDS = auto()
    WANTED = auto()
    WANTED_GAIN = auto()
    GIVES_GIN = auto()
    GIVES_KNOCK = auto()
    LAYS_OFF = auto()
    SEEMING_RUNS = auto()
    SEEMING_SETS = auto()
    NEAR_PICKUPS = auto()
    FITS_PICKUPS = auto()
    RANK_REFUSED = auto()
    NEIGHBOUR_REFUSED = auto()
    STOCK = auto()
    LOOSE_CARDS = auto()
    IS_MOVERS = auto()
    LIMIT = auto()


class Hand(IntEnum):
    """One hand's columns, beyond `facts.Side`. `NEEDS` is the points left to the target score."""

    NEEDS = 0
    NEEDS_FEW = auto()
    NEEDS_VERY_FEW = auto()
    GIN_WINS = auto()
    PICKUPS = auto()
    DEADWOOD_1 = auto()
    DEADWOOD_3 = auto()
    DEADWOOD_6 = auto()
    THREE_LOOSE = auto()
    FOUR_LOOSE = auto()
    SEVEN_LOOSE = auto()
    NEXT_DROP = auto()
    NEXT_KNOCK = auto()
    NEXT_UNDER_FIVE = auto()
    OPEN_ENDS = auto()
    SPARE_ENDS = auto()
    SEEMING_ENDS = auto()
    LAST_DISCARD_VALUE = auto()


class Round(IntEnum):
    """The round's columns, after the facts and the two hands'."""

    FIRST_OFFER = FACTS + 2 * len(Hand)
    MUST_DRAW = auto()
    TOP_VALUE = auto()
    TOP_PARTNERS = auto()
    ONE_DRAW_LEFT = auto()
    TWO_DRAWS_LEFT = auto()
    FOUR_DRAWS_LEFT = auto()
    EARLY = auto()
    GIN_BONUS = auto()
    UNDERCUT_BONUS = auto()
    TIE_UNDERCUTS = auto()
    DOUBLED = auto()
    LARGE_WIN_REWARD = auto()
    LARGE_LOSS_REWARD = auto()


LOOSE_INPUTS, _HAND_INPUTS = len(Loose), len(Hand)
_ROUND_COLUMNS = (*FACT_COLUMNS, *names_of(Hand, "own_hand_"), *names_of(Hand, "other_hand_"))
GROUPS = {"loose_card": names_of(Loose), "round": (*_ROUND_COLUMNS, *names_of(Round))}
TABLE_INPUTS = len(GROUPS["round"])
MOST_ROWS = 2 * HAND_SIZE
# Rules far from those of training must not drive the network far from them too.
_LARGEST_INPUT = 12


@compiled
def _runs_through(bit: int, cards: int) -> int:
    """The ways to make a run of three with this card and two of `cards`."""
    below, above = cards << 1, cards >> 1
    ways = count(bit & below & cards << 2) + count(bit & below & above)
    return ways + count(bit & above & cards >> 2)


@compiled
def _write_loose(game: GameRecord, seat: int, rows: Floats) -> int:
    table, hand, other = game.table, game.hands[seat], game.hands[1 - seat]
    loose, other_loose, stock = unmelded(hand), unmelded(other), stock_cards(game)
    sets, known, wants = best_sets(other), table.known[1 - seat], completers(other)
    layoffs = layable(sets, run_cards(other ^ sets), loose)
    refused = table.discarded[1 - seat] | table.declined[1 - seat]
    top = BIT[top_discard(table)] * (table.to_move == seat)
    cards = loose
    for place in range(count(loose)):
        card, bit, row = lowest_card(cards), cards & -cards, rows[place * LOOSE_INPUTS :]
        cards ^= bit
        beside, apart, partners = bit << 1 | bit >> 1, bit << 2 | bit >> 2, same_rank(card)
        runs, matches = run_outs(bit, loose), partners * (loose & partners != 0)
        outs = runs | matches
        through_melds = (run_outs(bit, hand) | partners * (hand & partners != 0)) & ~outs
        after, gain = meld_gain(other, other_loose, card) if wants & bit else (100, 0)
        row[Loose.VALUE], row[Loose.SMALLNESS] = VALUE[card] * 0.2 - 1, 1 / VALUE[card]
        row[Loose.IS_HIGHEST] = VALUE[card] == highest_value(loose)
        row[Loose.HIGHER_CARDS] = 0.3 * count(loose & (ONE_SUIT & -2 << card % RANKS) * EVERY_SUIT)
        row[Loose.IS_KNOWN] = table.known[seat] & bit != 0
        row[Loose.ONE_AWAY], row[Loose.TWO_AWAY] = count(loose & beside), count(loose & apart)
        row[Loose.PAIRED] = count(loose & partners)
        row[Loose.MELDED_NEAR] = count((hand ^ loose) & (beside | apart)) * 0.5
        row[Loose.RUN_OUTS], row[Loose.SET_OUTS] = count(runs & stock), count(matches & stock)
        row[Loose.SPARE_OUTS], row[Loose.TOP_MELDS_IT] = count(outs & other_loose), outs & top != 0
        row[Loose.SEEMING_OUTS] = 0.5 * count(outs & (stock | other ^ known))
        row[Loose.RUNS_TWO_SHORT] = 0.5 * _runs_through(bit, stock)
        row[Loose.SETS_TWO_SHORT] = max(count(partners & stock) - 1, 0)
        row[Loose.OUTS_THROUGH_MELDS] = count(through_melds & stock)
        row[Loose.WANTED], row[Loose.WANTED_GAIN] = gain > 0, max(gain, 0) * 0.1
        row[Loose.GIVES_GIN] = after == 0
        row[Loose.GIVES_KNOCK] = after <= table.knock_limit and gain > 0
        row[Loose.LAYS_OFF] = layoffs & bit != 0
        row[Loose.SEEMING_RUNS] = 0.5 * _runs_through(bit, stock | other)
        row[Loose.SEEMING_SETS] = max(count(partners & (stock | other)) - 1, 0)
        row[Loose.NEAR_PICKUPS] = count(known & (beside | apart))
        row[Loose.FITS_PICKUPS] = count(known & partners)
        row[Loose.RANK_REFUSED] = refused & partners != 0
        row[Loose.NEIGHBOUR_REFUSED] = refused & beside != 0
        row[Loose.STOCK], row[Loose.LOOSE_CARDS] = table.stock / 16 - 1, count(loose) * 0.3 - 1.5
        row[Loose.IS_MOVERS] = table.to_move == seat
        row[Loose.LIMIT] = min(table.knock_limit, 10) * 0.1
    return count(loose)


@compiled
def _write_hand(game: GameRecord, seat: int, out: Floats) -> None:
    table, hand, other = game.table, game.hands[seat], game.hands[1 - seat]
    loose, sets, stock, wants = unmelded(hand), best_sets(hand), stock_cards(game), completers(hand)
    own, highest = points(loose), highest_value(loose)
    needs = min((table.rules.target_score - table.scores[seat]) / multiplier(table), 150)
    ends = open_ends(sets, run_cards(hand ^ sets))
    drop = knocks = lows = 0
    cards = stock
    while cards:
        card = lowest_card(cards)
        cards &= cards - 1
        swapped = own - max(highest - VALUE[card], 0)
        after = meld_gain(hand, loose, card)[0] if wants & BIT[card] else swapped
        drop, lows = drop + own - after, lows + (after < 5)
        knocks += after <= table.knock_limit
    share = 1 / max(table.stock, 1)
    out[Hand.NEEDS], out[Hand.NEEDS_FEW] = needs / 50 - 1, 2 * max(1 - needs / 45, 0)
    out[Hand.NEEDS_VERY_FEW] = 2 * max(1 - needs / 15, 0)
    out[Hand.GIN_WINS] = needs <= table.rules.gin_bonus
    out[Hand.PICKUPS] = 0.5 * count(table.known[seat])
    out[Hand.DEADWOOD_1], out[Hand.DEADWOOD_3], out[Hand.DEADWOOD_6] = own <= 1, own <= 3, own <= 6
    out[Hand.THREE_LOOSE], out[Hand.FOUR_LOOSE] = count(loose) == 3, count(loose) == 4
    out[Hand.SEVEN_LOOSE] = count(loose) == 7
    out[Hand.NEXT_DROP], out[Hand.NEXT_KNOCK] = 0.3 * drop * share, 2 * knocks * share
    out[Hand.NEXT_UNDER_FIVE] = 2 * lows * share
    out[Hand.OPEN_ENDS] = 0.5 * count(ends & stock)
    out[Hand.SPARE_ENDS] = count(ends & unmelded(other))
    out[Hand.SEEMING_ENDS] = 0.5 * count(ends & (stock | other ^ table.known[1 - seat]))
    out[Hand.LAST_DISCARD_VALUE] = 0
    for place in range(table.pile_size - 1, -1, -1):
        if table.discarded[seat] & BIT[table.pile[place]]:
            out[Hand.LAST_DISCARD_VALUE] = 2 - VALUE[table.pile[place]] * 0.2
            break


@compiled
def write_inputs(
    game: GameRecord, stakes: StakesRecord, rows: Floats, out: Floats
) -> tuple[int, int]:
    """Write the inputs for a mover about to draw.

    Return its count of loose cards, and its rival's.
    """
    table, rules, seat = game.table, game.table.rules, int64(game.table.to_move)
    write_facts(game, stakes, out)
    _write_hand(game, seat, out[FACTS:])
    _write_hand(game, 1 - seat, out[FACTS + _HAND_INPUTS :])
    top, draws_left = top_discard(table), table.stock - rules.stock_reserve
    near = same_rank(top) | BIT[top] << 1 | BIT[top] >> 1
    out[Round.FIRST_OFFER] = table.phase == FIRST_OFFER
    out[Round.MUST_DRAW], out[Round.TOP_VALUE] = table.phase == MUST_DRAW, VALUE[top] * 0.2 - 1
    out[Round.TOP_PARTNERS] = count(near & unmelded(game.hands[seat]))
    out[Round.ONE_DRAW_LEFT], out[Round.TWO_DRAWS_LEFT] = draws_left <= 1, draws_left <= 2
    out[Round.FOUR_DRAWS_LEFT], out[Round.EARLY] = draws_left <= 4, max(draws_left - 21, 0) / 8
    out[Round.GIN_BONUS] = min(rules.gin_bonus, 50) / 25 - 1
    out[Round.UNDERCUT_BONUS] = min(rules.undercut_bonus, 50) / 25 - 1
    out[Round.TIE_UNDERCUTS], out[Round.DOUBLED] = rules.tie_undercuts, multiplier(table) - 1
    out[Round.LARGE_WIN_REWARD] = payoff(stakes, seat, 35 * multiplier(table))
    out[Round.LARGE_LOSS_REWARD] = payoff(stakes, seat, -35 * multiplier(table))
    for place in range(TABLE_INPUTS):
        out[place] = max(min(out[place], _LARGEST_INPUT), -_LARGEST_INPUT)
    own = _write_loose(game, seat, rows)
    return own, _write_loose(game, 1 - seat, rows[own * LOOSE_INPUTS :])

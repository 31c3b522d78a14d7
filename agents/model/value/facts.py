"""What a critic may know and a player may not: facts of both hands, luck, and belief targets.

Nothing here reads the order of the stock, except the one card whose luck is being measured. The
search uses these on deals that it has made up. A change of meaning needs a new `VERSION`.
"""

from enum import IntEnum, auto

from numba import int64

from gin_env.core.cards import (
    BIT,
    CARDS,
    EVERY_SUIT,
    FULL_DECK,
    ONE_SUIT,
    count,
    highest_value,
    lowest_card,
)
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable
from gin_env.core.melds import (
    best_discards,
    best_sets,
    completers,
    deadwood,
    points,
    run_cards,
    unmelded,
)
from gin_env.core.outs import count_outs, meld_gain, outs_among
from gin_env.core.scoring import layable, open_ends, showdown_points
from gin_env.core.state import DISCARDING, SECOND_OFFER, GameRecord
from gin_env.core.table import top_discard
from gin_env.observations.columns import names_of

from ..policy.inputs import EXTENDS, HELD, MELDED, WANTED, Floats
from .equity import MOST_POINTS, Doubles, reward

VERSION = 1


class Side(IntEnum):
    """One hand. Spare outs are loose in the other hand."""

    DEADWOOD = 0
    LOW_DEADWOOD = auto()
    CAN_KNOCK = auto()
    LOOSE = auto()
    ONE_LOOSE = auto()
    TWO_LOOSE = auto()
    OUTS = auto()
    GAIN = auto()
    GIN_OUTS = auto()
    KNOCK_OUTS = auto()
    OUTS_A_DRAW = auto()
    GINS_A_DRAW = auto()
    GIN_IS_LIVE = auto()
    SPARE_OUTS = auto()
    SPARE_GAIN = auto()
    SPARE_GIN_OUTS = auto()
    GIN_REWARD = auto()
    KNOCK_REWARD = auto()
    OTHER_AFTER_LAYOFFS = auto()
    HIGHEST_LOOSE = auto()
    IS_GIN = auto()
    GIN_REWARD_A_DRAW = auto()


class Shared(IntEnum):
    """What follows the two sides."""

    BIG_GIN = 2 * len(Side)
    DISCARD_FEEDS = auto()
    DISCARD_GIVES_GIN = auto()
    DISCARD_GIVES_KNOCK = auto()
    TOP_IS_OUT = auto()
    TOP_GAIN = auto()
    TOP_DROP = auto()
    TOP_GIVES_KNOCK = auto()
    TOP_GIVES_GIN = auto()
    TOP_REWARD = auto()
    DISCARDING = auto()
    OPENING = auto()
    DRAWS_LEFT = auto()
    FEW_DRAWS_LEFT = auto()
    NO_DRAW_LEFT = auto()
    LIMIT = auto()
    HAS_LAST_DRAW = auto()
    SMALL_WIN_REWARD = auto()
    SMALL_LOSS_REWARD = auto()
    IS_FROZEN = auto()


class Luck(IntEnum):
    """What a card does for the one who draws it, and for the other player."""

    DROP = 0
    IS_OUT = auto()
    GAIN = auto()
    LOOSE = auto()
    GIN = auto()
    BIG_GIN = auto()
    NEXT_OUTS = auto()
    NEXT_GAIN = auto()
    NEXT_GIN_OUTS = auto()
    NEXT_COMPLETERS = auto()
    KNOCK = auto()
    KNOCK_REWARD = auto()
    FEEDS = auto()
    FEEDS_GIN = auto()
    DENIES = auto()
    DENIES_GIN = auto()


_SIDE_FACTS = len(Side)
FACT_COLUMNS = (*names_of(Side, "own_"), *names_of(Side, "other_"), *names_of(Shared))
FACTS = len(FACT_COLUMNS)
IS_FROZEN = int(Shared.IS_FROZEN)
LUCK_FEATURES = len(Luck)


@compiled
def stock_cards(game: GameRecord) -> int:
    return FULL_DECK & ~(game.hands[0] | game.hands[1] | game.table.pile_cards)


@compiled
def _after_layoffs(knocker: int, defender: int) -> int:
    """The defender's deadwood, nearly always exact: every loose card that fits is laid off."""
    sets, loose = best_sets(knocker), unmelded(defender)
    return points(loose ^ layable(sets, run_cards(knocker ^ sets), loose))


@compiled
def round_reward(game: GameRecord, equity: Doubles, seat: int, won: int) -> float:
    """For `seat`, if the round in play ends with it winning these points."""
    scores, target = game.table.scores, int64(game.table.rules.target_score)
    return reward(equity, target, int64(scores[seat]), int64(scores[1 - seat]), won)


@compiled
def _knock_reward(game: GameRecord, equity: Doubles, seat: int, own: int, other: int) -> float:
    return round_reward(game, equity, seat, showdown_points(game.table, own, other, False))


@compiled
def _write_side(
    game: GameRecord, equity: Doubles, seat: int, hand: int, other: int, out: Floats
) -> None:
    limit, draws = int64(game.table.knock_limit), max(game.table.stock, 1)
    loose = unmelded(hand)
    own, theirs, defended = points(loose), deadwood(other), _after_layoffs(hand, other)
    outs, gain, gins, knocks = count_outs(hand, stock_cards(game), limit)
    spare_outs, spare_gain, spare_gins, _ = count_outs(hand, unmelded(other), limit)
    gin_reward = _knock_reward(game, equity, seat, 0, theirs)
    knock_reward = _knock_reward(game, equity, seat, own, defended) if own else gin_reward
    out[Side.DEADWOOD], out[Side.LOW_DEADWOOD] = own / 30, min(own, 15) / 7 - 1
    out[Side.CAN_KNOCK], out[Side.IS_GIN] = own <= limit, own == 0
    out[Side.LOOSE], out[Side.HIGHEST_LOOSE] = count(loose) * 0.3 - 1, highest_value(loose) * 0.1
    out[Side.ONE_LOOSE], out[Side.TWO_LOOSE] = count(loose) <= 1, count(loose) == 2
    out[Side.OUTS], out[Side.GAIN] = outs * 0.3, gain * 0.03
    out[Side.GIN_OUTS], out[Side.KNOCK_OUTS] = gins * 0.6, knocks * 0.4
    out[Side.OUTS_A_DRAW], out[Side.GINS_A_DRAW] = 5 * outs / draws, 10 * gins / draws
    out[Side.SPARE_OUTS], out[Side.SPARE_GAIN] = spare_outs, spare_gain * 0.1
    out[Side.SPARE_GIN_OUTS], out[Side.GIN_IS_LIVE] = spare_gins, gins > 0
    out[Side.GIN_REWARD], out[Side.KNOCK_REWARD] = gin_reward, knock_reward * (own <= limit)
    out[Side.OTHER_AFTER_LAYOFFS] = min(defended, 15) / 7 - 1
    out[Side.GIN_REWARD_A_DRAW] = 8 * gin_reward * gins / draws


@compiled
def write_facts(game: GameRecord, equity: Doubles, out: Floats) -> None:
    """Both hands as a critic sees them, the mover's first. IS_FROZEN is left to the caller."""
    table, seat = game.table, int64(game.table.to_move)
    hand, other, limit = game.hands[seat], game.hands[1 - seat], table.knock_limit
    out[2 * _SIDE_FACTS : FACTS] = 0
    if table.phase == DISCARDING:
        # Stand in for the coming choice with the discard that leaves the least deadwood.
        card = lowest_card(best_discards(hand, discardable(table, hand))[1])
        out[Shared.BIG_GIN] = deadwood(hand) == 0
        hand ^= BIT[card]
        after, gain = meld_gain(other, unmelded(other), card)
        out[Shared.DISCARD_FEEDS], out[Shared.DISCARD_GIVES_GIN] = gain > 0, after == 0
        out[Shared.DISCARD_GIVES_KNOCK] = after <= limit and gain > 0
    else:
        after, gain = meld_gain(hand, unmelded(hand), top_discard(table))
        out[Shared.TOP_IS_OUT], out[Shared.TOP_GAIN] = gain > 0, gain * 0.1
        out[Shared.TOP_DROP] = (deadwood(hand) - after) * 0.1
        if after <= limit:
            left = _after_layoffs(hand, other) if after else deadwood(other)
            out[Shared.TOP_GIVES_KNOCK], out[Shared.TOP_GIVES_GIN] = 1, after == 0
            out[Shared.TOP_REWARD] = _knock_reward(game, equity, seat, after, left)
    _write_side(game, equity, seat, hand, other, out)
    _write_side(game, equity, 1 - seat, other, hand, out[_SIDE_FACTS:])
    draws_left = table.stock - table.rules.stock_reserve
    out[Shared.DISCARDING] = table.phase == DISCARDING
    out[Shared.OPENING], out[Shared.LIMIT] = table.phase <= SECOND_OFFER, limit * 0.1
    out[Shared.DRAWS_LEFT], out[Shared.FEW_DRAWS_LEFT] = draws_left / 15 - 1, 2 / (1 + draws_left)
    out[Shared.NO_DRAW_LEFT] = draws_left == 0
    out[Shared.HAS_LAST_DRAW] = draws_left % 2 / (1 + 0.2 * draws_left)
    out[Shared.SMALL_WIN_REWARD] = round_reward(game, equity, seat, 8)
    out[Shared.SMALL_LOSS_REWARD] = round_reward(game, equity, seat, -8)


@compiled
def write_luck(game: GameRecord, equity: Doubles, out: Floats) -> None:
    """Describe the card that the mover is about to draw, less the mean over the whole stock.

    Any weighted sum of these has mean zero, so taking it from a return adds no bias.
    """
    seat, limit = int64(game.table.to_move), int64(game.table.knock_limit)
    hand, other, stock = game.hands[seat], game.hands[1 - seat], stock_cards(game)
    loose, other_loose, other_wants = unmelded(hand), unmelded(other), completers(other)
    defended, unchanged = _after_layoffs(hand, other), count_outs(hand, stock, limit)
    drawn, share = game.deck[CARDS - game.table.stock], 1 / game.table.stock
    out[:LUCK_FEATURES] = 0
    cards = stock
    while cards:
        card = lowest_card(cards)
        cards &= cards - 1
        weight = (card == drawn) - share
        after, gain = meld_gain(hand, loose, card)
        spare = unmelded(hand | BIT[card])
        out[Luck.DROP] += weight * (points(loose) - after) * 0.1
        out[Luck.IS_OUT] += weight * (gain > 0)
        out[Luck.GAIN] += weight * gain * 0.1
        out[Luck.LOOSE] += weight * count(spare) * 0.3
        if after == 0:
            out[Luck.GIN] += weight
            out[Luck.BIG_GIN] += weight * (spare == 0)
        else:
            kept = hand ^ BIT[card] ^ _costliest(spare)
            same = kept == hand and gain <= 0
            outs, gains, gins, _ = unchanged if same else count_outs(kept, stock ^ BIT[card], limit)
            out[Luck.NEXT_OUTS] += weight * outs * 0.3
            out[Luck.NEXT_GAIN] += weight * gains * 0.03
            out[Luck.NEXT_GIN_OUTS] += weight * gins * 0.5
            out[Luck.NEXT_COMPLETERS] += weight * count(completers(spare) & stock) * 0.3
        if 0 < after <= limit:
            out[Luck.KNOCK] += weight
            out[Luck.KNOCK_REWARD] += weight * _knock_reward(game, equity, seat, after, defended)
        if other_wants & BIT[card]:
            other_after, other_gain = meld_gain(other, other_loose, card)
            if other_gain > 0:
                # A card that is kept is denied to the other player; one thrown back feeds them.
                fed = after == points(loose)
                out[Luck.FEEDS if fed else Luck.DENIES] += weight * (0.5 + other_gain * 0.05)
                out[Luck.FEEDS_GIN if fed else Luck.DENIES_GIN] += weight * (other_after == 0)


@compiled
def _costliest(cards: int) -> int:
    """The bitboard of the first card of the highest value, or 0 for no cards."""
    dearest = cards & (ONE_SUIT & -1 << max(highest_value(cards) - 1, 0)) * EVERY_SUIT
    return dearest & -dearest


@compiled
def would_meld(hand: int, card: int) -> bool:
    return completers(hand) & BIT[card] != 0 and meld_gain(hand, unmelded(hand), card)[1] > 0


@compiled
def write_belief_targets(game: GameRecord, out: Floats) -> None:
    """The truth of each of the mover's beliefs, by card."""
    other = game.hands[1 - game.table.to_move]
    loose, sets = unmelded(other), best_sets(other)
    ends = open_ends(sets, run_cards(other ^ sets)) & ~other
    wanted = outs_among(other, FULL_DECK, MOST_POINTS)
    for card in range(CARDS):
        bit = BIT[card]
        out[card, HELD], out[card, MELDED] = other & bit != 0, (other ^ loose) & bit != 0
        out[card, WANTED] = wanted & bit != 0
        out[card, EXTENDS] = ends & bit != 0

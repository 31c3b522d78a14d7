"""What training may know and a player may not: the critic's facts, luck, and belief targets.

Nothing here reads the order of the stock, except the one card whose luck is being measured.
"""

from numba import int64

from gin_env.core.cards import BIT, CARDS, FULL_DECK, VALUE, count, highest_value, lowest_card
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable
from gin_env.core.melds import (
    best_discards,
    best_sets,
    completers,
    deadwood,
    deadwood_after_discard,
    points,
    run_cards,
    unmelded,
)
from gin_env.core.scoring import layable, open_ends
from gin_env.core.state import DISCARDING, SECOND_OFFER, GameRecord
from gin_env.core.table import top_discard

from .equity import Doubles, reward
from .inputs import EXTENDS, HELD, MELDED, WANTED, Floats

_SIDE_FACTS = 22
FACTS = 2 * _SIDE_FACTS + 20
IS_FROZEN = FACTS - 1
LUCK_FEATURES = 16


@compiled
def _stock(game: GameRecord) -> int:
    return FULL_DECK & ~(game.hands[0] | game.hands[1] | game.table.pile_cards)


@compiled
def _meld_gain(hand: int, loose: int, card: int) -> tuple[int, int]:
    """The deadwood after drawing `card` and discarding, and how much of the drop a meld gives."""
    after = deadwood_after_discard(hand | BIT[card])
    return after, points(loose) - after - max(highest_value(loose) - VALUE[card], 0)


@compiled
def _outs(hand: int, among: int, limit: int) -> tuple[int, int, int, int]:
    """Of these cards: how many meld, their summed gain, how many give gin, how many a knock."""
    loose, cards = unmelded(hand), completers(hand) & among
    outs = gain = gins = knocks = 0
    while cards:
        after, extra = _meld_gain(hand, loose, lowest_card(cards))
        cards &= cards - 1
        if extra > 0:
            outs, gain = outs + 1, gain + extra
            gins, knocks = gins + (after == 0), knocks + (after <= limit)
    return outs, gain, gins, knocks


@compiled
def _after_layoffs(knocker: int, defender: int) -> int:
    """The defender's deadwood, nearly always exact: every loose card that fits is laid off."""
    sets, loose = best_sets(knocker), unmelded(defender)
    return points(loose ^ layable(sets, run_cards(knocker ^ sets), loose))


@compiled
def _knock_points(game: GameRecord, own: int, defender: int, after_layoffs: int) -> int:
    if own == 0:
        return game.table.rules.gin_bonus + defender
    margin = after_layoffs - own
    return margin if margin > 0 else margin - game.table.rules.undercut_bonus


@compiled
def _reward(game: GameRecord, equity: Doubles, seat: int, won: int) -> float:
    scores, target = game.table.scores, int64(game.table.rules.target_score)
    return reward(equity, target, int64(scores[seat]), int64(scores[1 - seat]), won)


@compiled
def _write_side(
    game: GameRecord, equity: Doubles, seat: int, hand: int, other: int, out: Floats
) -> None:
    limit, draws = int64(game.table.knock_limit), max(game.table.stock, 1)
    loose = unmelded(hand)
    own, theirs, defended = points(loose), deadwood(other), _after_layoffs(hand, other)
    outs, gain, gins, knocks = _outs(hand, _stock(game), limit)
    spare_outs, spare_gain, spare_gins, _ = _outs(hand, unmelded(other), limit)
    gin_reward = _reward(game, equity, seat, game.table.rules.gin_bonus + theirs)
    knock_reward = _reward(game, equity, seat, _knock_points(game, own, theirs, defended))
    out[0], out[1], out[2] = own / 30, min(own, 15) / 7 - 1, own <= limit
    out[3], out[4], out[5] = count(loose) * 0.3 - 1, count(loose) <= 1, count(loose) == 2
    out[6], out[7], out[8], out[9] = outs * 0.3, gain * 0.03, gins * 0.6, knocks * 0.4
    out[10], out[11], out[12] = 5 * outs / draws, 10 * gins / draws, gins > 0
    out[13], out[14], out[15] = spare_outs, spare_gain * 0.1, spare_gins
    out[16], out[17] = gin_reward, knock_reward if own <= limit else 0
    out[18], out[19] = min(defended, 15) / 7 - 1, highest_value(loose) * 0.1
    out[20], out[21] = own == 0, 8 * gin_reward * gins / draws


@compiled
def write_facts(game: GameRecord, equity: Doubles, out: Floats) -> None:
    """Both hands as the critic sees them, the mover's first. IS_FROZEN is left to the caller."""
    table, seat = game.table, int64(game.table.to_move)
    hand, other, limit = game.hands[seat], game.hands[1 - seat], table.knock_limit
    shared = out[2 * _SIDE_FACTS :]
    shared[:] = 0
    if table.phase == DISCARDING:
        # Stand in for the coming choice with the discard that leaves the least deadwood.
        _, best = best_discards(hand, discardable(table, hand))
        card = lowest_card(best)
        shared[0] = deadwood(hand) == 0
        hand ^= BIT[card]
        after, extra = _meld_gain(other, unmelded(other), card)
        shared[1], shared[2], shared[3] = extra > 0, after == 0, after <= limit and extra > 0
    else:
        after, extra = _meld_gain(hand, unmelded(hand), top_discard(table))
        shared[4], shared[5], shared[6] = extra > 0, extra * 0.1, (deadwood(hand) - after) * 0.1
        if after <= limit:
            won = _knock_points(game, after, deadwood(other), _after_layoffs(hand, other))
            shared[7], shared[8], shared[9] = 1, after == 0, _reward(game, equity, seat, won)
    _write_side(game, equity, seat, hand, other, out)
    _write_side(game, equity, 1 - seat, other, hand, out[_SIDE_FACTS:])
    draws_left = table.stock - table.rules.stock_reserve
    shared[10], shared[11] = table.phase == DISCARDING, table.phase <= SECOND_OFFER
    shared[12], shared[13], shared[14] = draws_left / 15 - 1, 2 / (1 + draws_left), draws_left == 0
    shared[15], shared[16] = limit * 0.1, draws_left % 2 / (1 + 0.2 * draws_left)
    shared[17], shared[18] = _reward(game, equity, seat, 8), _reward(game, equity, seat, -8)


@compiled
def write_luck(game: GameRecord, equity: Doubles, out: Floats) -> None:
    """Describe the card that the mover is about to draw, less the mean over the whole stock.

    Any weighted sum of these has mean zero, so taking it from a return adds no bias.
    """
    seat, limit = int64(game.table.to_move), int64(game.table.knock_limit)
    hand, other, stock = game.hands[seat], game.hands[1 - seat], _stock(game)
    loose, other_loose, other_wants = unmelded(hand), unmelded(other), completers(other)
    defended = _after_layoffs(hand, other)
    drawn, share = game.deck[CARDS - game.table.stock], 1 / game.table.stock
    out[:] = 0
    cards = stock
    while cards:
        card = lowest_card(cards)
        cards &= cards - 1
        weight = (card == drawn) - share
        after, extra = _meld_gain(hand, loose, card)
        larger = hand | BIT[card]
        spare = unmelded(larger)
        outs, gain, gins, _ = _outs(larger ^ _costliest(spare), stock ^ BIT[card], limit)
        out[0] += weight * (points(loose) - after) * 0.1
        out[1] += weight * (extra > 0)
        out[2] += weight * extra * 0.1
        out[3] += weight * count(spare) * 0.3
        if after == 0:
            out[4] += weight
            out[5] += weight * (spare == 0)
        else:
            out[6] += weight * outs * 0.3
            out[7] += weight * gain * 0.03
            out[8] += weight * gins * 0.5
            out[9] += weight * count(completers(spare) & stock) * 0.3
        if 0 < after <= limit:
            won = _knock_points(game, after, 0, defended)
            out[10] += weight
            out[11] += weight * _reward(game, equity, seat, won)
        if other_wants & BIT[card]:
            other_after, other_extra = _meld_gain(other, other_loose, card)
            if other_extra > 0:
                # A card that is kept is denied to the other player; one thrown back feeds them.
                column = 12 if after == points(loose) else 14
                out[column] += weight * (0.5 + other_extra * 0.05)
                out[column + 1] += weight * (other_after == 0)


@compiled
def _costliest(cards: int) -> int:
    """The bitboard of one card of the highest value, or 0 for no cards."""
    best, highest = 0, 0
    while cards:
        card = lowest_card(cards)
        cards &= cards - 1
        if VALUE[card] > highest:
            best, highest = BIT[card], VALUE[card]
    return best


@compiled
def write_belief_targets(game: GameRecord, out: Floats) -> None:
    """The truth of each of the mover's beliefs, by card."""
    other = game.hands[1 - game.table.to_move]
    loose, sets, wants = unmelded(other), best_sets(other), completers(other)
    ends = open_ends(sets, run_cards(other ^ sets)) & ~other
    for card in range(CARDS):
        bit = BIT[card]
        out[card, HELD], out[card, MELDED] = other & bit != 0, (other ^ loose) & bit != 0
        out[card, WANTED] = wants & bit != 0 and _meld_gain(other, loose, card)[1] > 0
        out[card, EXTENDS] = ends & bit != 0

"""What can be said for a move from one seat's view.

A network gives no reasons, so these are facts about the move, each checked before it is said. The
one estimate, the danger of a discard, is worded as an estimate.
"""

from collections.abc import Sequence

from gin_env.core.actions import BIG_GIN, DRAW, KNOCK, PASS, TAKE
from gin_env.core.cards import BIT, CARDS
from gin_env.core.melds import best_discards, completers, deadwood, unmelded
from gin_env.game.hands import Arrangement
from gin_env.game.notation import card_ids, card_names, parse_cards, pretty_card, to_bitboard
from gin_env.game.view import Phase, View

from ..narration import card_list, counted

MOST_OUTS_LISTED = 6
CLEARLY_SAFER = 0.05


def explain(view: View, action: int, danger: Sequence[float]) -> str:
    """A few sentences on a legal move. `danger` is by card id."""
    if action == BIG_GIN:
        return f"All 11 cards meld: {view.rules.big_gin_bonus} points plus the rival's deadwood."
    if action == TAKE:
        return _about_top_discard(view)
    if action in (DRAW, PASS):
        return _about_leaving(view, action)
    if action >= KNOCK:
        return _about_knock(view, action % CARDS)
    return _about_discard(view, action, danger)


def live_outs(hand: int, unseen: int) -> int:
    """The unseen cards that would join a meld of these ten and lower the deadwood."""
    fitting = card_ids(completers(hand) & unseen)
    return to_bitboard(card for card in fitting if _is_out(hand, card))


def _is_out(hand: int, card: int) -> bool:
    kept = _after_taking(hand, card)
    return deadwood(kept) < deadwood(hand) and not unmelded(kept) & BIT[card]


def _after_taking(hand: int, card: int) -> int:
    """The ten cards with the least deadwood that include this new one."""
    eleven = hand | int(BIT[card])
    throws = best_discards(eleven, hand)[1]
    return eleven ^ (throws & -throws)


def _bits(cards: Sequence[str]) -> int:
    return to_bitboard(parse_cards(cards))


def _outs_phrase(outs: int) -> str:
    names = card_names(outs)
    if not names:
        return "no live outs"
    listed = f" ({card_list(names)})" if len(names) <= MOST_OUTS_LISTED else ""
    return counted(len(names), "live out") + listed


def _about_top_discard(view: View) -> str:
    hand, top = _bits(view.hand), view.pile[-1]
    (card,) = parse_cards([top])
    before, after = deadwood(hand), Arrangement.best(_after_taking(hand, card))
    meld = next((meld for meld in after.melds if top in meld), None)
    lowers = after.deadwood < before
    change = f"can lower your deadwood from {before} to {after.deadwood}"
    if meld and lowers:
        return f"{pretty_card(top)} makes the meld {card_list(meld)} and {change}."
    if completers(hand) & BIT[card]:
        return f"Taking {pretty_card(top)} {change if lowers else 'would not lower your deadwood'}."
    if lowers:
        return f"{pretty_card(top)} makes no meld, though it {change}."
    return f"{pretty_card(top)} makes no meld and would not lower your deadwood."


def _about_leaving(view: View, action: int) -> str:
    if view.phase == Phase.MUST_DRAW:
        return "Both players passed the upcard, so this is the only move."
    outs = _outs_phrase(live_outs(_bits(view.hand), _bits(view.unseen)))
    if action == PASS:
        return f"{_about_top_discard(view)} Passing keeps a hand with {outs}."
    return f"{_about_top_discard(view)} Among {len(view.unseen)} unseen cards you have {outs}."


def _about_knock(view: View, card: int) -> str:
    left = deadwood(_bits(view.hand) ^ int(BIT[card]))
    if left == 0:
        return f"Gin: {view.rules.gin_bonus} points plus the rival's deadwood, with no undercut."
    last_chance = " Any plain discard would void the round." if is_last_turn(view) else ""
    return (
        f"Ends the round with {left} deadwood. You win it unless the rival has {left} or less "
        f"after layoffs.{last_chance}"
    )


def is_last_turn(view: View) -> bool:
    rules, turns = view.rules, int(view.data[0]["table"]["turns"])
    return view.stock_size <= rules.stock_reserve or turns + 1 >= rules.max_turns


def _about_discard(view: View, card: int, danger: Sequence[float]) -> str:
    if is_last_turn(view):
        return "This is the last turn, so a plain discard voids the round and nobody scores."
    hand, unseen = _bits(view.hand), _bits(view.unseen)
    kept = hand ^ int(BIT[card])
    left, outs = deadwood(kept), live_outs(kept, unseen)
    least, cheapest = best_discards(hand, to_bitboard(a for a in view.legal_actions() if a < KNOCK))
    lowest = ", the least you can," if left == least else ""
    sentences = [f"Leaves {left} deadwood{lowest} and {_outs_phrase(outs)}."]
    if left > least:
        sentences.append(_against_cheapest(view, card, card_ids(cheapest), danger))
    if 0 < left <= view.knock_limit:
        gins = sum(deadwood(_after_taking(kept, out)) == 0 for out in card_ids(outs))
        hope = (
            f"{counted(gins, 'unseen card')} would give gin" if gins else "gin is not one card away"
        )
        sentences.append(f"Plays on instead of knocking; {hope}.")
    return " ".join([*sentences, _about_danger(view, card, danger[card])])


def _against_cheapest(view: View, card: int, cheapest: list[int], danger: Sequence[float]) -> str:
    """Set a discard against those of least deadwood, claiming only what holds for all of them."""
    hand, unseen = _bits(view.hand), _bits(view.unseen)

    def outs_without(thrown: int) -> int:
        return live_outs(hand ^ int(BIT[thrown]), unseen).bit_count()

    drawbacks = []
    if all(outs_without(other) < outs_without(card) for other in cheapest):
        drawbacks.append("keeps fewer outs")
    if all(danger[other] >= danger[card] + CLEARLY_SAFER for other in cheapest):
        drawbacks.append("looks riskier")
    but = f", but {' and '.join(drawbacks)}" if drawbacks else ""
    least = deadwood(hand ^ int(BIT[cheapest[0]]))
    return f"Throwing {' or '.join(map(pretty_card, cheapest))} leaves {least}{but}."


def _about_danger(view: View, card: int, danger: float) -> str:
    known, name = _bits(view.rival_known), pretty_card(card)
    if completers(known) & BIT[card]:
        return f"{name} fits cards that the rival took."
    if not completers(known | _bits(view.unseen)) & BIT[card]:
        return f"The rival cannot meld {name}."
    chance = "under 1%" if danger < 0.01 else f"about {min(danger, 0.99):.0%}"
    return f"The chance that {name} helps the rival is {chance}."

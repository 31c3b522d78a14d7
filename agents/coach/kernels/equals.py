"""The reason that a hint gives when several cards are equally good to throw.

"Discard 7♦, because it is safer than K♥" would argue against K♥. So the reason is a fact that holds
for every one of the cards, or else what two of them each have in their favour.
"""

from numba import int64

from gin_env.core.cards import BIT, NO_CARD
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable
from gin_env.core.melds import best_discards, unmelded
from gin_env.core.outs import outs_among
from gin_env.core.state import ViewRecord
from gin_env.core.view import unseen

from ...search.prices import turns_left
from .facts import NOTABLE_UNDERCUT, contrast, deadwood_left, gin_pays_more, saves_a_safe_card, say
from .records import Fact, Label, MoveRecord, SentenceRecord, Workspace


@compiled
def explain_equals(view: ViewRecord, priced: int, work: Workspace) -> None:
    """Fill `work.equals`: one fact that all the equal moves share, or the two sides of a trade."""
    best, first, second = work.moves[0], work.equals[0], work.equals[1]
    shared = _shared_fact(view, priced, work)
    if shared in (Fact.LOOSE, Fact.PLAYED_OUT):  # These say so little that a trade is better.
        for other in work.moves[1:priced]:
            if other.equal and other.label == Label.DISCARD.value:
                _point_for(view, best, other, work, first)
                _point_for(view, other, best, work, second)
                if first.fact and second.fact:
                    return
    say(first, shared, NO_CARD, NO_CARD)
    say(second, Fact.NONE, NO_CARD, NO_CARD)


@compiled
def _shared_fact(view: ViewRecord, priced: int, work: Workspace) -> Fact:
    """The weightiest fact that is true of every equal move. They all have the same label."""
    label, turns = work.moves[0].label, turns_left(view.table)
    if label == Label.GIN.value:
        return Fact.GIN_PAYS_MORE if gin_pays_more(view) else Fact.GIN
    if label not in (Label.DISCARD.value, Label.KNOCK.value):
        return Fact.NONE
    least = best_discards(view.hand, discardable(view.table, view.hand))[0]
    usually_wins = cheapest = loose = near_gin = True
    least_undercut, could_knock = 1.0, False
    for move in work.moves[:priced]:
        if move.label in (Label.KNOCK.value, Label.GIN.value):
            least_undercut, could_knock = min(least_undercut, move.undercut), True
        if move.equal:
            usually_wins &= move.undercut < 0.5
            cheapest &= deadwood_left(view, move) == least
            loose &= unmelded(view.hand) & BIT[move.card] != 0
            near_gin &= outs_among(view.hand ^ BIT[move.card], unseen(view), 0) != 0
    if label == Label.KNOCK.value:
        return Fact.KNOCK_WINS if usually_wins else Fact.KNOCK_ENDS
    if turns == 0:
        return Fact.VOID
    if near_gin and turns > 1 and least > 0:
        return Fact.PLAYS_FOR_GIN
    if could_knock and least_undercut >= NOTABLE_UNDERCUT:
        return Fact.UNDERCUT
    return Fact.LEAST_DEADWOOD if cheapest else Fact.LOOSE if loose else Fact.PLAYED_OUT


@compiled
def _point_for(
    view: ViewRecord, move: MoveRecord, other: MoveRecord, work: Workspace, point: SentenceRecord
) -> None:
    """Write the weightiest fact for one discard over another in `point`, or `Fact.NONE`."""
    contrast(view, work.beliefs, move, other, work.facts)
    say(point, Fact.NONE, int64(move.card), int64(other.card))
    point.fact = work.facts[0].fact
    if not point.fact and saves_a_safe_card(view, work.beliefs, move, other):
        point.fact = Fact.SAFE_FOR_LATER.value

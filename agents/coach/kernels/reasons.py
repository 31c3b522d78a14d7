"""Which facts to say: for and against each move of a hint, and against a move that was played."""

from numba import int64

from gin_env.core.actions import BIG_GIN, DRAW, KNOCK, PASS
from gin_env.core.cards import BIT, NO_CARD
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable
from gin_env.core.melds import best_discards, unmelded
from gin_env.core.scoring import showdown_points
from gin_env.core.state import ViewRecord

from ...search.prices import turns_left
from .facts import (
    REAL_RISK,
    TOPIC,
    contrast,
    danger,
    deadwood_left,
    gin_pays_more,
    percent,
    pickups_beside,
    regrouped,
    saves_a_safe_card,
    say,
)
from .records import Fact, Grade, MoveRecord, SentenceRecord, StepRecord, Unit, Workspace

NO_MOVE = -1
VISIBLE_CHANCE, VISIBLE_TALLY = 0.0005, 0.05
"""The least costs, in the chance of the match and in a tally, that are not shown as 0.0."""
SLIGHT_CHANCE = 0.005
"""A cost in chance that rounds to 0% is told in points instead, if it clearly has some."""
VISIBLE_POINTS = 1.0


@compiled
def explain(view: ViewRecord, legal: int, place: int, work: Workspace) -> None:
    """Write the sentences of one of `work.moves`, which lists the legal moves, best first."""
    move = work.moves[place]
    for sentence in (move.favour, move.support, move.drawback):
        say(sentence, Fact.NONE, int64(move.card), NO_CARD)
    if legal == 1:
        move.favour.fact = Fact.FORCED.value
    elif DRAW <= move.action <= PASS:
        _set_against(view, move, work.moves[1 - place], work)
    elif move.action >= KNOCK:
        _explain_knock(view, legal, place, work)
    else:
        _explain_discard(view, legal, place, work)
    if move.action < DRAW and (move.action >= KNOCK or turns_left(view.table) > 0):
        _say_if_it_regroups(view, move)
    if move.certain and (place == 0 or not move.has_tally):
        move.drawback.fact = Fact.NONE.value
    if place == 0 and not move.favour.fact:
        move.favour.fact = Fact.PLAYED_OUT.value


@compiled
def blame(view: ViewRecord, step: StepRecord, was_taken: bool, work: Workspace) -> None:
    """Say what was wrong with the move played, or if it cost nothing, what was right with it."""
    step.unit = _unit_of_cost(step.played).value
    costly = step.unit != Unit.NONE.value and step.played.worth_cost > -VISIBLE_CHANCE
    better, worse = (step.coach, step.played) if costly else (step.played, step.coach)
    contrast(view, work.beliefs, better, worse, work.facts)
    step.fault, step.detail = work.facts[0], work.facts[1]
    if not step.fault.fact:
        fact = Fact.PLAYED_OUT if step.grade > Grade.CLOSE.value else Fact.ALIKE
        saves = saves_a_safe_card(view, work.beliefs, better, worse)
        step.fault.fact = (Fact.SAFE_FOR_LATER if saves else fact).value
    elif costly and was_taken and TOPIC[step.fault.fact] == Fact.SAFER.value:
        step.detail.fact = Fact.TAKEN.value
    step.fault.against = step.detail.against = costly


@compiled
def _unit_of_cost(move: MoveRecord) -> Unit:
    if move.has_tally:
        return Unit.WORTH if abs(move.worth_cost) > VISIBLE_TALLY else Unit.NONE
    # Fewer points are no fault when the score calls for them, and `error` allows for the score.
    loses_points = min(move.error, move.points_cost) >= VISIBLE_POINTS
    is_slight = -VISIBLE_CHANCE < move.worth_cost < SLIGHT_CHANCE
    if is_slight and loses_points and move.points_cost > move.points_cost_margin:
        return Unit.POINTS
    return Unit.WORTH if abs(move.worth_cost) > VISIBLE_CHANCE else Unit.NONE


@compiled
def first_of_kind(work: Workspace, moves: int, knock: bool, other_than: int) -> int:
    """The place of the best knock or the best plain discard among the first moves, or NO_MOVE."""
    for place in range(moves):
        action = work.moves[place].action
        if place != other_than and (KNOCK <= action < DRAW or action == BIG_GIN) == knock:
            return place
    return NO_MOVE


@compiled
def _is_told(move: MoveRecord, fact: int) -> bool:
    """Whether one of the move's sentences is on this fact's topic."""
    told = TOPIC[move.favour.fact], TOPIC[move.support.fact], TOPIC[move.drawback.fact]
    return fact != Fact.NONE.value and TOPIC[fact] in told


@compiled
def _add_favour(move: MoveRecord, sentence: SentenceRecord) -> None:
    if _is_told(move, int64(sentence.fact)):
        return
    if not move.favour.fact:
        move.favour = sentence
    elif not move.support.fact:
        move.support = sentence


@compiled
def _say_if_it_regroups(view: ViewRecord, move: MoveRecord) -> None:
    """A throw that seems to break a meld needs that explained before anything but a knock."""
    meld = regrouped(view.hand, int64(move.card))
    if meld:
        leads = move.action < KNOCK or not move.favour.fact
        if leads:
            move.support = move.favour
        sentence = move.favour if leads else move.support
        say(sentence, Fact.REGROUPS, int64(move.card), NO_CARD)
        sentence.cards = meld


@compiled
def _set_against(view: ViewRecord, move: MoveRecord, other: MoveRecord, work: Workspace) -> None:
    """Fill such sentences as the move still lacks, by comparing it with another."""
    contrast(view, work.beliefs, move, other, work.facts)
    for sentence in work.facts:
        _add_favour(move, sentence)
    _give_up(view, move, other, work)


@compiled
def _give_up(view: ViewRecord, move: MoveRecord, other: MoveRecord, work: Workspace) -> None:
    """Make the other move's weightiest point this move's drawback, unless it has one."""
    if move.drawback.fact:
        return
    contrast(view, work.beliefs, other, move, work.facts)
    for sentence in work.facts:
        is_a_knock = sentence.fact in (Fact.KNOCK_WINS.value, Fact.ALWAYS_WINS.value)
        if is_a_knock and _is_told(move, int64(sentence.fact)):
            sentence.fact = Fact.KNOCK_ENDS.value  # The same knock, without its odds again.
        # That a card makes no meld is a case against taking it, and not something given up.
        argues = sentence.fact in (Fact.USELESS.value, Fact.NO_MELD.value)
        if not (move.drawback.fact or argues or _is_told(move, int64(sentence.fact))):
            move.drawback = sentence
            move.drawback.against = True


@compiled
def _explain_knock(view: ViewRecord, legal: int, place: int, work: Workspace) -> None:
    move, plain = work.moves[place], work.moves[first_of_kind(work, legal, False, place)]
    contrast(view, work.beliefs, move, plain, work.facts)
    move.favour, move.support = work.facts[0], work.facts[1]
    if move.favour.fact == Fact.GIN.value and gin_pays_more(view):
        move.favour.fact = Fact.GIN_PAYS_MORE.value
        move.favour.versus = showdown_points(view.table, 0, 0, True)
    if place > 0:
        _give_up(view, move, work.moves[0], work)
    _give_up(view, move, plain, work)
    if place == 0 and deadwood_left(view, move) == 0:
        move.drawback.fact = Fact.NONE.value


@compiled
def _explain_discard(view: ViewRecord, legal: int, place: int, work: Workspace) -> None:
    move, moves = work.moves[place], work.moves
    knock = first_of_kind(work, legal, True, place)
    if knock != NO_MOVE and moves[knock].deals:
        _set_against(view, move, moves[knock], work)
        if deadwood_left(view, moves[knock]) == 0:
            return
    if turns_left(view.table) == 0:
        if not move.favour.fact:
            move.favour.fact = Fact.VOID.value
        return

    # The reader asks why not the best discard, why not the cheapest, or else why not the next.
    least, left = (
        best_discards(view.hand, discardable(view.table, view.hand))[0],
        deadwood_left(view, move),
    )
    rival = first_of_kind(work, legal, False, place)
    if left > least and rival > place:
        while moves[rival].action >= KNOCK or deadwood_left(view, moves[rival]) > least:
            rival += 1
    elif rival > place:
        loose = unmelded(view.hand)
        for below in range(legal - 1, place, -1):
            if moves[below].action < KNOCK and loose & BIT[moves[below].card]:
                rival = below
    if left == least and not move.favour.fact:
        move.favour.fact, move.favour.count = Fact.LEAST_DEADWOOD.value, least
    if left > least:
        move.support.fact = Fact.NONE.value
    _set_against(view, move, moves[rival], work)
    if _is_told(move, Fact.RISK.value):
        return
    card, risk = int64(move.card), danger(view, work.beliefs, int64(move.card))
    if not move.favour.fact and saves_a_safe_card(view, work.beliefs, move, moves[rival]):
        say(move.favour, Fact.SAFE_FOR_LATER, card, int64(moves[rival].card))
    elif not move.drawback.fact and risk >= REAL_RISK:
        say(move.drawback, Fact.RISK if risk < 1 else Fact.FEEDS_MELD, NO_CARD, card)
        move.drawback.against, move.drawback.versus = True, percent(risk)
        move.drawback.cards = pickups_beside(view, card)

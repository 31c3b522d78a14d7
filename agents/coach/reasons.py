"""Which facts to say: for and against each move of a hint, and against a move that was played."""

from numba import int64

from gin_env.core.actions import BIG_GIN, DRAW, KNOCK, PASS
from gin_env.core.cards import BIT, NO_CARD
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable
from gin_env.core.melds import best_discards, unmelded
from gin_env.core.state import ViewRecord

from .facts import (
    REAL_RISK,
    contrast,
    danger,
    deadwood_left,
    percent,
    saves_a_safe_card,
    say,
    turns_left,
)
from .records import Desk, Fact, Grade, MoveRecord, SentenceRecord, StepRecord

NO_MOVE = -1


@compiled
def explain(view: ViewRecord, legal: int, place: int, desk: Desk) -> None:
    """Write the sentences of one of `desk.moves`, which lists the legal moves, best first."""
    move = desk.moves[place]
    for sentence in (move.favour, move.support, move.drawback):
        say(sentence, Fact.NONE, int64(move.card), NO_CARD)
    if legal == 1:
        move.favour.fact = Fact.FORCED.value
    elif DRAW <= move.action <= PASS:
        _set_against(view, move, desk.moves[1 - place], desk)
    elif move.action >= KNOCK:
        _explain_knock(view, legal, place, desk)
    else:
        _explain_discard(view, legal, place, desk)
    if place == 0 and not move.favour.fact:
        move.favour.fact = Fact.PLAYED_OUT.value


@compiled
def blame(view: ViewRecord, step: StepRecord, was_taken: bool, desk: Desk) -> None:
    """Say what was wrong with the move played, or if it cost nothing, what was right with it."""
    costly = step.played.win_cost > 0
    better, worse = (step.coach, step.played) if costly else (step.played, step.coach)
    contrast(view, desk.beliefs, better, worse, desk.facts)
    step.fault, step.detail = desk.facts[0], desk.facts[1]
    if not step.fault.fact:
        fact = Fact.PLAYED_OUT if step.grade > Grade.CLOSE.value else Fact.ALIKE
        saves = saves_a_safe_card(view, desk.beliefs, better, worse)
        step.fault.fact = (Fact.SAFE_FOR_LATER if saves else fact).value
    elif costly and was_taken and _is_about_safety(step.fault):
        step.detail.fact = Fact.TAKEN.value
    step.fault.against = step.detail.against = costly


@compiled
def first_of_kind(desk: Desk, moves: int, knock: bool, other_than: int) -> int:
    """The place of the best knock or the best plain discard among the first moves, or NO_MOVE."""
    for place in range(moves):
        action = desk.moves[place].action
        if place != other_than and (KNOCK <= action < DRAW or action == BIG_GIN) == knock:
            return place
    return NO_MOVE


@compiled
def _is_about_safety(sentence: SentenceRecord) -> bool:
    return sentence.fact in (Fact.PICKUP.value, Fact.SAFER.value, Fact.CANNOT_MELD.value)


@compiled
def _add_favour(move: MoveRecord, sentence: SentenceRecord) -> None:
    if not move.favour.fact:
        move.favour = sentence
    elif not move.support.fact:
        move.support = sentence


@compiled
def _set_against(view: ViewRecord, move: MoveRecord, other: MoveRecord, desk: Desk) -> None:
    """Fill such sentences as the move still lacks, by comparing it with another."""
    contrast(view, desk.beliefs, move, other, desk.facts)
    for sentence in desk.facts:
        if sentence.fact != Fact.DEADWOOD.value or move.favour.fact != Fact.LEAST_DEADWOOD.value:
            _add_favour(move, sentence)
    _give_up(view, move, other, desk)


@compiled
def _give_up(view: ViewRecord, move: MoveRecord, other: MoveRecord, desk: Desk) -> None:
    if not move.drawback.fact:
        contrast(view, desk.beliefs, other, move, desk.facts)
        # That a card makes no meld is a case against taking it, and not something given up.
        argues = desk.facts[0].fact in (Fact.USELESS.value, Fact.NO_MELD.value)
        move.drawback = desk.facts[int64(argues)]
        move.drawback.against = True


@compiled
def _explain_knock(view: ViewRecord, legal: int, place: int, desk: Desk) -> None:
    move, plain = desk.moves[place], desk.moves[first_of_kind(desk, legal, False, place)]
    if place > 0:
        _give_up(view, move, desk.moves[0], desk)
    _set_against(view, move, plain, desk)
    if place == 0 and deadwood_left(view, move) == 0:
        move.drawback.fact = Fact.NONE.value


@compiled
def _explain_discard(view: ViewRecord, legal: int, place: int, desk: Desk) -> None:
    move, moves = desk.moves[place], desk.moves
    knock = first_of_kind(desk, legal, True, place)
    if knock != NO_MOVE and moves[knock].deals:
        _set_against(view, move, moves[knock], desk)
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
    rival = first_of_kind(desk, legal, False, place)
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
    _set_against(view, move, moves[rival], desk)
    if not move.favour.fact and saves_a_safe_card(view, desk.beliefs, move, moves[rival]):
        say(move.favour, Fact.SAFE_FOR_LATER, int64(move.card), int64(moves[rival].card))

    risk = danger(view, desk.beliefs, int64(move.card))
    told = _is_about_safety(move.favour) or _is_about_safety(move.support)
    if not move.drawback.fact and not told and risk >= REAL_RISK:
        move.drawback.fact, move.drawback.versus = Fact.RISK.value, percent(risk)

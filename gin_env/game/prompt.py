"""A view in words, for a person or a language model. It reads nothing but the view."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from .outcome import Ending
from .rules import RULE_FIELDS, Rules
from .view import Event, PastRound, View

_ALWAYS_TOLD = (
    *("knock_limit", "gin_bonus", "big_gin", "big_gin_bonus", "undercut_bonus"),
    *("target_score", "stock_reserve"),
)


def view_text(view: View) -> str:
    return "\n".join(_lines(view))


def _lines(view: View) -> Iterator[str]:
    seat, rules, scores = view.seat, view.rules, view.scores
    yield _rules_text(rules, view.knock_limit)
    yield (
        f"\nScore: you {scores[seat]}, the rival {scores[1 - seat]}. "
        f"The first to {rules.target_score} wins."
    )
    past = view.past_rounds
    for number, each in enumerate(past, view.rounds_played - len(past) + 1):
        yield f"Round {number}: {_past_text(each, seat)}"
    dealer = "The rival" if view.first == seat else "You"
    doubled = " Its points count double." if view.multiplier == 2 else ""
    yield f"\n{dealer} dealt this round, and the upcard was {view.opening_upcard}.{doubled}"
    yield f"You were dealt: {_listed(view.dealt)}"
    moves = [_event_text(event, seat) for event in view.history]
    yield f"Moves so far: {', '.join(moves) or 'none'}"
    yield f"Discard pile, top card last: {_listed(view.pile)}"
    yield f"Cards in the stock: {view.stock_size}"
    yield f"The rival is known to hold: {_listed(view.rival_known)}"
    hand = view.arrangement
    groups = [*(f"[{' '.join(meld)}]" for meld in hand.melds), *hand.unmelded]
    yield f"Your hand, with melds in brackets: {_listed(groups)} (deadwood {hand.deadwood})"
    if view.to_move == seat:
        yield f"\nLegal moves: {', '.join(view.legal_moves())}"
    else:
        yield "\nThe round is over." if view.to_move is None else "\nIt is the rival's turn."


@lru_cache(maxsize=64)
def _rules_text(rules: Rules, knock_limit: int) -> str:
    big_gin = f" Big gin, with all 11 cards in melds, adds {rules.big_gin_bonus}."
    others = [
        f"\n{rule.describe(value)} ({rule.meaning})."
        for rule in RULE_FIELDS
        if rule.name not in _ALWAYS_TOLD and (value := getattr(rules, rule.name)) != rule.default
    ]
    return (
        "You are playing Gin Rummy. A card is its rank (T is ten) and its suit (c, d, h or s).\n"
        "A meld is 3 or 4 cards of a rank, or a run of 3 or more in a suit, with aces low. "
        "Deadwood is the value of your other cards; an ace is 1 and a face card 10.\n"
        "Each turn, draw from the stock or take the top of the pile, then discard. A card just "
        "taken cannot go back. The first upcard is offered to each player, to take or pass.\n"
        f"You may knock with a discard that leaves {knock_limit} deadwood or less. The other "
        "player lays off on your melds, and you score the difference in deadwood. If they have no "
        f"more than you, they undercut, and score it plus {rules.undercut_bonus}. A knock with no "
        f"deadwood is gin, which allows no layoffs and adds {rules.gin_bonus}."
        f"{big_gin if rules.big_gin else ''} The round is void if nobody has knocked when "
        f"{rules.stock_reserve} cards are left in the stock.{''.join(others)}"
    )


def _listed(cards: Iterable[str]) -> str:
    return " ".join(cards) or "nothing"


def _event_text(event: Event, seat: int) -> str:
    mover = "you" if event.seat == seat else "rival"
    shows_card = event.card and event.card not in event.move
    return f"{mover} {event.move} {event.card}" if shows_card else f"{mover} {event.move}"


def _past_text(past: PastRound, seat: int) -> str:
    winner = "you" if past.winner == seat else "the rival"
    ending = "void" if past.kind == Ending.VOID else f"{winner} won {past.points} by {past.kind}"
    showed = f", and showed {_listed(past.rival_hand)}" if past.rival_hand else ""
    return (
        f"{ending} after {past.turns} discards. The rival took {_listed(past.rival_took)}, "
        f"threw {_listed(past.rival_threw)}{showed}."
    )

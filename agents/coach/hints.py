"""The hint and the analysis of one position: moves, best first, with their prices and reasons."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from gin_env.errors import GinError, whole_number
from gin_env.game.notation import MOVE_NAMES
from gin_env.game.outcome import Outcome
from gin_env.game.rules import require_full_game
from gin_env.game.view import View

from ..search.prices import NO_ACTION
from .adviser import COACH, Adviser, Coach, buffers_for, interruptibly, own_choice
from .kernels.advice import ANALYSIS_BUDGET, HINT_BUDGET, HINT_MOVES, advise
from .kernels.reading import read_rival
from .kernels.reasons import VISIBLE_CHANCE, VISIBLE_TALLY
from .kernels.records import MOST_MOVES, MoveRecord, Moves, Sentences
from .text.words import (
    card_word,
    cost_figures,
    cost_phrase,
    habit,
    in_voice,
    label,
    lower_first,
    percent,
    phrase,
    tell,
    tell_plainly,
)


@dataclass(frozen=True)
class Price:
    """Chances are of winning the match, from 0 to 1. A margin is half of a 95% interval."""

    win_chance: float = 0.0
    win_margin: float = 0.0
    points: float = 0.0
    """The mover's expected points in this round, less the rival's."""
    points_margin: float = 0.0
    win_cost: float = 0.0
    """The gap to the coach's move. It is measured on the same deals, so its margin is small."""
    win_cost_margin: float = 0.0
    deals: int = 0

    @staticmethod
    def of(move: MoveRecord) -> "Price":
        names = list(Price.__annotations__)
        if move["has_tally"]:
            names += ["worth", "worth_margin", "worth_cost", "worth_cost_margin"]
        kind = TallyPrice if move["has_tally"] else Price
        return kind(*(round(move[name].item(), 5) for name in names))

    @property
    def text(self) -> str:
        chance, margin = percent(self.win_chance), percent(self.win_margin)
        return phrase("price", win_chance=chance, win_margin=margin, points=f"{self.points:+z.1f}")

    @property
    def gap(self) -> str:
        """How far the move is behind the coach's."""
        return _gap(self.win_cost, self.win_cost_margin, has_tally=False)


@dataclass(frozen=True)
class TallyPrice(Price):
    """A price under rules with a final tally, by which the moves are then ranked."""

    tally: float = 0.0
    """The mover's expected final score less the rival's, with the boxes already won."""
    tally_margin: float = 0.0
    tally_cost: float = 0.0
    """The gap to the coach's move. `win_cost` may be negative, but the coach's order is by this."""
    tally_cost_margin: float = 0.0

    @property
    def text(self) -> str:
        return phrase(
            "tally_price",
            tally=f"{self.tally:+z.1f}",
            tally_margin=f"{self.tally_margin:.1f}",
            win_chance=percent(self.win_chance),
            points=f"{self.points:+z.1f}",
        )

    @property
    def gap(self) -> str:
        return _gap(self.tally_cost, self.tally_cost_margin, has_tally=True)


def _gap(cost: float, margin: float, has_tally: bool) -> str:
    if cost <= margin:
        return phrase("level")
    name = "behind" if cost > (VISIBLE_TALLY if has_tally else VISIBLE_CHANCE) else "barely_behind"
    return cost_phrase(name, has_tally, **cost_figures(cost, margin, has_tally))


@dataclass(frozen=True)
class Advice:
    move: str
    """As `Game.play` takes it: `discard Td`."""
    probability: float
    """How strongly the policy prefers this move, from 0 to 1. It is not a chance of winning."""
    reason: str
    """`favours` and `gives_up` as one text."""
    label: str = ""
    """The move as a player says it: "Gin, throwing 10♦"."""
    favours: str = ""
    gives_up: str = ""
    price: Price = Price()
    plain: str = ""
    """The main point for the move, and the main one against it, without figures."""

    @classmethod
    def of(cls, move: MoveRecord) -> "Advice":
        favours, gives_up = tell(move["favour"], move["support"]), tell(move["drawback"])
        plain = _both_sides(tell_plainly(move["favour"]), tell_plainly(move["drawback"]))
        name, probability = MOVE_NAMES[move["action"]], round(float(move["probability"]), 4)
        reason, price = _both_sides(favours, gives_up), Price.of(move)
        return cls(name, probability, reason, label(move), favours, gives_up, price, plain)

    def to_json(self) -> dict[str, Any]:
        return {"move": self.move, **asdict(self.price), **vars(self), "price": self.price.text}


@dataclass(frozen=True)
class Hint:
    moves: tuple[Advice, ...]
    """The adviser's own choice first."""
    sentence: str = ""
    """That choice, any cards that would do as well, and the reason, without figures."""
    equal: tuple[str, ...] = ()
    """That choice, and the moves of its kind that are as good."""
    tip: str = ""
    """The move that is better still against this rival, as read from earlier rounds, and why."""

    @classmethod
    def of(cls, priced: Moves, shown: Moves, equals: Sentences) -> "Hint":
        """`equals` is the reason to give if several of the `priced` moves are equally good."""
        best, equal = priced[0], priced[np.flatnonzero(priced["equal"])]
        named = {"move": label(best), "cards": " or ".join(map(card_word, equal["card"][1:]))}
        if len(equal) == 1:
            sentence = phrase("hint", **named, reason=lower_first(tell_plainly(best["favour"])))
        elif equals[1]["fact"]:
            first, second = (in_voice(side, "trade") for side in equals)
            sentence = phrase("hint_trade", **named, first=first, second=second)
        else:
            sentence = phrase("hint_equal", **named, reason=f"{in_voice(equals[0], 'shared')}.")
        names = tuple(MOVE_NAMES[action] for action in equal["action"])
        return cls(tuple(map(Advice.of, shown)), sentence, names)

    def to_json(self) -> dict[str, Any]:
        moves = [advice.to_json() for advice in self.moves]
        return vars(self) | {"moves": moves, "equal": list(self.equal)}


def hint(
    policy: Adviser,
    view: View,
    *,
    rival: str = "",
    seed: int = 0,
    budget: int = HINT_BUDGET,
    results: Sequence[Outcome] = (),
) -> Hint:
    """Up to three moves for the seat to move, from its view alone. `rival` names the other seat.

    Below the default budget, the rival is not read, and so there is no tip. A tally counts the
    boxes of the earlier rounds in `results`, or else of the last 16, which the view remembers.
    """
    moves = _advise(policy, view, HINT_MOVES, rival, seed, budget, results)
    (searcher, work), (budget, seed) = buffers_for(rival, policy), checked_effort(budget, seed)
    found = Hint.of(moves, moves[np.flatnonzero(moves["offered"])], work.equals)
    reads = isinstance(policy, Coach) and budget >= HINT_BUDGET
    if reads and interruptibly(searcher, lambda: read_rival(searcher, view.data[0], seed, work)):
        tip = work.tips[0]
        move, why = lower_first(label(tip["move"])), habit(tip["habit"])
        return replace(found, tip=phrase("tip", move=move, habit=why))
    return found


def analyze(
    policy: Adviser,
    view: View,
    *,
    rival: str = "",
    seed: int = 0,
    budget: int = ANALYSIS_BUDGET,
    results: Sequence[Outcome] = (),
) -> Hint:
    """Like `hint`, with a price for every legal move."""
    moves = _advise(policy, view, MOST_MOVES, rival, seed, budget, results)
    return Hint.of(moves, moves, buffers_for(rival, policy)[1].equals)


def checked_effort(budget: int, seed: int) -> tuple[int, int]:
    """A budget and a seed as the compiled code takes them."""
    return whole_number(budget, "a budget", 0, 10**9), whole_number(seed, "a seed", 0) % 2**63


def _both_sides(favours: str, gives_up: str) -> str:
    if favours and gives_up:
        return f"{favours} {phrase('but', clause=lower_first(gives_up))}"
    return favours or gives_up


def _advise(
    policy: Adviser,
    view: View,
    most: int,
    rival: str,
    seed: int,
    budget: int,
    results: Sequence[Outcome],
) -> Moves:
    require_full_game(view.rules, COACH)
    if not view.legal_actions():
        raise GinError(f"seat {view.seat} has no move to make, so there is no hint")
    searcher, work = buffers_for(rival, policy)
    scorers = [each.winner for each in results or view.past_rounds if each.points]
    work.box_lead[0] = scorers.count(view.seat) - scorers.count(1 - view.seat)
    advised, effort = own_choice(policy, view, work), checked_effort(budget, seed)
    priced, _ = interruptibly(
        searcher, lambda: advise(searcher, view.data[0], most, advised, NO_ACTION, *effort, work)
    )
    return work.moves[:priced]

"""The review of a finished round: every move with all cards up, and the cost of each departure."""

from dataclasses import replace

import numpy as np

from gin_env.errors import GinError, quote
from gin_env.game.match import Game
from gin_env.game.notation import MOVE_NAMES, parse_move, pretty_card
from gin_env.game.record import Record
from gin_env.game.seeding import deal_streams
from gin_env.game.view import Event, View

from ..narration import move_label, narrate, narrate_move
from .adviser import Adviser
from .costs import BUDGET, Cost, Question, estimate_costs
from .reasons import explain
from .report import Comparison, RoundReview, Step, Verdict
from .rollouts import Progress

SMALLEST_DIFFERENCE = 0.5
"""In points. Anything less is not worth a player's attention, however surely it is measured."""


def review_round(
    policy: Adviser,
    record: Record,
    round_index: int,
    seat: int,
    seed: int = 0,
    progress: Progress | None = None,
    budget: int = BUDGET,
) -> RoundReview:
    """Review one seat's play in a finished round, counted from 0.

    The work is about `budget` decisions of the policy at most, and the same for the same seed.
    `progress` often gets the share done, from 0 to 1; it may raise to cancel the review.
    """
    rng = np.random.default_rng(deal_streams(seed, 1))
    outcomes = record.replay().results
    if not 0 <= round_index < len(record.rounds):
        raise GinError(f"there is no round {quote(round_index + 1)} in this record")
    if round_index >= len(outcomes):
        raise GinError(f"round {round_index + 1} is unfinished; a review would show its cards")

    game = replace(record, rounds=record.rounds[: round_index + 1]).start()
    for earlier in record.rounds[:round_index]:
        for move in earlier.moves:
            game.play(move)
    steps: list[Step] = []
    questions: dict[int, Question] = {}
    for place, move in enumerate(record.rounds[round_index].moves):
        view = game.view(seat)
        choice = int(policy.act(view.data, rng)[0]) if len(view.legal_actions()) > 1 else None
        if choice is not None and MOVE_NAMES[choice] != move:
            questions[place] = Question(view, parse_move(move), choice)
        steps.append(_play_step(game, move, choice, record.players))

    costs = estimate_costs(policy, list(questions.values()), rng, budget, progress)
    for (place, question), cost in zip(questions.items(), costs, strict=True):
        steps[place] = replace(steps[place], comparison=_compare(policy, question, cost))
    outcome = outcomes[round_index]
    narration = narrate(outcome, record.rules, record.players)
    return RoundReview(round_index, int(seat), record.players, tuple(steps), outcome, narration)


def _play_step(game: Game, move: str, choice: int | None, players: tuple[str, str]) -> Step:
    views = game.view(0), game.view(1)
    mover = views[game.to_move or 0]
    game.play(move)
    card = _card_of(move, mover, game)
    return Step(
        seat=mover.seat,
        move=move,
        card=card,
        text=narrate_move(Event(mover.seat, move, card), players),
        hands=(views[0].arrangement, views[1].arrangement),
        pile=mover.pile,
        stock_size=mover.stock_size,
        coach_move=None if choice is None else MOVE_NAMES[choice],
        comparison=None,
    )


def _card_of(move: str, before: View, after: Game) -> str | None:
    # A move that ends the round has left the log by now, but it names its own card.
    if move in ("draw", "take", "pass"):
        return after.view(before.seat).history[-1].card
    return move.partition(" ")[2] or None


def _compare(policy: Adviser, question: Question, cost: Cost) -> Comparison:
    # Judged as shown, so that no verdict rests on an interval that reads as reaching zero.
    mean, low, high = (round(value, 1) + 0.0 for value in (cost.mean, cost.low, cost.high))
    move = MOVE_NAMES[question.advised]
    label = f"take {pretty_card(question.view.pile[-1])}" if move == "take" else move_label(move)
    if low > 0 and mean >= SMALLEST_DIFFERENCE:
        verdict, text = Verdict.MISTAKE, f"A mistake, costing {mean} points ({low} to {high})."
    elif high < 0 and mean <= -SMALLEST_DIFFERENCE:
        verdict, text = (
            Verdict.BETTER,
            f"Better than the coach, by {-mean} points ({-high} to {-low}).",
        )
    else:
        verdict, text = (
            Verdict.CLOSE,
            f"No clear difference: a cost of {mean} points ({low} to {high}).",
        )
    danger = policy.danger(question.view.data)[0].tolist()
    reason = explain(question.view, question.advised, danger)
    return Comparison(
        verdict, mean, (low, high), cost.samples, f"{text} The coach's move: {label}.", reason
    )

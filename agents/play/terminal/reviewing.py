"""A round's review as text, for the game in the terminal and for `gin-rummy review`."""

from dataclasses import replace

from gin_env.game.record import Record

from ...coach import RoundReview, Verdict, review_round
from ...coach.adviser import Adviser
from ...narration import Person
from .display import hand_line, short_names, show_hands, show_showdown
from .screen import Screen, progress_bar

_MARKS = {Verdict.MISTAKE: "??", Verdict.CLOSE: "~", Verdict.BETTER: "!"}


def review_with_progress(
    coach: Adviser, record: Record, round_index: int, seat: int, seed: int = 0
) -> RoundReview:
    with progress_bar(f"Reviewing round {round_index + 1}") as progress:
        return review_round(coach, record, round_index, seat, seed, progress)


def print_review(
    screen: Screen, coach: Adviser, record: Record, round_index: int, seat: int, seed: int = 0
) -> None:
    names = short_names(record.players)
    review = review_with_progress(coach, replace(record, players=names), round_index, seat, seed)
    screen.heading(f"Round {round_index + 1}, reviewed for {Person(names[seat]).object}")
    show_hands(screen, review.steps[0].hands, names)
    screen.say("(n) deadwood   ?? a mistake   ~ a close call   ! better", indent=2)
    screen.say()
    for number, step in enumerate(review.steps, 1):
        comparison = step.comparison
        screen.say(f"{number:>3}. {step.text} {_MARKS[comparison.verdict] if comparison else ''}")
        if comparison:
            show_hands(screen, step.hands, names, indent=7)
            screen.say(comparison.text, "bold" if comparison.verdict == Verdict.MISTAKE else "", 7)
            screen.say(comparison.reason, indent=7)
        elif step.move.startswith("discard") and number < len(review.steps):
            kept = review.steps[number].hands[step.seat]
            screen.say(f"{hand_line(kept)}  ({kept.deadwood})", indent=7)
    show_showdown(screen, review.outcome, review.narration, names)
    screen.say()
    screen.say(review.summary, "bold")

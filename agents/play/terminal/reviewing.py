"""Reviews as text, for the game in the terminal and for `gin-rummy review`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from gin_env.game.record import Record

from ...coach import (
    Account,
    Coach,
    Comparison,
    MatchReview,
    RoundReview,
    Verdict,
    review_match,
)
from ...coach.text.words import phrase
from ...narration import Person, counted
from .display import hand_line, short_names, show_hands, show_showdown
from .plot import plot
from .screen import Screen, progress_bar

_MARKS = {"better": "!", "close": "~", "mistake": "?", "big_mistake": "??", "blunder": "???"}
_CHANCE_KEY = "(n) deadwood   % the chance of the match after the move, with both hands seen"
_TALLY_KEY = "(n) deadwood   +n the lead to expect in the final tally, with both hands seen"
_MARKS_KEY = "! better than the coach   ~ close   ? mistake   ?? big mistake   ??? blunder"


def review_with_progress(
    coach: Coach, record: Record, rounds: Sequence[int], seat: int, seed: int = 0
) -> MatchReview:
    what = f"round {rounds[0] + 1}" if len(rounds) == 1 else counted(len(rounds), "round")
    with progress_bar(f"Reviewing {what}") as progress:
        return review_match(coach, record, seat, seed, progress, rounds=rounds)


def print_review(
    screen: Screen,
    coach: Coach,
    record: Record,
    rounds: Sequence[int],
    seat: int,
    seed: int = 0,
    in_detail: bool = True,
    figures: bool = False,
) -> None:
    """Each round move by move, if `in_detail`, and then the luck and the skill of them all.

    Margins, decimals and the error rate are shown only with `figures`.
    """
    names = short_names(record.players)
    review = review_with_progress(coach, replace(record, players=names), rounds, seat, seed)
    player = Person(names[seat]).object
    for each in review.rounds if in_detail else ():
        screen.heading(f"Round {each.round_index + 1}, reviewed for {player}")
        _show_round(screen, each, figures)
    is_one_round = in_detail and len(rounds) == 1
    if is_one_round:
        steps = enumerate(review.rounds[0].steps, 1)
        marks = {number + 1: str(number) for number, _ in steps if number == 1 or number % 5 == 0}
    else:
        screen.heading(f"The match, reviewed for {player}")
        starts = accumulate((len(each.steps) + 1 for each in review.rounds), initial=1)
        marks = {start: str(index + 1) for start, index in zip(starts, rounds, strict=False)}
    _show_chances(screen, review.account, marks, "moves" if is_one_round else "rounds")
    if figures:
        _show_luck_and_skill(screen, review.account, names)
    screen.say(review.account.summary, "bold")
    screen.say(review.skill.text if figures else review.skill.plain)
    if not is_one_round:
        _show_costliest(screen, review.account, figures)


def _verdict(comparison: Comparison, figures: bool) -> str:
    return f"{comparison.text} {comparison.reason}" if figures else comparison.plain


def _show_round(screen: Screen, review: RoundReview, figures: bool) -> None:
    names = review.players
    show_hands(screen, review.steps[0].hands, names)
    screen.say(_TALLY_KEY if review.account.tallies else _CHANCE_KEY, indent=2)
    screen.say(_MARKS_KEY, indent=2)
    screen.say()
    for number, step in enumerate(review.steps, 1):
        comparison = step.comparison
        line = f"{number:>3}. {step.text} {_MARKS[comparison.grade] if comparison else ''}"
        digits = int(figures)
        chance = f"{100 * step.win_chance:z.{digits}f}%"
        worth = chance if step.tally is None else f"{step.tally:+z.{digits}f}"
        screen.say(f"{line:<48} {worth:>6}")
        if comparison:
            show_hands(screen, step.hands, names, indent=7)
            style = "bold" if comparison.verdict == Verdict.MISTAKE else ""
            screen.say(_verdict(comparison, figures), style, 7)
        elif step.move.startswith("discard") and number < len(review.steps):
            kept = review.steps[number].hands[step.seat]
            screen.say(f"{hand_line(kept)}  ({kept.deadwood})", indent=7)
    show_showdown(screen, review.outcome, review.narration, names)
    screen.say()
    screen.say(review.summary, "bold")


def _show_chances(screen: Screen, account: Account, marks: Mapping[int, str], unit: str) -> None:
    screen.say()
    screen.say(f"The chance of winning the match with both hands seen, by {unit}:")
    for line in plot(account.chances, marks, screen.width):
        screen.say(line)
    screen.say()


def _show_luck_and_skill(screen: Screen, account: Account, names: Sequence[str]) -> None:
    scale, unit = (1, " tally points") if account.tallies else (100, "%")
    lucks, costs = account.tally_luck or account.luck, account.tally_cost or account.cost
    margins = account.tally_cost_margin or account.cost_margin
    screen.rows(
        [
            ["", *(f"  {Person(name).subject}" for name in names)],
            [phrase("luck"), *(f"  {scale * luck:+z.1f}{unit}" for luck in lucks)],
            [
                phrase("skill"),
                *(
                    f"  {scale * cost:z.1f}{unit} ± {scale * margin:.1f}"
                    for cost, margin in zip(costs, margins, strict=True)
                ),
            ],
        ],
        right=True,
    )
    screen.say()


def _show_costliest(screen: Screen, account: Account, figures: bool) -> None:
    if account.costliest:
        screen.say()
        screen.say("The costliest moves:")
    for each in account.costliest:
        step = each.step
        assert step.comparison
        screen.say(f"Round {each.round}, move {each.move_number}: {step.text}", "bold", 2)
        screen.say(hand_line(step.hands[step.seat]), indent=4)
        screen.say(_verdict(step.comparison, figures), indent=4)

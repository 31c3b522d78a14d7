"""The review of finished rounds: every move with all cards up, its price, and luck beside skill."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias, cast

import numpy as np

from gin_env.core.state import NOBODY
from gin_env.errors import GinError, quote, whole_number
from gin_env.game.match import Game
from gin_env.game.notation import MOVE_NAMES, parse_move
from gin_env.game.record import Record
from gin_env.game.rules import require_full_game

from ..narration import Person, narrate, narrate_move
from ..search.prices import NO_ACTION
from .adviser import COACH, Adviser, buffers_for, interruptibly, own_choice
from .hints import Price, checked_effort
from .kernels.judging import ROUND_BUDGET, review_step, sum_up
from .kernels.records import STEP, SUMMARY, Grade, Leak, StepRecord, Steps, SummaryRecord, Unit
from .report import Account, Comparison, CostlyMove, MatchReview, RoundReview, Step, Verdict
from .skill import Skill
from .text.words import (
    cost_figures,
    cost_phrase,
    entry,
    label,
    lower_first,
    phrase,
    tell,
    tell_plainly,
)

Progress: TypeAlias = Callable[[float], None]
"""Takes the share done, from 0 to 1. It may raise to cancel the review."""


class _Judged(NamedTuple):
    """One round. `records` begins with the deal, which `steps` leaves out."""

    round_index: int
    records: Steps
    steps: list[Step]


def review_round(
    policy: Adviser,
    record: Record,
    round_index: int,
    seat: int,
    seed: int = 0,
    progress: Progress | None = None,
    budget: int = ROUND_BUDGET,
) -> RoundReview:
    """Review one seat's play in a finished round, counted from 0.

    The work is about `budget` playouts at most, and the same for the same seed.
    """
    return review_match(policy, record, seat, seed, progress, budget, [round_index]).rounds[0]


def review_match(
    policy: Adviser,
    record: Record,
    seat: int,
    seed: int = 0,
    progress: Progress | None = None,
    budget: int = ROUND_BUDGET,
    rounds: Sequence[int] | None = None,
) -> MatchReview:
    """Review every finished round, or those in `rounds`, with `budget` for each."""
    seat, effort = whole_number(seat, "a seat", 0, 1), checked_effort(budget, seed)
    outcomes = record.replay().results
    wanted = range(len(outcomes)) if rounds is None else sorted(set(rounds))
    if not wanted:
        raise GinError("no round has finished yet, so there is nothing to review")
    for index in wanted:
        if not 0 <= index < len(record.rounds):
            raise GinError(f"there is no round {quote(index + 1)} in this record")
        if index >= len(outcomes):
            raise GinError(f"round {index + 1} is unfinished; a review would show its cards")

    total = sum(len(record.rounds[index].moves) for index in wanted)
    shares, report = iter(np.linspace(0, 1, total + 1).tolist()), progress or (lambda _share: None)
    report(next(shares))
    game, judged = record.start(), []
    for index, played in enumerate(record.rounds[: wanted[-1] + 1]):
        if index in wanted:
            judged.append(_judge(policy, record, game, seat, effort, lambda: report(next(shares))))
        else:
            for move in played.moves:
                game.play(move)

    reviews = []
    for each in judged:
        summary, account = _account([each], seat, record.players)
        outcome = outcomes[each.round_index]
        told = narrate(outcome, record.rules, record.players), _round_summary(summary, account)
        header = each.round_index, seat, record.players
        skill = Skill.of(each.records, seat)
        reviews.append(RoundReview(*header, tuple(each.steps), outcome, *told, account, skill))
    return MatchReview(tuple(reviews), _account(judged, seat, record.players)[1])


def _judge(
    policy: Adviser,
    record: Record,
    game: Game,
    seat: int,
    effort: tuple[int, int],
    moved: Callable[[], None],
) -> _Judged:
    """Play the round that `game` has just dealt."""
    require_full_game(record.rules, COACH)
    round_index, state = len(game.results), game.state.copy()[0]
    moves = record.rounds[round_index].moves
    actions = np.array([parse_move(move) for move in moves], np.int64)
    records, steps = cast(Steps, np.zeros(len(moves) + 1, STEP)), []
    for index in range(len(records)):
        mover = game.to_move or 0
        searcher, work = buffers_for(record.players[1 - mover], policy)
        advised = own_choice(policy, game.view(seat), work) if mover == seat else NO_ACTION
        arguments = state, actions, index, seat, advised, *effort, work, records
        interruptibly(searcher, partial(review_step, searcher, *arguments))
        if index:
            steps.append(_play_step(game, records[index], seat, record.players))
            moved()
    return _Judged(round_index, records, steps)


def _play_step(game: Game, judged: StepRecord, seat: int, players: tuple[str, str]) -> Step:
    views, mover = (game.view(0), game.view(1)), int(judged["seat"])
    game.play(judged["played"]["action"])
    event = game.last_event(mover)
    assert event
    advised, has_tally = judged["coach"]["action"], judged["played"]["has_tally"]
    return Step(
        seat=mover,
        move=event.move,
        card=event.card,
        text=narrate_move(event, players),
        hands=(views[0].arrangement, views[1].arrangement),
        pile=views[0].pile,
        stock_size=views[0].stock_size,
        coach_move=MOVE_NAMES[advised] if mover == seat and advised != NO_ACTION else None,
        comparison=_compare(judged) if mover == seat and judged["grade"] else None,
        price=None if advised == NO_ACTION else Price.of(judged["played"]),
        win_chance=round(float(judged["after"]), 5),
        luck=round(float(judged["luck"][mover]), 5),
        tally=round(float(judged["worth_after"]), 5) if has_tally else None,
        tally_luck=round(float(judged["worth_luck"][mover]), 5) if has_tally else None,
    )


def _compare(judged: StepRecord) -> Comparison:
    played, grade = judged["played"], Grade(judged["grade"]).name.lower()

    def with_interval(name: str, digits: int) -> tuple[float, tuple[float, float]]:
        mean, margin = float(played[name]), float(played[f"{name}_margin"])
        return round(mean, digits), (round(mean - margin, digits), round(mean + margin, digits))

    cost, interval = with_interval("points_cost", 1)
    win_cost, win_interval = with_interval("win_cost", 5)
    in_tally = with_interval("worth_cost", 5) if played["has_tally"] else (None, None)
    coach_move = phrase("coach_move", move=lower_first(label(judged["coach"])))
    return Comparison(
        verdict=Verdict.MISTAKE if judged["grade"] >= Grade.MISTAKE else Verdict(grade),
        cost=cost,
        interval=interval,
        samples=int(played["deals"]),
        text=f"{_cost_in_figures(judged)} {coach_move}",
        reason=tell(judged["fault"], judged["detail"]),
        grade=grade,
        sure=bool(judged["sure"]),
        win_cost=win_cost,
        win_interval=win_interval,
        leak=Leak(judged["leak"]).name.lower(),
        plain=f"{_cost_in_words(judged)} {tell_plainly(judged['fault'])} {coach_move}",
        tally_cost=in_tally[0],
        tally_interval=in_tally[1],
    )


def _cost_in_figures(judged: StepRecord) -> str:
    played, unit = judged["played"], Unit(judged["unit"])
    cost, has_tally = played["worth_cost"], played["has_tally"]
    in_worth = "cost" if cost > 0 else "gain"
    told = cost_phrase(
        {Unit.NONE: "no_cost", Unit.WORTH: in_worth, Unit.POINTS: "cost_in_points"}[unit],
        has_tally,
        grade=entry("grades", judged["grade"]),
        **cost_figures(abs(cost), played["worth_cost_margin"], has_tally),
        points=f"{-played['points_cost']:+z.1f}",
        points_cost=f"{played['points_cost']:.1f}",
        points_cost_margin=f"{played['points_cost_margin']:.1f}",
    )
    is_settled = judged["sure"] or judged["grade"] == Grade.CLOSE
    return told if is_settled else f"{told} {phrase('unsure')}"


def _cost_in_words(judged: StepRecord) -> str:
    played, grade = judged["played"], entry("grades", judged["grade"])
    if judged["unit"] == Unit.POINTS:
        size = phrase("some_points", count=round(float(played["points_cost"])))
        return phrase("plain_cost_in_points", size=size)
    if judged["grade"] == Grade.BETTER:
        return phrase("plain_gain", grade=grade)
    if judged["grade"] == Grade.CLOSE:
        return phrase("plain_close" if judged["fault"]["against"] else "plain_no_cost")
    cost, has_tally = float(played["worth_cost"]), played["has_tally"]
    unit, count = ("some_points", cost) if has_tally else ("some_chance", 100 * cost)
    size = phrase(unit, count=round(count))
    name = "plain_cost" if judged["sure"] else "plain_unsure"
    return cost_phrase(name, has_tally, grade=grade, kind=lower_first(grade), size=size)


def _account(
    rounds: list[_Judged], seat: int, players: tuple[str, str]
) -> tuple[SummaryRecord, Account]:
    records = cast(Steps, np.concatenate([each.records for each in rounds], dtype=STEP))
    places = [(each, number) for each in rounds for number in range(len(each.records))]
    summary = np.zeros(1, SUMMARY)[0]
    sum_up(records, seat, summary)
    costliest = []
    for index in summary["costliest"][summary["costliest"] >= 0].tolist():
        each, number = places[index]
        name = label(records[index]["played"])
        costliest.append(CostlyMove(each.round_index + 1, number, name, each.steps[number - 1]))
    luckier, stronger = (Person(players[summary[name]]) for name in ("luckier", "stronger"))
    sentences = (
        phrase("even_luck" if summary["luckier"] == NOBODY else "luckier", name=luckier.object),
        phrase("even_play" if summary["stronger"] == NOBODY else "stronger", name=stronger.subject),
    )
    by_seat = ("luck", "cost", "cost_margin")
    exact = {name: summary[name] for name in by_seat}
    exact["chances"] = [records[0]["before"], *records["after"]]
    if records[0]["played"]["has_tally"]:
        exact |= {f"tally_{name}": summary[f"worth_{name}"] for name in by_seat}
        exact["tallies"] = [records[0]["worth_before"], *records["worth_after"]]
    figures = {name: tuple(np.round(values, 5).tolist()) for name, values in exact.items()}
    return summary, Account(**figures, costliest=tuple(costliest), summary=" ".join(sentences))


def _round_summary(summary: SummaryRecord, account: Account) -> str:
    if not summary["choices"]:
        return phrase("no_choice")
    if not summary["mistakes"]:
        return phrase("all_agreed" if summary["agreed"] == summary["choices"] else "no_mistakes")
    worst = lower_first(account.costliest[0].label)
    return phrase("mistakes", count=summary["mistakes"], move=worst)

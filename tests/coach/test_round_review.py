import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.driving import noisy_positions
from support.tables import THREE_MELDS, after_drawing, finish_round, stacked

import gin_agents
from gin_agents.cli import main
from gin_agents.coach import Verdict, costs, load_coach, review_round
from gin_agents.coach.costs import Question, estimate_costs
from gin_env import Game, GinError, Record
from gin_env.game.notation import parse_move

SMALL = 12_000


class Counting:
    """The coach, or its beliefs with a quick bot's moves, with a count of the decisions."""

    def __init__(self, mover=None):
        self.decisions, self._mover = 0, mover or load_coach()
        self.beliefs, self.danger = load_coach().beliefs, load_coach().danger

    def act(self, views, rng):
        self.decisions += len(views)
        return self._mover.act(views, rng)


def review_of(game, move, coach=None):
    """Play `move` for seat 0, let the coach finish the round, and review that move."""
    place = len(game.rounds[0].moves)
    game.play(move)
    record = finish_round(game, load_coach())
    review = review_round(coach or load_coach(), record, 0, 0, budget=SMALL)
    return review, review.steps[place]


@pytest.fixture(scope="module")
def sloppy():
    """Two finished rounds and the start of a third."""
    game = Game({"target_score": 500}, seed=6)
    for _ in noisy_positions(game, 6, 1000):
        if len(game.results) == 2:
            return Record.from_game(game, ("you", "rival"))


@pytest.mark.parametrize(
    ("game", "blunder"),
    [
        (lambda: after_drawing(f"{THREE_MELDS} 4s", "Ks"), "discard 8c"),
        (lambda: after_drawing("As 2s 3s 7c 8c 9c 5d 5h Js Qh", "Ks"), "discard 2s"),
        (lambda: stacked(f"{THREE_MELDS} Ks", "4s"), "pass"),
    ],
    ids=["passing up gin", "breaking a run", "leaving the gin card"],
)
def test_a_planted_blunder_is_found(game, blunder):
    review, step = review_of(game(), blunder)
    assert step in review.mistakes
    low, high = step.comparison.interval
    assert 0 < low <= step.comparison.cost <= high
    assert "1 clear mistake" in review.summary


def test_throwing_an_equivalent_card_is_not_flagged():
    # Hearts and diamonds mirror each other in everything that seat 0 has seen.
    rival = "2c 4d 6h 8s Tc Qd 9h 9d Jc 6s"
    game = after_drawing("As 2s 3s 7c 8c 9c 4c 7s Jh Jd", "3c", rival=rival)
    question = Question(game.view(0), parse_move("discard Jh"), parse_move("discard Jd"))
    (cost,) = estimate_costs(load_coach(), [question], np.random.default_rng(0), SMALL)
    assert cost.low <= 0 <= cost.high

    game = after_drawing("As 2s 3s 4s 7c 8c 9c Ad 2h Ah", "2d", rules={"stock_reserve": 30})
    coach = Counting(gin_agents.load("expert"))
    advised = gin_agents.load("expert").choose(game.view(0))
    assert advised in ("knock 2h", "knock 2d")
    review, step = review_of(game, "knock 2d" if advised == "knock 2h" else "knock 2h", coach)
    assert step.comparison.verdict == Verdict.CLOSE
    assert step not in review.mistakes


def test_intervals_hold_together_over_many_comparisons():
    # `simple` breaks ties at random, so a move differs from itself by noise alone.
    view = after_drawing("As 2s 3s 7c 8c Jd Js Qh Ks Td", "Th").view(0)
    questions = [Question(view, parse_move("discard Qh"), parse_move("discard Qh"))] * 6
    policy, alarms = Counting(gin_agents.load("simple")), 0
    for seed in range(25):
        found = estimate_costs(policy, questions, np.random.default_rng(seed), 30_000)
        assert all(cost.low < cost.high for cost in found)
        alarms += any(not cost.low <= 0 <= cost.high for cost in found)
    assert alarms <= 3


def test_the_real_hidden_cards_change_no_cost():
    moves = ["pass", "pass", "draw", "discard 2s", "draw", "discard Ah", "take", "discard 8c"]
    hand = "As 2s 3s 7c 8c 9c 5d 5h Js Qh"
    game = stacked(hand, "Kc", "Ks Ah", moves=moves, rules={"max_turns": 3})
    record = Record.from_game(game)
    deck = np.array(record.rounds[0].deck)
    hidden = [*range(10, 20), *range(22, 52)]
    # The rival's discard may as well have been dealt to it as drawn.
    deck[hidden[1:]] = np.random.default_rng(0).permutation([c for c in deck[hidden] if c != "Ah"])
    deck[hidden[0]] = "Ah"
    other = replace(record, rounds=(replace(record.rounds[0], deck=tuple(deck.tolist())),))

    one, two = (review_round(load_coach(), each, 0, 0, budget=3000) for each in (record, other))
    assert one.steps[0].hands[1] != two.steps[0].hands[1]
    assert any(step.comparison and step.comparison.cost for step in one.steps)
    assert [step.comparison for step in one.steps] == [step.comparison for step in two.steps]


def test_every_step_shows_both_hands_and_only_the_seat_is_judged(sloppy):
    review = review_round(Counting(gin_agents.load("simple")), sloppy, 1, 1, budget=SMALL)
    game = replace(sloppy, rounds=(sloppy.rounds[0], replace(sloppy.rounds[1], moves=[]))).replay()
    assert [step.move for step in review.steps] == sloppy.rounds[1].moves
    for step in review.steps:
        assert step.hands == (game.view(0).arrangement, game.view(1).arrangement)
        assert (step.seat, step.pile) == (game.to_move, game.view(0).pile)
        assert (step.coach_move is not None) == (step.seat == 1 and len(game.legal_moves()) > 1)
        assert (step.comparison is not None) == (step.coach_move not in (None, step.move))
        held = set(game.view(step.seat).hand)
        if not game.play(step.move) and step.move != "pass":
            assert held ^ set(game.view(step.seat).hand) == {step.card}
    assert review.outcome == game.results[1]
    assert json.loads(json.dumps(review.to_json())) == review.to_json()


def test_the_work_is_bounded_seeded_and_reported(sloppy):
    policy, shares = Counting(gin_agents.load("simple")), []
    review = review_round(policy, sloppy, 0, 0, 1, shares.append, budget=60_000)
    assert 30_000 < policy.decisions < 70_000
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert max(np.diff(shares)) < 0.2
    assert review_round(policy, sloppy, 0, 0, 1, budget=60_000) == review
    assert review_round(policy, sloppy, 0, 0, 2, budget=60_000) != review


def test_an_obvious_blunder_leaves_the_work_to_the_close_call():
    gin = after_drawing(f"{THREE_MELDS} 4s", "Ks").view(0)
    close = after_drawing("As 2s 3s 7c 8c Jd Js Qh Ks Td", "Th").view(0)
    questions = [
        Question(gin, parse_move("discard 8c"), parse_move("knock Ks")),
        Question(close, parse_move("discard Qh"), parse_move("discard Ks")),
    ]
    policy = Counting(gin_agents.load("simple"))
    obvious, doubtful = estimate_costs(policy, questions, np.random.default_rng(0))
    assert doubtful.samples > 5 * obvious.samples


def test_progress_can_cancel(sloppy):
    def cancel(share):
        if share > 0:
            raise TimeoutError

    policy = Counting()
    with pytest.raises(TimeoutError):
        review_round(policy, sloppy, 0, 0, progress=cancel)
    assert policy.decisions < costs.BUDGET / 5


@pytest.mark.parametrize(
    ("round_index", "seat", "message"),
    [(2, 0, "round 3 is unfinished"), (3, 0, "no round 4"), (-1, 0, "no round"), (0, 2, "seat")],
)
def test_impossible_requests_are_refused(sloppy, round_index, seat, message):
    with pytest.raises(GinError, match=message):
        review_round(load_coach(), sloppy, round_index, seat)


class TestCommand:
    @pytest.fixture
    def path(self, tmp_path):
        game = after_drawing(f"{THREE_MELDS} 4s", "Ks", rules={"max_turns": 1})
        game.play("discard Ks")
        Record.from_game(game, ("you", "\x1b[2Jrival")).save(tmp_path / "match.json")
        return str(tmp_path / "match.json")

    def test_json_is_alone_on_standard_output(self, path, capsys):
        assert main(["review", path, "--json"]) == 0
        printed = capsys.readouterr()
        (review,) = json.loads(printed.out)["rounds"]
        assert review["steps"][-1]["comparison"]["verdict"] == "mistake"
        assert review["steps"][-1]["comparison"]["cost"] > 25
        assert "Reviewing round 1" in printed.err

    def test_json_keeps_the_fields_of_its_first_version(self, path, capsys):
        def fields(value, place=""):
            if isinstance(value, list):
                return {name for item in value for name in fields(item, place)}
            items = value.items() if isinstance(value, dict) else ()
            return {place}.union(*(fields(item, f"{place}.{key}") for key, item in items))

        sample = Path(__file__).parents[1] / "data" / "gin-review-1.json"
        assert main(["review", path, "--json"]) == 0
        assert fields(json.loads(sample.read_text())) <= fields(json.loads(capsys.readouterr().out))

    def test_text_shows_all_cards_and_the_cost(self, path, capsys):
        assert main(["review", path, "--round", "1"]) == 0
        text = capsys.readouterr().out
        assert "Rival  2♣ 4♦ 6♥ 6♠ 8♠ 9♦ 10♣ J♣ Q♦ K♥  (75)" in text
        assert "You discard K♠. ??" in text
        assert "The coach's move: knock, throwing K♠." in " ".join(text.split())
        assert "\x1b" not in text

    def test_the_other_seat(self, path, capsys):
        assert main(["review", path, "--seat", "1", "--json"]) == 0
        (review,) = json.loads(capsys.readouterr().out)["rounds"]
        assert {step["seat"] for step in review["steps"] if step["coach_move"]} == {1}

    def test_mistakes_get_one_line(self, path, tmp_path, capsys):
        Record.from_game(Game(seed=0)).save(tmp_path / "fresh.json")
        for arguments, cause in [
            ([path, "--round", "2"], "has 1 finished round"),
            ([path, "--seed", "-1", "--json"], "a seed must be"),
            ([str(tmp_path / "fresh.json")], "no finished round"),
            ([str(tmp_path / "missing.json")], "missing.json"),
        ]:
            assert main(["review", *arguments]) == 2
            printed = capsys.readouterr()
            assert not printed.out
            assert cause in printed.err
            assert printed.err.count("\n") == 1

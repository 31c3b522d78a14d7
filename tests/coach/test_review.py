import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.driving import noisy_positions
from support.tables import THREE_MELDS, after_drawing, finish_round, stacked

from gin_agents.cli import main
from gin_agents.coach import Verdict, load_coach, review_match, review_round
from gin_agents.coach.kernels.judging import NOTABLE_COST
from gin_agents.model.policy.agent import load_policy
from gin_env import Game, GinError, Record

CASES = Path(__file__).parents[1] / "data" / "coach"
SMALL = 4000
GRADES = ["better", "close", "mistake", "big_mistake", "blunder"]


def review_of(game, move):
    """Play `move` for seat 0, let the champion finish the round, and review that move."""
    place = len(game.rounds[0].moves)
    game.play(move)
    review = review_round(load_coach(), finish_round(game, load_coach()), 0, 0, budget=SMALL)
    return review, review.steps[place]


def case(name, budget):
    record = Record.load(CASES / f"review-{name}.json")
    return review_round(load_coach(), record, 0, 0, budget=budget)


@pytest.fixture(scope="module")
def sloppy():
    """Two finished rounds and the start of a third."""
    game = Game({"target_score": 500}, seed=6)
    for _ in noisy_positions(game, 6, 1000):
        if len(game.results) == 2:
            return Record.from_game(game, ("you", "rival"))


@pytest.mark.parametrize(
    ("game", "blunder", "fault"),
    [
        (lambda: after_drawing(f"{THREE_MELDS} 4s", "Ks"), "discard 8c", "It gives up gin"),
        (
            lambda: after_drawing("As 2s 3s 7c 8c 9c 5d 5h Js Qh", "Ks"),
            "discard 8c",
            "It breaks the run 7♣ 8♣ 9♣.",
        ),
        (
            lambda: stacked(f"{THREE_MELDS} Ks", "4s"),
            "pass",
            "It passes up 4♠, which gives you gin",
        ),
    ],
    ids=["passing up gin", "breaking a run", "leaving the gin card"],
)
def test_a_planted_blunder_is_found_and_named(game, blunder, fault):
    review, step = review_of(game(), blunder)
    assert step in review.mistakes
    low, high = step.comparison.win_interval
    assert 0 < low <= step.comparison.win_cost <= high
    assert step.comparison.sure
    assert step.comparison.cost > 1
    assert step.comparison.reason.startswith(fault)
    assert review.account.costliest[0].step == step
    assert "mistake" in review.summary.replace("No mistakes", "")


def test_throwing_an_equivalent_card_costs_nothing():
    rules = {"stock_reserve": 30}
    for move in ("knock 2h", "knock 2d"):
        _, step = review_of(after_drawing("As 2s 3s 4s 7c 8c 9c Ad 2h Ah", "2d", rules=rules), move)
        assert step.comparison is None or step.comparison.verdict == Verdict.CLOSE
    for move in ("discard Ks", "discard 2s"):  # Either voids the round.
        _, step = review_of(after_drawing("As 2s 3s 7c 8c 9c 5d 9h Js Qh", "Ks", rules=rules), move)
        assert step.coach_move == move


def test_passing_up_a_knock_at_match_point_is_not_praised():
    game = after_drawing(f"{THREE_MELDS} 4h", "Ks", rules={"gin_bonus": 200})
    start = Record.from_json(Record.from_game(game).to_json() | {"start_scores": [95, 90]})
    _, step = review_of(start.replay(), "discard Ks")
    assert step.coach_move == "knock Ks"
    assert step.comparison.interval[1] < 0  # Playing on does score more points.
    assert step.comparison.win_cost > 0


@pytest.mark.parametrize(
    ("name", "fault"),
    [("break", "It breaks the"), ("feed", "It feeds the rival"), ("last-turn", "undercut")],
)
def test_the_reason_is_about_the_move_played(name, fault):
    reasons = [
        step.comparison.reason for step in case(name, budget=12_000).steps if step.comparison
    ]
    assert any(fault in reason for reason in reasons), reasons


def test_grades_go_by_size_and_the_margin_is_apart(sloppy):
    rounds = review_match(load_coach(), sloppy, 0, budget=SMALL).rounds
    found = [step.comparison for each in rounds for step in each.steps if step.comparison]
    grades = [GRADES.index(each.grade) for each in sorted(found, key=lambda each: each.win_cost)]
    assert grades == sorted(grades)
    assert len(set(grades)) > 1
    for each in found:
        assert (each.verdict == Verdict.MISTAKE) == (GRADES.index(each.grade) > 1)
        assert not each.sure or each.win_interval[0] * each.win_interval[1] > 0


def test_luck_and_skill_add_up_to_the_result():
    game, champion = Game(seed=4), load_coach()
    for _ in range(8):  # Seat 0 throws its first cards away.
        game.play(game.legal_moves()[0] if game.to_move == 0 else champion.choose(game.view(1)))
    while not game.is_over:
        game.play(champion.choose(game.view(game.to_move)))
    record = Record.from_game(game, ("you", "champion"))
    review, other = (review_match(champion, record, seat, budget=1000) for seat in (0, 1))
    account = review.account
    assert min(account.cost) >= 0
    assert (account.chances[0], account.chances[-1]) == (pytest.approx(0.5), game.winner == 0)
    assert len(account.chances) == 1 + sum(len(each.moves) + 1 for each in record.rounds)
    gains = np.subtract(account.luck, account.cost)
    assert account.chances[0] + gains[0] - gains[1] == pytest.approx(account.chances[-1], abs=1e-4)
    assert (other.account.luck, other.account.cost) == (
        pytest.approx(account.luck, abs=1e-4),
        account.cost,
    )
    assert review.rounds[0].account.cost[0] > 0.02 > review.rounds[0].account.cost[1]

    costs = [
        step.comparison.win_cost for each in review.rounds for step in each.steps if step.comparison
    ]
    worst = [cost for cost in sorted(costs, reverse=True)[:3] if cost >= NOTABLE_COST]
    assert [each.step.comparison.win_cost for each in account.costliest] == worst != []
    for each in account.costliest:
        assert record.rounds[each.round - 1].moves[each.move_number - 1] == each.step.move


def test_a_dealt_gin_is_luck_and_it_is_the_holders():
    game = after_drawing(f"{THREE_MELDS} 4s", "Ks")
    account = review_of(game, "knock Ks")[0].account
    assert account.luck[0] > 0.2
    assert account.luck[1] < -0.05  # The rival was dealt 75 deadwood.
    assert account.summary.startswith("The cards favoured you.")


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
    review = review_round(load_coach(), sloppy, 1, 1, budget=1000)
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


def test_any_policy_can_review_and_then_its_moves_are_the_standard(sloppy):
    easy, game = load_policy("easy"), sloppy.start()
    for step in review_round(easy, sloppy, 0, 0, budget=500).steps:
        assert step.coach_move is None or step.coach_move == easy.choose(game.view(0))
        game.play(step.move)


def test_the_work_is_bounded_seeded_and_reported(sloppy):
    shares = []
    review = review_round(load_coach(), sloppy, 0, 0, 1, shares.append, budget=SMALL)
    priced = [
        step.price.deals * (1 + bool(step.price.win_cost)) for step in review.steps if step.price
    ]
    assert SMALL / 8 < sum(priced) < SMALL
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert max(np.diff(shares)) < 0.2
    assert review_round(load_coach(), sloppy, 0, 0, 1, budget=SMALL) == review
    assert review_round(load_coach(), sloppy, 0, 0, 2, budget=SMALL) != review


def test_progress_can_cancel(sloppy):
    def cancel(share):
        if share > 0:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        review_round(load_coach(), sloppy, 0, 0, progress=cancel)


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
        assert json.loads(printed.out)["match"]["costliest"][0]["label"] == "Discard K♠"
        assert review["steps"][-1]["comparison"]["verdict"] == "mistake"
        assert review["steps"][-1]["comparison"]["cost"] > 25
        assert "Reviewing round 1" in printed.err
        skill = json.loads(printed.out)["skill"]
        assert skill["error_rate_ci"][0] < skill["error_rate"] < skill["error_rate_ci"][1]
        assert (skill["level"], max(skill["by_kind"], key=skill["by_kind"].get)) == (
            None,
            "late_knock",
        )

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
        assert "You discard K♠. ???" in text
        assert "The coach's move: gin, throwing K♠." in " ".join(text.split())
        assert "too early to tell" in text
        assert not re.search(r"±|\d\.\d|\x1b", text)
        assert main(["review", path, "--figures"]) == 0
        text = capsys.readouterr().out
        assert re.search(
            r"Blunder: it cost \d+\.\d% ± .*What the cards gave.*Error rate: ", text, re.S
        )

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

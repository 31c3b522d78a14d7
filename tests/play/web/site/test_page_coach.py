"""The coach in the page says what the coach in Python says.

This processor may fuse a multiply with an add, which the page never does. Now and then that draws
another card for a sampled hand, and from there on one decision is priced on other deals. So most
decisions must be the very same, and the rest within their doubt.
"""

import numpy as np
import pytest
from support import stacked
from support.page_engine import within
from support.stacked import NEARLY, record_of, stacked_round

from gin_agents.coach import analyze, hint, load_coach, review, review_match
from gin_agents.coach.advice import HINT_BUDGET
from gin_agents.coach.records import STEP
from gin_env import Record
from gin_env.game.notation import CARD_NAMES


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, (*path, key))
    else:
        yield path, value


def differences(shown, native, *required):
    """Among the fields that both have, which must include those named."""
    ours, theirs = dict(leaves(within(shown, native))), dict(leaves(within(native, shown)))
    assert {key for path in ours for key in path} >= set(required)
    return [
        (path, ours.get(path), theirs.get(path))
        for path in ours | theirs
        if ours.get(path) != pytest.approx(theirs.get(path), abs=2e-4)
    ]


def assert_within_doubt(ours, theirs):
    doubt = ours["win_margin"] + theirs["win_margin"]
    assert ours["win_chance"] == pytest.approx(theirs["win_chance"], abs=2 * doubt + 2e-4)


@pytest.fixture(scope="module")
def record(page):
    rules = {"target_score": 40, "spades_double": True}
    played = page("self-play", players=["simple", "easy"], rules=rules, deal=3)["record"]
    return played | {"players": ["you", "easy"]}


def positions(record):
    played = record["rounds"][0]
    for length in range(len(played["moves"])):
        shorter = record | {"rounds": [played | {"moves": played["moves"][:length]}]}
        game = Record.from_json(shorter).replay()
        if game.to_move == 0:
            yield shorter, game.view(0)


def test_hints_and_maps(page, record):
    same = []
    for position, view in positions(record):
        shown, native = page("hint", position), hint(load_coach(), view, rival="easy").to_json()
        same.append(not differences(shown, native, "reason", "label", "price", "win_chance"))
        assert_within_doubt(shown["moves"][0], native["moves"][0])
        chances = page("beliefs", position)["chances"]
        native = load_coach().beliefs(view, "easy")[0]
        assert [chances[card] for card in CARD_NAMES] == pytest.approx(native, abs=1e-3)
    assert np.mean(same) >= 0.5


def test_every_legal_move_has_a_price(page, record):
    *_, (position, view) = positions(record)
    prices = {each["move"]: each for each in page("prices", position)}
    assert sorted(prices) == sorted(view.legal_moves())
    for native in analyze(load_coach(), view, rival="easy", budget=2 * HINT_BUDGET).moves:
        assert_within_doubt(prices[native.move], native.to_json())


def test_the_reviews_of_a_match(page, record, monkeypatch):
    reviews = [page("review", record, round=n) for n in page("finished-rounds", record)["rounds"]]
    judged = (step for each in reviews for step in np.frombuffer(bytes(each["judged"]), STEP))
    review_step, same = review.review_step, []

    def compare_and_adopt(*arguments):
        """Python goes on from the page's figures, so that every word must be the same."""
        review_step(*arguments)
        index, steps, ours = arguments[3], arguments[-1], next(judged)
        assert ours["after"] == pytest.approx(steps[index]["after"], abs=2e-4)
        assert_within_doubt(ours["played"], steps[index]["played"])
        same.append(abs(ours["played"]["win_chance"] - steps[index]["played"]["win_chance"]) < 1e-5)
        steps[index] = ours

    monkeypatch.setattr(review, "review_step", compare_and_adopt)
    native = review_match(load_coach(), Record.from_json(record), 0).to_json()
    assert np.mean(same) >= 0.5
    for shown, told in zip(reviews, native["rounds"], strict=True):
        assert shown["chances"] == pytest.approx(told["account"]["chances"], abs=2e-5)
        for step in told["steps"]:
            step["price"] = step["price"] if step["seat"] == 0 else None
    assert (
        differences(reviews, native["rounds"], "summary", "text", "reason", "grade", "hands") == []
    )
    summed = page("sum-up", reviews=reviews)
    costliest = [(each["round"] + 1, each["move"] + 1) for each in summed.pop("costliest")]
    assert costliest == [(m["round"], m["move_number"]) for m in native["match"]["costliest"]] != []
    assert differences(summed, native["match"], "luck", "cost", "cost_margin", "summary") == []


def test_the_coach_sees_only_the_players_cards(page):
    twin = record_of(stacked_round(NEARLY, "4d 6d Th Td Ts 2c 3h 9s Qs 8h", "5d"))
    one, other = (page("move", each, move="draw")["record"] for each in (stacked.KNOCK, twin))
    for path in ("hint", "beliefs"):
        assert page(path, one) == page(path, other)
    assert page("review", one, round=0)["kind"] == "request"

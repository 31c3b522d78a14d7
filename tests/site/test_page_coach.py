"""The coach in the page says what the coach in Python says."""

import pytest
from support import stacked
from support.page_engine import within
from support.stacked import NEARLY, record_of, stacked_round

from gin_agents.coach import analyze, hint, load_coach, review_match
from gin_agents.coach.advice import HINT_BUDGET
from gin_env import Record
from gin_env.game.notation import CARD_NAMES


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, (*path, key))
    else:
        yield path, value


def assert_same(shown, native, *required):
    """On the fields that both have. A fused multiply and add moves only a number's last digits."""
    ours, theirs = dict(leaves(within(shown, native))), dict(leaves(within(native, shown)))
    assert {key for path in ours for key in path} >= set(required)
    assert ours == pytest.approx(theirs, abs=2e-4)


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
    for position, view in positions(record):
        native = hint(load_coach(), view, rival="easy").to_json()
        assert_same(page("hint", position), native, "reason", "label", "price", "win_chance")
        chances = page("beliefs", position)["chances"]
        native = load_coach().beliefs(view, "easy")[0]
        assert [chances[card] for card in CARD_NAMES] == pytest.approx(native, abs=1e-3)


def test_every_legal_move_has_a_price(page, record):
    *_, (position, view) = positions(record)
    prices = page("prices", position)
    native = analyze(load_coach(), view, rival="easy", budget=2 * HINT_BUDGET).to_json()["moves"]
    assert sorted(each["move"] for each in prices) == sorted(view.legal_moves())
    assert_same(prices, native, "reason", "points")


def test_the_reviews_of_a_match(page, record):
    native = review_match(load_coach(), Record.from_json(record), 0).to_json()
    reviews = [page("review", record, round=n) for n in page("finished-rounds", record)["rounds"]]
    for shown, review in zip(reviews, native["rounds"], strict=True):
        assert shown["chances"] == pytest.approx(review["account"]["chances"], abs=2e-4)
        for step in review["steps"]:
            step["price"] = step["price"] if step["seat"] == 0 else None
    assert_same(
        reviews, native["rounds"], "summary", "text", "reason", "grade", "hands", "win_cost"
    )
    summed = page("sum-up", reviews=reviews)
    costliest = [(each["round"] + 1, each["move"] + 1) for each in summed.pop("costliest")]
    assert costliest == [(m["round"], m["move_number"]) for m in native["match"]["costliest"]] != []
    assert_same(summed, native["match"], "luck", "cost", "cost_margin", "summary")


def test_the_coach_sees_only_the_players_cards(page):
    twin = record_of(stacked_round(NEARLY, "4d 6d Th Td Ts 2c 3h 9s Qs 8h", "5d"))
    one, other = (page("move", each, move="draw")["record"] for each in (stacked.KNOCK, twin))
    for path in ("hint", "beliefs"):
        assert page(path, one) == page(path, other)
    assert page("review", one, round=0)["kind"] == "request"

"""The coach in the page says what the coach in Python says.

This processor may fuse a multiply with an add, which the page never does. Now and then that draws
another card for a sampled hand, and from there on one decision is priced on other deals. So nine
decisions in ten must be the very same, and the rest within their margins.
"""

from itertools import chain, product

import numpy as np
import pytest
from support import stacked
from support.consistency import assert_consistent_comparison, assert_consistent_hint
from support.page_engine import as_json, without
from support.stacked import LOOSE, NEARLY, record_of, stacked_round

import gin_agents
from gin_agents.coach import (
    analyze,
    hint,
    load_coach,
    noticed,
    review,
    review_match,
    typed_position,
)
from gin_agents.coach.kernels.advice import HINT_BUDGET, QUICK_BUDGET
from gin_agents.coach.kernels.records import STEP
from gin_env import GinError, Record
from gin_env.game.notation import CARD_NAMES

THE_SAME = 0.9


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, (*path, key))
    else:
        yield path, value


def differences(shown, native):
    """A field that only one of them has is a difference."""
    ours, theirs = dict(leaves(shown)), dict(leaves(as_json(native)))
    return [
        (path, ours.get(path, "absent"), theirs.get(path, "absent"))
        for path in ours | theirs
        if ours.get(path, "absent") != pytest.approx(theirs.get(path, "absent"), abs=2e-4)
    ]


def fields(value, *names):
    return {name: value[name] for name in names}


def assert_within_margins(ours, theirs):
    margins = ours["win_margin"] + theirs["win_margin"]
    assert ours["win_chance"] == pytest.approx(theirs["win_chance"], abs=2 * margins + 2e-4)


def assert_same_prices(shown, view, rival):
    prices = {each["move"]: each for each in shown["moves"]}
    assert sorted(prices) == sorted(view.legal_moves())
    for native in analyze(load_coach(), view, rival=rival, budget=2 * HINT_BUDGET).moves:
        assert_within_margins(prices[native.move], native.to_json())


@pytest.fixture(scope="module")
def records(page):
    """Without a tally and with one, whose game bonus is beyond what the coach was trained on."""
    rules = {"target_score": 40, "spades_double": True}
    tables = {"": rules, "tally": rules | {"box_bonus": 25, "game_bonus": 400}}
    return {
        name: page("self-play", players=["simple", "easy"], rules=each, deal=3)["record"]
        | {"players": ["you", "easy"]}
        for name, each in tables.items()
    }


@pytest.fixture(params=["", "tally"])
def record(records, request):
    return records[request.param]


def positions(record, seat=0):
    """Before each of a seat's moves: its place in the record, the record so far, and the view."""
    for number, played in enumerate(record["rounds"]):
        for length in range(len(played["moves"])):
            begun = played | {"moves": played["moves"][:length]}
            shorter = record | {"rounds": [*record["rounds"][:number], begun]}
            game = Record.from_json(shorter).replay()
            if game.to_move == seat:
                yield {"round": number, "move": length}, shorter, game.view(seat)


def test_hints(page, records):
    """A whole hint is a quick one with ten times the playouts, so it is tried in fewer places."""
    same, places = [], list(chain(*map(positions, records.values())))
    for quick, (_, position, view) in chain(product([True], places), product([False], places[::4])):
        shown, budget = page("hint", position, quick=quick), QUICK_BUDGET if quick else HINT_BUDGET
        native = hint(load_coach(), view, rival="easy", budget=budget).to_json()
        assert_consistent_hint(shown, view)
        assert shown.get("caution", "") == load_coach().caution(view.rules)
        same.append(not differences(without(shown, "gap", "share", "caution"), native))
        assert_within_margins(shown["moves"][0], native["moves"][0])
    assert len(places) >= 40
    assert np.mean(same) >= THE_SAME


def test_card_maps(page, record):
    for _, position, view in list(positions(record))[::4]:
        chances = page("beliefs", position)["chances"]
        native = load_coach().beliefs(view, "easy")[0]
        assert [chances[card] for card in CARD_NAMES] == pytest.approx(native, abs=1e-3)


@pytest.mark.parametrize(("seat", "rival"), [(0, "easy"), (1, "you")])
def test_what_if_prices_every_move_of_either_seat(page, record, seat, rival):
    *_, (place, _, view) = positions(record, seat)
    shown = page("prices", record, **place)
    assert_same_prices(shown, view, rival)
    position = shown["position"]
    assert (set(position["hand"]), position["pile"]) == (set(view.hand), list(view.pile))
    assert page("check-position", position=position) == {"problem": None, "supposed": None}


def test_the_leak_that_is_named_heads_the_table(page):
    leaks = {"late_knock": {"count": 1, "lost": 9}, "other": {"count": 8, "lost": 12}}
    tally = {"decisions": 30, "lost": 21, "squares": 99, "leaks": leaks}
    (skill,) = page("rate", groups=[[tally]])["skills"]
    assert skill["worst"]["kind"] == skill["leaks"][0]["kind"] == "other"


def test_the_reviews_of_a_match(page, record, monkeypatch):
    reviews = [page("review", record, round=n) for n in page("finished-rounds", record)["rounds"]]
    judged = (step for each in reviews for step in np.frombuffer(bytes(each["judged"]), STEP))
    review_step, same = review.review_step, []

    def compare_and_adopt(*arguments):
        """Python goes on from the page's figures, so that every word must be the same."""
        review_step(*arguments)
        index, steps, ours = arguments[3], arguments[-1], next(judged)
        assert ours["after"] == pytest.approx(steps[index]["after"], abs=2e-4)
        assert_within_margins(ours["played"], steps[index]["played"])
        if ours["playouts"]:
            same.append(abs(ours["played"]["points"] - steps[index]["played"]["points"]) < 1e-3)
        steps[index] = ours

    monkeypatch.setattr(review, "review_step", compare_and_adopt)
    native = review_match(load_coach(), Record.from_json(record), 0).to_json()
    assert np.mean(same) >= THE_SAME
    for shown, told in zip(reviews, native["rounds"], strict=True):
        assert shown["chances"] == pytest.approx(told["account"]["chances"], abs=2e-5)
        assert shown["summaries"][0] == told["summary"]
        for ours, theirs in zip(shown["steps"], told["steps"], strict=True):
            names = ["seat", "move", "card", "text", "hands", "pile", "stock_size", "price"]
            names += ["coach_move"] * (ours["seat"] == 0)
            priced = ours | {"price": without(ours["price"], "text", "gap", "share")}
            assert differences(fields(priced, *names), fields(theirs, *names)) == []
            if theirs["comparison"]:
                names = ["verdict", "grade", "sure", "win_cost", "text", "reason", "plain"]
                names += ["tally_cost"] * bool(theirs["comparison"]["tally_interval"])
                assert_consistent_comparison(ours["comparison"])
                words = without(ours["comparison"], "tag", "share") | {"leak": ours["leak"]}
                assert differences(words, fields(theirs["comparison"], *names, "leak")) == []

    summed, names = page("sum-up", reviews=reviews), ["luck", "cost", "cost_margin", "summary"]
    costliest = [(each["round"] + 1, each["move"] + 1) for each in summed["costliest"]]
    assert costliest == [(m["round"], m["move_number"]) for m in native["match"]["costliest"]] != []
    told = {name: native["match"].get(f"tally_{name}") or native["match"][name] for name in names}
    assert differences(fields(summed, *names), told) == []

    (skill,) = page("rate", groups=[[each["tallies"][0] for each in reviews]])["skills"]
    assert skill["rate"] == pytest.approx(native["skill"]["error_rate"], abs=1e-3)
    skill["text"] += f" {skill['worst']['text']}"
    skill["plain"] += f" {skill['worst']['plain']} {skill['worst']['advice']}"
    names = ["level", "decisions", "text", "plain"]
    assert fields(skill, *names) == fields(native["skill"], *names)


def test_what_the_rival_noticed_is_told_as_in_the_terminal(page):
    champion, told = gin_agents.load("champion"), []
    # A habit must show twice before it is answered, so a short match seldom has one to tell.
    for deal in range(24):
        played = page(
            "self-play", players=["simple", "champion"], rules={"target_score": 400}, deal=deal
        )
        told.append(noticed(champion, Record.from_json(played["record"]), 1))
        assert page("noticed", played["record"])["text"] == (told[-1] or None)
        if any(told):
            break
    assert any(told)
    assert page("noticed", played["record"] | {"players": ["you", "easy"]}) == {"text": None}


def test_a_hint_says_when_reading_the_rival_changes_the_best_move(page):
    for deal in range(12):
        played = page("self-play", players=["champion", "simple"], rules="standard", deal=deal)
        for place, position, view in positions(played["record"] | {"players": ["you", "simple"]}):
            can_knock = any(move.startswith("knock") for move in view.legal_moves())
            if place["round"] and can_knock and (tip := page("hint", position)["tip"]):
                assert tip.startswith("Against this rival, ")
                if tip == hint(load_coach(), view, rival="simple").tip:
                    return
    pytest.fail("the page never gave the tip that Python gives")


def test_each_of_two_friends_has_a_review_of_their_own(page):
    shared = stacked.BLUNDER | {"players": ["Ann", "Ben"], "pass_and_play": True}
    shown = page("review", shared, round=0)
    assert "mistake: discard 8♣" in shown["summaries"][0]
    assert "8♣" not in shown["summaries"][1]
    ann, ben = page("rate", groups=[[tally] for tally in shown["tallies"]])["skills"]
    assert ann["rate"] > ben["rate"]
    for seat in (0, 1):
        summed = page("sum-up", reviews=[shown], seat=seat)
        assert all(shown["steps"][each["move"]]["seat"] == seat for each in summed["costliest"])
        assert "Ben played better" in summed["summary"]


def test_the_coach_sees_only_the_players_cards(page):
    twin = record_of(stacked_round(NEARLY, "4d 6d Th Td Ts 2c 3h 9s Qs 8h", "5d"))
    one, other = (page("move", each, move="draw")["record"] for each in (stacked.KNOCK, twin))
    assert one != other
    for path, answer in (("hint", "moves"), ("beliefs", "chances"), ("answer", "fault")):
        shown = page(path, one, move="discard 8c")
        assert shown[answer]
        assert shown == page(path, other, move="discard 8c")
    for path in ("review", "prices"):
        assert "finished round" in page(path, one, round=0, move=1)["error"]


@pytest.mark.parametrize("wrong", ["8c", "As", "Jd", "Jc"])
def test_a_wrong_answer_is_told_what_it_gives_up(page, wrong):
    position = page("move", stacked.GIN, move="draw")["record"]
    answer = page("answer", position, move=f"discard {wrong}")
    assert answer["moves"][0]["move"] == "knock Kd"
    assert answer["fault"].startswith("It gives up gin")
    assert page("answer", position, move="knock Kd")["fault"] == ""


@pytest.mark.parametrize(("target", "score"), [(100, 99), (100, 80), (200, 190), (500, 499)])
def test_a_sure_win_leads_and_is_told_as_sure(page, target, score):
    start = {"format": "gin-record/2", "start_scores": [score, 0]}
    record = record_of(stacked_round(NEARLY, LOOSE, "Jc"), rules={"target_score": target}) | start
    position = page("move", record, move="draw")["record"]
    for shown in (
        page("hint", position, quick=True),
        page("hint", position),
        page("answer", position, move="discard 8c"),
    ):
        best = shown["moves"][0]
        assert (best["label"], best["win_chance"]) == ("Gin, throwing K♦", 1)
        assert min(each["win_cost"] for each in shown["moves"]) == 0
        told = [shown["sentence"], shown.get("fault", ""), best["reason"], best["price"]]
        assert "about" not in " ".join(told)


BOARD = {
    "hand": NEARLY.split(),
    "pile": ["Qh", "5c"],
    "rival_took": ["3d"],
    "just_took": None,
    "upcard": None,
    "scores": [20, 45],
    "rules": "standard",
}


def test_the_board_prices_a_position_as_analyze_does(page):
    view = typed_position(BOARD["hand"], BOARD["pile"], BOARD["rival_took"], (20, 45))
    assert_same_prices(page("price-position", position=BOARD), view, "")


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"hand": ["As"]}, "1 card"),
        ({"pile": []}, "on offer"),
        ({"pile": ["Qh", "Kd"]}, "Kd"),
        ({"rival_took": ["Qh"]}, "Qh"),
        ({"pile": [card for card in CARD_NAMES if card not in f"{NEARLY} 3d"]}, "41 cards"),
        ({"scores": [100, 0]}, "99"),
    ],
)
def test_the_board_names_what_is_impossible(page, changes, named):
    position = BOARD | changes
    with pytest.raises(GinError):
        typed_position(*fields(position, "hand", "pile", "rival_took", "scores").values())
    problem = page("check-position", position=position)["problem"]
    assert named in problem.translate(str.maketrans("♣♦♥♠", "cdhs"))
    assert page("price-position", position=position)["error"] == problem


@pytest.mark.parametrize("score", [0.5, -1, 2**32, None])
def test_the_board_refuses_a_score_that_memory_would_round_or_wrap(page, score):
    assert "99" in page("check-position", position=BOARD | {"scores": [score, 0]})["problem"]


def test_the_board_says_which_upcard_it_supposed(page):
    position = BOARD | {"rules": "oklahoma"}
    assert "Q♥" in page("check-position", position=position)["supposed"]
    assert page("check-position", position=position | {"upcard": "3d"})["supposed"] is None

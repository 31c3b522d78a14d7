import io
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.json_values import damaged, json_values
from support.positions import mover_views, stacked_game

import gin_agents
from gin_agents.external.messages import MAX_LINE_BYTES, read_request, write_request
from gin_agents.external.server import answer, serve
from gin_env import PRESETS, Rules, encode
from gin_env.observations import VERSIONS

EXAMPLE = {
    "protocol": "gin-engine/1",
    "id": 7,
    "rules": "standard",
    "scores": [12, 40],
    "first": True,
    "dealt": ["As", "2s", "3s", "7c", "8c", "9c", "Jd", "Jh", "Qs", "Kd"],
    "upcard": "5d",
    "history": [["me", "pass"], ["rival", "take"], ["rival", "discard Kc"], ["me", "draw 3c"]],
}
PAST = {
    "kind": "undercut",
    "points": 40,
    "winner": "rival",
    "knocker": "me",
    "turns": 9,
    "rival_hand": ["Ac", "2c", "3c", "4d", "4h", "4s", "9h", "Th", "Jh", "2d"],
    "rival_took": ["4d", "4d"],
    "rival_threw": ["Ks", "4d", "Qd", "8c"],
}
VOID = PAST | {"kind": "void", "points": 0, "winner": None, "knocker": None, "rival_hand": None}
PASSED = [["me", "pass"], ["rival", "pass"]]


def reply_to(request, spec="expert"):
    return answer(gin_agents.load(spec), json.dumps(request).encode())


def as_seat_zero(view):
    data = view.data.copy()
    if view.seat:
        table = data["table"]
        for name in ("known", "discarded", "declined", "scores"):
            table[name] = table[name][:, ::-1].copy()
        for seats in (table["first"], table["to_move"], data["seat"]):
            seats ^= 1
        data["log"][0, : len(view.history), 0] ^= 1
        past = data["past"][0, : len(view.past_rounds)]
        for name in ("shown", "took", "threw"):
            past[name] = past[name][:, ::-1].copy()
        for name in ("winner", "knocker"):
            past[name] ^= past[name] >= 0
    for name in ("shown", "took", "threw"):
        data["past"][name][..., 0] = 0  # A request recalls only the rival's cards.
    return data


@pytest.mark.parametrize(
    "rules",
    [
        *PRESETS,
        Rules(knock_limit=5, target_score=250),
        Rules(knock_limit=100, target_score=9000, max_turns=2, next_dealer="loser"),
        Rules(upcard_sets_limit=True, ace_limit=1, tie_undercuts=False, spades_double=True),
    ],
)
def test_a_request_rebuilds_the_whole_view(rules):
    for view in mover_views(rules, 120):
        request = json.loads(json.dumps(write_request(view, 1)))
        assert read_request(request).data == as_seat_zero(view)


def test_without_house_rules_an_engine_gets_the_released_requests():
    lines = (Path(__file__).parents[1] / "data/gin-engine-1/requests.jsonl").read_text()
    sent = [json.loads(line) for line in lines.splitlines() if '"legal"' in line]
    assert len(sent) > 20
    assert [write_request(read_request(each), each["id"]) for each in sent] == [
        each | {"previous": []} for each in sent
    ]
    assert len(write_request(mover_views(Rules(knock_limit=5), 1)[0], 1)["rules"]) == 11


@pytest.mark.parametrize("spec", ["expert", "champion"])
def test_the_engine_gives_the_in_process_move_without_hand_or_legal(spec):
    agent = gin_agents.load(spec)
    for view in mover_views()[::2]:
        request = write_request(view, 1)
        del request["hand"], request["legal"]
        assert answer(agent, json.dumps(request).encode()) == {"id": 1, "move": agent.choose(view)}


def test_whole_numbers_may_have_a_point():
    assert reply_to(EXAMPLE | {"id": 7.0, "scores": [12.0, 40.0]}) == reply_to(EXAMPLE)


def test_a_request_holds_nothing_of_the_rivals_draw():
    own, rival = "As 2s 3s 7c 8c 9c Jd Jh Qs Kd", "2c 4c 6c 2d 4d 6d 2h 4h 6h Kh"
    moves = "pass", "pass", "draw", "discard Kd", "draw", "discard Kh"
    one, other = (stacked_game(own, rival, f"5d 3c {card}", *moves) for card in ("9h", "Ts"))
    assert write_request(one.view(0), 1) == write_request(other.view(0), 1)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"protocol": "gin-engine/2"}, "upgrade"),
        ({"protocol": "uci"}, "must be 'gin-engine/1'"),
        ({"rules": "oklahome"}, "did you mean 'oklahoma'"),
        ({"scores": [100, 0]}, "from 0 to 99"),
        ({"first": 1}, "true or false"),
        ({"dealt": ["As", "As"]}, "duplicate card As"),
        ({"dealt": ["As"]}, "needs 10 cards"),
        ({"upcard": "As"}, "also in"),
        ({"hand": ["As"]}, '"hand" differs'),
        ({"legal": ["draw"]}, '"legal" lacks'),
        ({"history": [["rival", "pass"]]}, "move 1: it is your turn"),
        ({"history": [["me", "pass"]]}, "ends on the rival's turn"),
        ({"history": [*PASSED, ["me", "take"]]}, "move 3: cannot play 'take'"),
        ({"history": [*PASSED, ["me", "draw"]]}, "names its card"),
        ({"history": [*PASSED, ["me", "draw 5d"]]}, "5d cannot be in the stock"),
        ({"history": [["me", "take"], ["me", "discard 5d"]]}, "cannot go back"),
        ({"history": [*EXAMPLE["history"][:2], ["rival", "discard As"]]}, "the rival cannot"),
        ({"history": [*EXAMPLE["history"][:2], ["rival", "discard 5d"]]}, "the rival cannot"),
        ({"history": [*EXAMPLE["history"][:2], ["rival", "knock 9h"]]}, "ends the round"),
        ({"history": [*EXAMPLE["history"][:2], ["rival", "big-gin"]]}, "ends the round"),
    ],
)
def test_an_impossible_request_gets_an_error_with_its_id(change, said):
    reply = reply_to(EXAMPLE | change)
    assert reply.keys() == {"id", "error"}
    assert reply["id"] == 7
    assert said in reply["error"]


def test_the_engine_carries_on_after_bad_lines():
    good = json.dumps(EXAMPLE).encode()
    bad = [b"{", b"\xff\x00", b"[" * 5000, b"[]", b"x" * (3 * MAX_LINE_BYTES), b'{"id": NaN}']
    lines = [b"\xef\xbb\xbf" + good + b"\r", b"", *bad, good]
    written = io.StringIO()
    serve(gin_agents.load("simple"), io.BytesIO(b"\n".join(lines)), written)
    first, *errors, last = map(json.loads, written.getvalue().splitlines())
    assert first == last
    assert first["move"] in {"discard Jd", "discard Jh", "discard Qs", "discard Kd"}
    assert [(each["id"], "error" in each) for each in errors] == [(None, True)] * len(bad)


def test_a_served_random_agent_varies_with_the_position():
    offers = [view for view in mover_views() if view.phase == "draw"]
    moves = [reply_to(write_request(view, 1), "random")["move"] for view in offers]
    assert 0.25 < np.mean([move == "take" for move in moves]) < 0.75


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.one_of(damaged(EXAMPLE | {"previous": [PAST, VOID]}), json_values).map(
        lambda v: json.dumps(v).encode()
    )
    | st.binary()
)
def test_any_line_gets_a_move_or_an_error(line):
    reply = answer(gin_agents.load("expert"), line)
    assert reply.keys() in ({"id", "move"}, {"id", "error"})
    assert json.loads(json.dumps(reply, allow_nan=False)) == reply


@pytest.mark.parametrize("encoding", VERSIONS)
def test_a_rebuilt_view_gives_a_network_the_same_inputs(encoding):
    views = mover_views(Rules(target_score=9000, knock_limit=60), 400)[::7]
    assert views[-1].rounds_played > len(views[-1].past_rounds) == 16
    rebuilt = [read_request(json.loads(json.dumps(write_request(view, 1)))) for view in views]
    seen, again = (encode(each, encoding)["observation"] for each in (views, rebuilt))
    assert np.array_equal(seen, again)


def test_only_the_latest_rounds_of_a_long_previous_are_kept():
    previous = [PAST | {"points": points} for points in range(20)] + [VOID]
    view = read_request(EXAMPLE | {"previous": previous})
    assert [past.points for past in view.past_rounds] == [*range(5, 20), 0]
    assert (view.rounds_played, view.past_rounds[0].rival_took) == (21, ("4d",))
    assert read_request(EXAMPLE | {"previous": None, "rounds_played": None}) == read_request(
        EXAMPLE
    )


@pytest.mark.parametrize(
    ("past", "field"),
    [
        (7, "a round must be a JSON object"),
        ({key: PAST[key] for key in list(PAST)[:-1]}, '"rival_threw" is missing'),
        (PAST | {"kind": "draw"}, '"kind"'),
        (PAST | {"points": -1}, '"points"'),
        (PAST | {"points": True}, '"points"'),
        (PAST | {"turns": 10**9}, '"turns"'),
        (PAST | {"winner": 0}, '"winner"'),
        (PAST | {"knocker": None}, '"knocker"'),
        (PAST | {"knocker": "rival"}, '"winner" and "knocker"'),
        (PAST | {"rival_hand": None}, '"rival_hand"'),
        (PAST | {"rival_hand": ["As"] * 10}, '"rival_hand"'),
        (PAST | {"rival_took": ["Zz"]}, '"rival_took"'),
        (PAST | {"rival_threw": {}}, '"rival_threw"'),
        (VOID | {"rival_hand": PAST["rival_hand"]}, '"rival_hand"'),
        (VOID | {"winner": "me"}, '"winner"'),
    ],
)
def test_a_malformed_past_round_names_its_field(past, field):
    error = reply_to(EXAMPLE | {"previous": [PAST, past]})["error"]
    assert error.startswith(f'"previous", round 2: {field}')


@pytest.mark.parametrize("previous", [PAST, "none", [VOID] * 200])
def test_previous_must_be_a_list_that_a_match_can_hold(previous):
    assert reply_to(EXAMPLE | {"previous": previous})["error"].startswith('"previous"')

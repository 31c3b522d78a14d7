import asyncio
import json
import mimetypes
import re
from copy import deepcopy

import pytest
from fastapi import HTTPException, Request
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from support import stacked
from support.stacked import LOOSE, NEARLY, record_of, stacked_round

import gin_agents
from gin_agents.levels import LEVELS, RIVALS, shipped_checkpoint
from gin_agents.play.web import create_app
from gin_agents.play.web.server import guards
from gin_agents.play.web.server.guards import MAX_BODY_BYTES
from gin_agents.play.web.site import STATIC
from gin_env import PRESETS, Record

JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app(seed=3))


@pytest.fixture(scope="module")
def ask(client):
    def post(path, record=None, **fields):
        response = client.post(f"/api/{path}", json={"record": record, **fields})
        assert response.status_code == 200, response.text
        return response.json()

    return post


def play(ask, record, *moves):
    for move in moves:
        reply = ask("move", record, move=move)
        record = reply["record"]
    return reply


def replies_of_a_match(ask, **options):
    reply, bot = ask("new", **options), gin_agents.load("simple")
    while not reply["standing"]["is_over"]:
        yield reply
        record = reply["record"]
        if reply["result"]:
            reply = ask("next-round", record)
        else:
            reply = play(ask, record, bot.choose(Record.from_json(record).replay().view(0)))
    yield reply


def test_a_whole_match_agrees_with_the_engine_and_shows_no_hidden_card(ask):
    for reply in replies_of_a_match(ask, rival="champion"):
        game = Record.from_json(reply["record"]).replay()
        assert reply["standing"]["scores"] == list(game.scores)
        if reply["table"]:
            assert reply["table"]["legal"] == game.legal_moves()
            shown = json.dumps({key: part for key, part in reply.items() if key != "record"})
            assert not set(re.findall(r"\b[2-9TJQKA][cdhs]\b", shown)) & set(game.view(0).unseen)
    assert reply["standing"]["winner"] == game.winner is not None
    assert "the match" in reply["standing"]["verdict"]


@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("rival", LEVELS)
def test_every_level_and_preset_starts_with_the_player_to_move(ask, rival, rules):
    reply = ask("new", rival=rival, rules=rules)
    assert (reply["record"]["players"][1], reply["standing"]["rules"]) == (rival, rules)
    assert reply["table"]["to_move"] == 0


@pytest.mark.parametrize(
    ("record", "moves", "kind", "scores"),
    [
        (stacked.KNOCK, ["draw", "knock Kd"], "knock", [30, 0]),
        (stacked.UNDERCUT, ["draw", "knock Kd"], "undercut", [0, 28]),
        (stacked.GIN, ["draw", "knock Kd"], "gin", [70, 0]),
        (stacked.BIG_GIN, ["draw", "big-gin"], "big-gin", [76, 0]),
        (stacked.LAST_DRAW, ["draw", "discard Kd"], "void", [0, 0]),
        (stacked.RIVAL_KNOCKS, ["draw", "discard Ts"], "knock", [0, 30]),
    ],
)
def test_a_finished_round_stays_on_show_until_the_next_is_asked_for(
    ask, record, moves, kind, scores
):
    reply = play(ask, record, *moves)
    assert (reply["result"]["kind"], reply["standing"]["scores"]) == (kind, scores)
    assert ask("resume", reply["record"])["result"] == reply["result"]
    dealt = ask("next-round", reply["record"])
    assert (dealt["result"], len(dealt["record"]["rounds"])) == (None, 2)


def test_discards_say_what_each_leaves_and_leave_out_the_card_just_taken(ask):
    drawn = play(ask, stacked.GIN, "draw")["table"]
    endings = {option["card"]: option["ending"] for option in drawn["discards"]}
    assert (drawn["discards"][0]["card"], drawn["just_drawn"]) == ("Kd", "Jc")
    assert (endings["Kd"], endings["Jc"], endings["8c"]) == ("gin", "knock", None)
    taken = play(ask, stacked.OPENING, "take")["table"]
    assert taken["just_taken"] == stacked.UPCARD
    assert {option["card"] for option in taken["discards"]} == set(NEARLY.split())


@pytest.mark.parametrize("rival", ["random", "easy", "champion"])
def test_asking_again_changes_neither_the_rivals_move_nor_the_next_deal(ask, rival):
    record = stacked.KNOCK | {"players": ["you", rival]}
    assert play(ask, record, "draw", "discard Kd") == play(ask, record, "draw", "discard Kd")
    endings = [play(ask, record, "draw", f"knock {card}")["record"] for card in ("Kd", "5d")]
    decks = {ask("next-round", ended)["record"]["rounds"][1]["deck"] for ended in endings}
    assert len(decks) == 1


def test_another_server_carries_on_the_same_match(ask):
    other = TestClient(create_app())
    body = {"record": play(ask, stacked.KNOCK, "draw")["record"], "move": "discard Kd"}
    assert other.post("/api/move", json=body).json() == ask("move", **body)
    fresh = [other.post("/api/new", json={"rival": "easy"}).json()["record"] for _ in range(2)]
    assert fresh[0] != fresh[1]


def test_a_seed_fixes_each_numbered_match(ask):
    first, again, second = (ask("new", rival="easy", number=n)["record"] for n in (0, 0, 1))
    assert first == again != second


def test_the_coach_sees_only_the_players_cards(ask):
    other_hand = "4d 6d Th Td Ts 2c 3h 9s Qs 8h"
    twin = record_of(stacked_round(NEARLY, other_hand, "5d"))
    one, other = (play(ask, record, "draw")["record"] for record in (stacked.KNOCK, twin))
    assert ask("hint", one) == ask("hint", other)
    chances = ask("beliefs", one)["chances"]
    assert chances == ask("beliefs", other)["chances"]
    assert len(chances) == 52
    assert chances["As"] == chances[stacked.UPCARD] == 0


def test_the_rival_sees_only_its_own_cards(ask):
    hands = (NEARLY, "4d 6d Th Td Ts 2c 3h 9s Qs 8h")
    records = [record_of(stacked_round(hand, LOOSE, "5d 5c"), rival="champion") for hand in hands]
    one, other = (play(ask, each, "draw", "discard 5d")["record"] for each in records)
    assert one["rounds"][0]["moves"] == other["rounds"][0]["moves"]


def test_undo_takes_back_one_move_of_the_players_and_replay_takes_back_all(ask):
    drawn = play(ask, stacked.KNOCK, "draw")["record"]
    for move in ("discard Kd", "knock Kd"):
        later = play(ask, drawn, move)["record"]
        assert ask("undo", later)["record"] == drawn
        restarted = ask("replay-deal", later)
        assert (restarted["record"], restarted["can_undo"]) == (stacked.OPENING, False)


def with_moves(*moves):
    record = deepcopy(stacked.KNOCK)
    record["rounds"][0]["moves"] += moves
    return record


ENDED = with_moves("draw", "knock Kd")
RIVALS_TURN = with_moves("draw", "discard Kd")


@pytest.mark.parametrize(
    ("path", "body", "kind", "cause"),
    [
        ("move", {"record": stacked.KNOCK, "move": "take"}, "move", "must draw from the stock"),
        ("move", {"record": stacked.KNOCK, "move": 104}, "move", "must be text"),
        ("move", {"record": ENDED, "move": "draw"}, "move", "the round is over"),
        ("move", {"record": RIVALS_TURN, "move": "draw"}, "move", "the rival's turn"),
        ("next-round", {"record": stacked.KNOCK}, "move", "not over yet"),
        ("undo", {"record": stacked.OPENING}, "move", "no move"),
        ("hint", {"record": ENDED}, "move", "the round is over"),
        ("beliefs", {"record": ENDED}, "move", "the round is over"),
        ("review", {"record": stacked.KNOCK, "round": 0}, "request", "finished round"),
        ("review", {"record": ENDED, "round": -1}, "request", "finished round"),
        ("resume", {"record": with_moves("discard As")}, "record", "round 1, move 3"),
        ("resume", {"record": record_of()}, "record", "no rounds"),
        ("resume", {}, "record", "must be a JSON object"),
        ("resume", {"record": stacked.KNOCK | {"format": "gin-record/99"}}, "record", "upgrade"),
        ("new", {"rival": "easy", "rules": "oklahomma"}, "request", "did you mean 'oklahoma'"),
        ("new", {"rival": "easy", "number": "one"}, "request", "whole number"),
        ("new", {"rival": ["easy"]}, "rival", "no rival"),
        ("new", [], "request", "must be a JSON object"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, path, body, kind, cause):
    response = client.post(f"/api/{path}", json=body)
    assert response.status_code in (400, 422)
    assert response.json()["kind"] == kind
    assert cause in response.json()["error"]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@settings(max_examples=100)
@given(st.sampled_from(["move", "rival", "rules", "number", "players", "rounds"]), ANY_JSON)
def test_any_value_in_any_field_gets_a_reply_or_a_refusal(client, field, value):
    record = stacked.KNOCK | ({field: value} if field in stacked.KNOCK else {})
    body = json.dumps({"record": record, "move": "draw", "rival": "easy", field: value})
    for path in ("new", "move"):
        reply = client.post(f"/api/{path}", content=body, headers=JSON)
        assert reply.status_code < 500
        assert ("table" if reply.is_success else "error") in reply.json()


def test_a_browser_cannot_name_a_path_or_a_command(client, tmp_path):
    marker = tmp_path / "ran"
    for spec in (f"exec:touch {marker}", "py:os:getcwd", str(shipped_checkpoint("easy")), "custom"):
        record = stacked.KNOCK | {"players": ["you", spec]}
        for path, body in (("new", {"rival": spec}), ("resume", {"record": record})):
            assert client.post(f"/api/{path}", json=body).json()["kind"] == "rival"
    assert not marker.exists()


def test_the_command_line_can_offer_any_agent_without_revealing_its_spec():
    client = TestClient(create_app(str(shipped_checkpoint("easy"))))
    setup = client.get("/api/setup").json()
    assert (setup["rivals"], setup["preferred"]) == ([*RIVALS, "custom"], "custom")
    assert client.post("/api/new", json={"rival": "custom"}).json()["table"]


@pytest.mark.parametrize(
    ("content", "headers", "status", "cause"),
    [
        (b" " * (MAX_BODY_BYTES + 1), JSON, 413, "longer than"),
        ([b" " * MAX_BODY_BYTES, b"{}"], JSON, 413, "longer than"),
        (b"[" * 5000, JSON, 400, "nested deeper"),
        (b'{"record": ', JSON, 400, "not valid JSON"),
        (b"\xff\xfe", JSON, 400, "not UTF-8"),
        (b"{}", {"content-type": "text/plain"}, 415, "application/json"),
    ],
    ids=["long", "long in chunks", "deep", "cut short", "binary", "not json"],
)
def test_a_bad_body_is_refused(client, content, headers, status, cause):
    response = client.post("/api/resume", content=content, headers=headers)
    assert response.status_code == status
    assert cause in response.json()["error"]


@pytest.mark.parametrize("path", ["/", "/js/main.js", "/api/setup", "/docs"])
def test_every_response_has_the_strict_policy(client, path):
    response = client.get(path)
    policy = response.headers["content-security-policy"]
    assert response.status_code == (404 if path == "/docs" else 200)
    assert policy.startswith("default-src 'self';")
    assert re.findall(r"[\w-]*unsafe[\w-]*", policy) == ["wasm-unsafe-eval"]


def test_the_page_names_no_other_host():
    sources = [path for path in STATIC.rglob("*") if path.suffix in (".html", ".css", ".js")]
    addresses = {
        url for path in sources for url in re.findall(r"\w+://[^\"]+", path.read_text("utf-8"))
    }
    assert addresses == {"http://www.w3.org/2000/svg"}


def test_files_have_their_own_types_whatever_the_system_says(monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    client = TestClient(create_app())
    names = {"js/main.js": "text/javascript", "art/cards.svg": "image/svg+xml", "": "text/html"}
    for name, kind in (names | {"css/theme.css": "text/css"}).items():
        response = client.get(f"/{name}")
        assert response.headers["content-type"].startswith(kind)
        again = client.get(f"/{name}", headers={"If-None-Match": response.headers["etag"]})
        assert again.status_code == 304


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "LOCALHOST:8521", "Origin": "http://localhost:8521"}, 200),
        ({"Host": "[::1]:8521"}, 200),
        ({"Host": "named-at-launch:8521"}, 200),
        ({"Host": "elsewhere.example:8521"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Host": "[::1"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_on_loopback_only_its_own_name_and_page_are_answered(headers, status):
    client = TestClient(create_app(host="named-at-launch"), "http://127.0.0.1:8521")
    assert client.get("/", headers=headers).status_code == status
    assert client.post("/api/new", json={"rival": "simple"}, headers=headers).status_code == status


def test_a_body_that_stalls_is_given_up_on(monkeypatch):
    monkeypatch.setattr(guards, "BODY_SECONDS", 0.01)
    scope = {"type": "http", "headers": [(b"content-type", b"application/json")]}
    with pytest.raises(HTTPException, match="408"):
        asyncio.run(guards.read_body(Request(scope, asyncio.Event().wait)))


@pytest.mark.parametrize("players", [["Expert", "SIMPLE"], ["a", "runs/first"], None])
def test_a_finished_round_is_shown_whoever_played_it(ask, players):
    record = {key: value for key, value in ENDED.items() if key != "players"}
    assert (
        ask("resume", record | ({"players": players} if players else {}))["result"]["points"] == 30
    )


def test_a_rivals_name_may_be_in_any_letter_case_and_it_can_be_asked_for_one_move(ask):
    record = RIVALS_TURN | {"players": ["Expert", "Simple"]}
    assert ask("rival-move", record) == {"move": ask("resume", record)["steps"][0]["move"]}


def test_the_rival_remembers_the_match_alike_after_an_undo(client, ask, monkeypatch):
    memories, choose = [], client.app.state.rivals.choose

    def spy(name, view):
        memories.append(view.past_rounds)
        return choose(name, view)

    monkeypatch.setattr(client.app.state.rivals, "choose", spy)
    later = play(ask, stacked.MATCH_POINT, "draw", "discard Kd")["record"]
    assert play(ask, ask("undo", later)["record"], "discard Kd")["record"] == later
    assert len(memories) == 4
    for (remembered,) in memories:
        assert (remembered.kind, remembered.points, remembered.rival_threw) == ("gin", 70, ("Kd",))

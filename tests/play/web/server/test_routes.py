import asyncio
import json
import mimetypes
import re
from copy import deepcopy
from types import SimpleNamespace

import pytest
from fastapi import HTTPException, Request
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from support import stacked

from gin_agents.levels import RIVALS, shipped_checkpoint
from gin_agents.play.web import create_app
from gin_agents.play.web.server import guards
from gin_agents.play.web.server.app import SEEDED_MATCHES
from gin_agents.play.web.server.guards import MAX_BODY_BYTES
from gin_agents.play.web.site import STATIC
from gin_env import Record

JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app(seed=3))


def ask(client, record):
    return client.post("/api/rival-move", json={"record": record}).json()


def with_moves(*moves):
    record = deepcopy(stacked.KNOCK)
    record["rounds"][0]["moves"] += moves
    return record


ENDED = with_moves("draw", "knock Kd")
RIVALS_TURN = with_moves("draw", "discard Kd")


def test_a_seed_fixes_the_deals(client):
    first, again, unseeded = (
        each.get("/api/setup").json()["deals"]
        for each in (client, TestClient(create_app(seed=3)), TestClient(create_app()))
    )
    assert (first, len(set(first)), unseeded) == (again, SEEDED_MATCHES, [])


@pytest.mark.parametrize("rival", ["random", " Easy"])
def test_asking_again_or_asking_another_server_gives_the_same_legal_move(client, rival):
    record = with_moves("draw", "discard Kd", "draw") | {"players": ["you", rival]}
    (move,) = {ask(each, record)["move"] for each in (client, client, TestClient(create_app()))}
    assert move in Record.from_json(record).replay().legal_moves()


def test_the_rival_is_given_its_own_cards_and_its_memory_of_the_match(client, monkeypatch):
    views = []
    spy = SimpleNamespace(choose=lambda view, _: views.append(view) or "draw")
    monkeypatch.setitem(client.app.state.rivals._agents, "simple", spy)
    record = deepcopy(stacked.MATCH_POINT)
    record["rounds"][-1]["moves"] += ["draw", "discard Kd"]
    assert ask(client, record) == {"move": "draw"}
    (view,) = views
    (remembered,) = view.past_rounds
    assert sorted(view.hand) == sorted(stacked.LOOSE.split())
    assert (remembered.kind, remembered.points, remembered.rival_threw) == ("gin", 70, ("Kd",))


@pytest.mark.parametrize(
    ("record", "kind", "cause"),
    [
        (stacked.KNOCK, "move", "not the rival's turn"),
        (ENDED, "move", "the round is over"),
        (with_moves("discard As"), "record", "round 1, move 3"),
        (stacked.record_of(), "record", "no rounds"),
        (None, "record", "must be a JSON object"),
        (stacked.KNOCK | {"format": "gin-record/99"}, "record", "upgrade"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, record, kind, cause):
    response = client.post("/api/rival-move", json={"record": record})
    assert (response.status_code, response.json()["kind"]) == (422, kind)
    assert cause in response.json()["error"]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@settings(max_examples=100)
@given(st.sampled_from(["rules", "players", "rounds"]), ANY_JSON)
def test_any_value_in_any_field_gets_a_reply_or_a_refusal(client, field, value):
    body = json.dumps({"record": RIVALS_TURN | {field: value}})
    reply = client.post("/api/rival-move", content=body, headers=JSON)
    assert reply.status_code < 500
    assert ("move" if reply.is_success else "error") in reply.json()


def test_a_browser_cannot_name_a_path_or_a_command(client, tmp_path):
    marker = tmp_path / "ran"
    for spec in (f"exec:touch {marker}", "py:os:getcwd", str(shipped_checkpoint("easy")), "custom"):
        assert ask(client, RIVALS_TURN | {"players": ["you", spec]})["kind"] == "rival"
    assert not marker.exists()


@pytest.mark.parametrize(
    ("typed", "name", "on_server"),
    [
        ("Juniper=search:{}", "Juniper", []),
        ("Ann=sample:{}", "Ann", ["Ann"]),
        # A match that an earlier release saved calls its rival "custom", and can go on.
        ("{}", "champion-1 2", ["custom"]),
    ],
)
def test_the_command_line_can_offer_any_agent_without_revealing_its_spec(typed, name, on_server):
    path = shipped_checkpoint("champion-1")
    client = TestClient(create_app(typed.format(path)))
    setup, data = client.get("/api/setup"), client.get("/engine/data.json")
    offered = [setup.json()[key] for key in ("rivals", "preferred", "on_server", "build")]
    assert offered == [[*RIVALS, name], name, on_server, data.json()["build"]]
    assert (name in data.json()["rivals"]) == (name not in on_server)
    assert path.name not in setup.text + data.text
    for each in on_server:
        assert ask(client, RIVALS_TURN | {"players": ["you", each]})["move"] in ("draw", "take")


@pytest.mark.parametrize(
    ("content", "headers", "status", "cause"),
    [
        (b" " * (MAX_BODY_BYTES + 1), JSON, 413, "longer than"),
        ([b" " * MAX_BODY_BYTES, b"{}"], JSON, 413, "longer than"),
        (b"[" * 5000, JSON, 400, "nested deeper"),
        (b'{"record": ', JSON, 400, "not valid JSON"),
        (b"[]", JSON, 400, "must be a JSON object"),
        (b"\xff\xfe", JSON, 400, "not UTF-8"),
        (b"{}", {"content-type": "text/plain"}, 415, "application/json"),
    ],
    ids=["long", "long in chunks", "deep", "cut short", "a list", "binary", "not json"],
)
def test_a_bad_body_is_refused(client, content, headers, status, cause):
    response = client.post("/api/rival-move", content=content, headers=headers)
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
    for name, kind in (names | {"css/page.css": "text/css"}).items():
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
    assert (
        client.post("/api/rival-move", json={"record": RIVALS_TURN}, headers=headers).status_code
        == status
    )


def test_a_body_that_stalls_is_given_up_on(monkeypatch):
    monkeypatch.setattr(guards, "BODY_SECONDS", 0.01)
    scope = {"type": "http", "headers": [(b"content-type", b"application/json")]}
    with pytest.raises(HTTPException, match="408"):
        asyncio.run(guards.read_body(Request(scope, asyncio.Event().wait)))

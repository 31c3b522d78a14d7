"""What the page's worker answers, checked against the Python engine."""

import json
import re
from dataclasses import asdict, replace
from pathlib import Path

import pytest
from support import stacked
from support.page_engine import as_json
from support.stacked import LOOSE, NEARLY, record_of, stacked_round

import gin_agents
from gin_agents.levels import RIVALS
from gin_env import Game, Record, RecordError, arrange
from gin_env.game.rules import FULL_PRESETS, SIZES, Rules

DATA = Path(__file__).parents[3] / "data"


def cards_in(reply):
    return set(re.findall(r"\b[2-9TJQKA][cdhs]\b", json.dumps(reply)))


def play(page, record, *moves):
    for move in moves:
        reply = page("move", record, move=move)
        record = reply["record"]
    return reply


@pytest.mark.parametrize(
    ("rival", "rules"),
    [
        ("expert", "classic"),
        ("easy", {"spades_double": True}),
        ("champion", {"next_dealer": "winner"}),
    ],
)
def test_a_whole_match_shows_the_players_view_and_no_hidden_card(page, rival, rules):
    bot = gin_agents.load("simple")
    reply, before = page("new", rival=rival, rules=rules, deal=7), None
    while not reply["standing"]["is_over"]:
        record = reply["record"]
        if reply["result"]:
            assert page("undo", record)["record"] == before
            reply = page("next-round", record)
            continue
        view = Record.from_json(record).replay().view(0)
        assert not cards_in([reply["table"], reply["standing"]]) & set(view.unseen)
        assert_shows(reply["table"], view)
        reply, before = page("move", record, move=bot.choose(view)), record


def assert_shows(table, view):
    legal = view.legal_moves()
    expected = {
        "phase": view.phase,
        "hand": asdict(view.arrangement),
        "legal": legal,
        "just_taken": view.just_taken,
        "knock_limit": view.knock_limit,
        "pile": view.pile,
        "upcard": view.opening_upcard,
        "stock": view.stock_size,
        "draws_left": view.stock_size - view.rules.stock_reserve,
        "rival_known": view.rival_known,
        "history": [event._asdict() for event in view.history],
        "doubled": view.multiplier == 2,
    }
    assert {key: table[key] for key in expected} == as_json(expected)
    discards = {}
    for card in (card for card in view.hand if f"discard {card}" in legal):
        left = arrange(other for other in view.hand if other != card)
        ending = ("knock" if left.deadwood else "gin") if f"knock {card}" in legal else None
        discards[card] = {"card": card, "hand": as_json(asdict(left)), "ending": ending}
    assert {option["card"]: option for option in table["discards"]} == discards
    deadwood = [option["hand"]["deadwood"] for option in table["discards"]]
    assert deadwood == sorted(deadwood)


def test_a_deal_fixes_every_deck_and_who_starts_whatever_is_played(page):
    one, other, third = (
        page("self-play", players=[name, name], rules="standard", deal=deal)["record"]["rounds"]
        for name, deal in (("simple", 2**32 - 1), ("hard", 2**32 - 1), ("simple", 5))
    )
    assert [each["deck"] for each in one[:3]] == [each["deck"] for each in other[:3]]
    assert one[0]["first"] == other[0]["first"]
    assert len({each["deck"] for each in one + third}) == len(one + third)


@pytest.mark.parametrize(
    "rules",
    [{"next_dealer": dealer} for dealer in ("alternate", "winner", "loser")]
    + [{"swap_after_void": False, "max_turns": 12}],
)
def test_a_deal_gives_each_seat_the_same_hands_however_its_rounds_end(page, rules):
    def dealt(players):
        record = page("self-play", players=players, rules=rules, deal=3)["record"]
        Record.from_json(record).replay()
        for each in record["rounds"]:
            cards = each["deck"].split()
            hands = [cards[:10], cards[10:20]]
            yield each["first"], (hands[each["first"]], hands[1 - each["first"]], cards[20:])

    rounds = list(zip(dealt(["simple", "random"]), dealt(["random", "simple"]), strict=False))
    assert all(one[1] == other[1] for one, other in rounds)
    dealers_differ = any(one[0] != other[0] for one, other in rounds)
    assert dealers_differ == (rules != {"next_dealer": "alternate"})


def test_a_deal_means_the_same_cards_in_every_version(page):
    """People have sent links to deals."""
    rounds = page("self-play", players=["simple"] * 2, rules="standard", deal=1)["record"]["rounds"]
    assert [(each["first"], each["deck"][:20]) for each in rounds[:2]] == [
        (0, "Ac 3h Jd 2c Jc Kc Ks"),
        (1, "2s Ts 7h 5s 3h 2h 6s"),
    ]


def test_swapping_sides_gives_the_player_the_rivals_cards_in_every_round(page):
    def hands(swapped, seat):
        record = page("new", friends=["Ann", "Ben"], deal=9, swapped=swapped)["record"]
        for _ in range(3):
            yield Record.from_json(record).replay().view(seat).hand
            while (reply := page("resume", record))["table"]:
                move = gin_agents.load("simple").choose(view_to_move(record))
                record = page("move", record, move=move)["record"]
            if reply["standing"]["is_over"]:
                return
            record = page("next-round", record)["record"]

    dealt = list(hands(False, 1))
    assert len(dealt) == 3
    assert list(hands(True, 0)) == dealt


def view_to_move(record):
    game = Record.from_json(record).replay()
    return game.view(game.to_move)


def test_between_friends_each_table_shows_one_seats_cards_and_nobody_else_moves(page):
    reply = page("new", friends=["Ann", "easy"], deal=3)
    assert (reply["record"]["players"], reply["steps"]) == (["Ann", "easy"], [])
    while reply["table"]:
        view = view_to_move(reply["record"])
        assert (reply["table"]["seat"], reply["can_undo"]) == (view.seat, False)
        assert not cards_in(reply["table"]) & set(view.unseen)
        reply = page("move", reply["record"], move=gin_agents.load("simple").choose(view))
        (step,) = reply["steps"]
        assert (step["table"] or step)["seat"] == view.seat
    assert page("undo", reply["record"])["kind"] == "move"


def test_every_rival_and_preset_is_on_offer(page):
    setup = page("setup")
    assert (setup["rivals"], setup["rules"]) == (list(RIVALS), list(FULL_PRESETS))
    defaults = {field["name"]: field["default"] for field in setup["rule_fields"]}
    standard = {name: value for name, value in vars(Rules()).items() if name not in SIZES}
    assert defaults == setup["presets"]["standard"] == standard


@pytest.mark.parametrize("rules", ["tiny", {"hand_size": 7}])
def test_a_small_game_is_refused_in_one_line(page, rules):
    record = Record.from_game(Game(rules, seed=0)).to_json()
    assert "full deck" in page("undo", record)["error"]


def test_the_last_discard_is_known_to_void_the_round(page):
    assert play(page, stacked.LAST_DRAW, "draw")["table"]["discard_voids"]
    assert not play(page, stacked.KNOCK, "draw")["table"]["discard_voids"]
    assert play(page, stacked.KNOCK | {"rules": {"max_turns": 1}}, "draw")["table"]["discard_voids"]


def test_the_rival_sees_only_its_own_cards(page):
    hands = (NEARLY, "4d 6d Th Td Ts 2c 3h 9s Qs 8h")
    for rival in RIVALS:
        records = [record_of(stacked_round(hand, LOOSE, "5d 5c"), rival=rival) for hand in hands]
        one, other = (play(page, each, "draw", "discard 5d")["record"] for each in records)
        assert one["rounds"][0]["moves"] == other["rounds"][0]["moves"]


@pytest.mark.parametrize(
    "players", [["Expert", "SIMPLE"], ["a", "runs/first"], ["b", "constructor"], None]
)
def test_a_record_opens_whoever_played_until_a_missing_rival_must_move(page, players):
    record = {key: value for key, value in stacked.KNOCK.items() if key != "players"}
    record |= {"players": players} if players else {}
    drawn = play(page, record, "draw")["record"]
    assert play(page, drawn, "knock Kd")["result"]["points"] == 30
    answered = page("move", drawn, move="discard Kd")
    assert answered.get("kind") == (None if players == ["Expert", "SIMPLE"] else "rival")


def test_frames_show_both_hands_before_each_move(page):
    steps = page("frames", stacked.BLUNDER, round=0)["steps"]
    assert [step["move"] for step in steps] == stacked.BLUNDER["rounds"][0]["moves"]
    assert (steps[4]["text"], steps[4]["card"]) == ("Simple draws 5♦ from the stock.", "5d")
    assert [step["hands"][0]["deadwood"] for step in steps[2:4]] == [10, 10]


def changed(**fields):
    return stacked.KNOCK | {"rounds": [stacked.KNOCK["rounds"][0] | fields]}


DECK = stacked.KNOCK["rounds"][0]["deck"]
RECORDS = [
    json.loads((DATA / "gin-record-1.json").read_text()),
    json.loads((DATA / "gin-browser-1.json").read_text())["match"]["record"],
    json.loads((DATA / "release-1" / "custom-rules-record.json").read_text()),
    {f" {key.upper()}": value for key, value in stacked.KNOCK.items()} | {"event": "Friday"},
    stacked.KNOCK | {"format": " GIN-RECORD/2", "start_scores": [90, 10], "rules": " Oklahoma"},
    stacked.KNOCK | {"rules": {"Gin Bonus": 20.0, "box-bonus": 5}},
    changed(deck=DECK.upper().replace("T", "10").replace(" ", ", ")),
    changed(deck=[card[0] + "♣♦♥♠"["cdhs".index(card[1])] + "\ufe0f" for card in DECK.split()]),
    changed(moves=["PASS", 106, " Draw ", "discard  ♦K"], first=0.0),
    changed(moves=["Pass.", "ｐａｓｓ"], first="0"),
    stacked.KNOCK | {"rules": {"big_gin": "No", "gin_bonus": " 20"}, "start_scores": ["9", 1]},
    {key.replace("rules", "result"): value for key, value in stacked.KNOCK.items()},
    json.loads((DATA / "gin-record-3.json").read_text()),
    stacked.KNOCK | {"rules": {"next_dealer": " Loser"}},
    stacked.KNOCK | {"rules": {"next_dealer": "alternate", "box_bonus": 5}},
    stacked.KNOCK | {"rules": {"next_dealer": 1}},
    stacked.MATCH_POINT | {"rules": {"next_dealer": "winner"}},
    stacked.MATCH_POINT | {"rules": {"next_dealer": "loser"}},
    *(changed(deck=DECK.replace(" ", joint)) for joint in ("", "-", " / ")),
    changed(deck=DECK.replace("3s 7c", "3s-7c").replace("As 2s", "As-2s")),
    changed(deck=DECK.replace("As 2s 3s", "As-3s 2s")),
    changed(deck=DECK[3:]),
    changed(deck=f"{DECK[3:]} Kd"),
    changed(deck=None),
    changed(first=True),
    changed(moves=["pass", "draw"]),
    changed(moves=["pass", "pass", "draw", "knock Kd", "draw"]),
    changed(moves=[108]),
    changed(moves=[None]),
    changed(moves="pass"),
    stacked.KNOCK | {"rounds": stacked.KNOCK["rounds"] * 2},
    stacked.KNOCK | {"rounds": stacked.MATCH_POINT["rounds"][:1] * 2},
    stacked.KNOCK | {"format": "gin-record/99"},
    stacked.KNOCK | {"rules": "constructor"},
    stacked.KNOCK | {"rules": {"knock_limit": 101}},
    stacked.KNOCK | {"rules": {"big_gin": 1}},
    stacked.KNOCK | {"rules": {"nope": 1}},
    stacked.KNOCK | {"rules": None},
    stacked.KNOCK | {"start_scores": [100, 0]},
    stacked.KNOCK | {"players": ["you"]},
    {key.replace("rules", "rule"): value for key, value in stacked.KNOCK.items()},
    [],
]


@pytest.mark.parametrize("data", RECORDS)
def test_the_page_reads_or_refuses_a_record_as_python_does(page, data):
    try:
        record = Record.from_json(data)
        record.replay()
    except RecordError as error:
        refusal, place = page("resume", data), re.match(r"(round \d+(, move \d+)?)?", str(error))[0]
        assert refusal["kind"] == "record"
        assert refusal["error"].startswith(place)
    else:
        # Both accept keys that other programs have added, but only Python writes them back.
        read, expected = page("resume", data)["record"], replace(record, extras={}).to_json()
        # The rival may have moved since.
        del read["rounds"][-1]["moves"][len(record.rounds[-1].moves) :]
        assert read == expected | {"players": ["you", record.players[1]]}


@pytest.mark.parametrize(
    ("path", "body", "kind", "cause"),
    [
        ("move", {"record": stacked.KNOCK, "move": "take"}, "move", "cannot play 'take'"),
        ("move", {"record": stacked.BLUNDER, "move": "draw"}, "move", "the round is over"),
        ("next-round", {"record": stacked.KNOCK}, "move", "not over yet"),
        ("undo", {"record": stacked.OPENING}, "move", "no move"),
        ("frames", {"record": stacked.KNOCK, "round": 0}, "request", "finished round"),
        ("new", {"rival": "easy", "deal": 2**32}, "request", "a deal is a whole number"),
        ("new", {"rival": "custom", "deal": 1}, "rival", "no rival"),
        ("new", {"rival": "easy", "deal": 1, "rules": {"box_bonus": -1}}, "request", "box_bonus"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(page, path, body, kind, cause):
    refusal = page(path, **body)
    assert refusal["kind"] == kind
    assert cause in refusal["error"]

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.driving import noisy_positions
from support.json_values import damaged, json_values

from gin_agents.cli import main
from gin_env import Game, Record, RecordError, Rules
from gin_env.game.notation import pretty_card
from gin_env.game.record import MAX_RECORD_BYTES

SAMPLE = Path(__file__).parents[1] / "data" / "gin-record-1.json"
TEXT = SAMPLE.read_text()
PRETTY = json.dumps(json.loads(TEXT), indent=2)


@pytest.fixture
def replay(tmp_path, capsys):
    def run(content, *options, status=0):
        path = tmp_path / "match.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        assert main(["replay", str(path), *options]) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return run


def edited(path, value):
    parent = data = json.loads(TEXT)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value(parent[path[-1]]) if callable(value) else value
    return data


def retyped():
    data = json.loads(TEXT)
    rounds = [
        {
            "First": float(each["first"]),
            " DECK ": " ,  ".join(map(pretty_card, each["deck"].split())),
            "Moves": [f" {move.upper().replace(' T', '  10')} " for move in each["moves"]],
        }
        for each in data["rounds"]
    ]
    data |= {"format": " GIN-RECORD/1", "rules": "Standard ", "rounds": rounds, "event": "Friday"}
    return json.dumps(data, ensure_ascii=False)


def test_the_version_2_sample_still_reads():
    sample = SAMPLE.with_name("gin-record-2.json")
    record = Record.load(sample)
    game = record.replay()
    assert (record.start_scores, record.rules.spades_double) == ((40, 0), True)
    points = 40 + sum(outcome.points for outcome in game.results)
    assert game.final_scores == (2 * points + 3 * 25 + 100, 0)
    assert record.dumps() == sample.read_text()


def test_numbers_as_text_and_moves_as_typed_read_like_clean_ones():
    text = SAMPLE.with_name("gin-record-2.json").read_text()
    quoted = json.loads(text.replace("draw", "ｄｒａｗ.").replace("true", '"True"'), parse_int=str)
    assert Record.from_json(quoted) == Record.loads(text)


def test_the_version_1_sample_still_reads(replay):
    summary = json.loads(replay(TEXT.encode(), "--json"))
    assert (summary["scores"], summary["winner"]) == ([121, 16], 0)
    assert [tuple(each.values()) for each in summary["rounds"]] == [
        ("gin", 0, 38),
        ("undercut", 0, 26),
        ("undercut", 0, 28),
        ("knock", 1, 16),
        ("undercut", 0, 29),
    ]
    assert Record.load(SAMPLE).to_json() == json.loads(TEXT)


@pytest.mark.parametrize(
    "content",
    [
        PRETTY.encode("utf-8-sig"),
        PRETTY.encode("utf-16"),
        PRETTY.replace("\n", "\r\n").encode(),
        retyped().encode(),
    ],
    ids=["byte-order mark", "utf-16", "crlf", "retyped"],
)
def test_files_as_people_save_them(content, tmp_path):
    (tmp_path / "match.json").write_bytes(content)
    assert Record.load(tmp_path / "match.json") == Record.load(SAMPLE)


@pytest.mark.parametrize("rules", ["eaai", Rules(knock_limit=7, max_rounds=3)])
def test_a_match_saved_at_any_point_comes_back(rules):
    game = Game(rules, seed=1, first=1)
    for count, _ in enumerate(noisy_positions(game, 1, 200)):
        if count % 13 == 0:
            again = Record.loads(Record.from_game(game).dumps()).replay()
            assert (again.view(0), again.view(1)) == (game.view(0), game.view(1))


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (["format"], "gin-record/5", "upgrade gin-rummy-rl"),
        (["format"], "pgn", "must be 'gin-record/4'"),
        (["rules"], {"knock_limt": 5}, "did you mean 'knock_limit'"),
        (["players"], ["solo"], "two names"),
        (["rounds"], lambda rounds: rounds + rounds[-2:-1], "round 6: the match was already over"),
        (["rounds", 1], {"first": 1, "moves": []}, 'round 2: "deck" is missing'),
        (["rounds", 1, "first"], 0, 'round 2: "first" must be 1'),
        (["rounds", 1, "deck"], lambda deck: deck[3:], "round 2: a deck needs 52 cards"),
        (["rounds", 1, "moves", 3], "fold", "round 2, move 4: 'fold' is not a move"),
        (["rounds", 1, "moves", 3], "discard 2s", "round 2, move 4: cannot play 'discard 2s'"),
        (["rounds", 0, "moves"], lambda moves: moves[:-1], "round 1 is unfinished"),
        (["rounds", 0, "moves"], lambda moves: [*moves, "pass"], "round 1, move 25: 'pass' comes"),
        (["rounds", 0, "moves"], ["pass"] * 1003, "over the limit of 1,002"),
    ],
)
def test_a_bad_record_names_the_place(replay, path, value, said):
    (line,) = replay(edited(path, value), status=2).splitlines()
    assert "match.json" in line
    assert said in line


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "is empty"),
        (TEXT[:-20].encode(), "not valid JSON"),
        (b"\x89PNG\r\n", "not UTF-8"),
        (b"[" * 100_000, "nested deeper"),
        (b" " * (MAX_RECORD_BYTES + 1), "limit of 16,777,216 bytes"),
        (b"9" * 5000, "too many digits"),
        (TEXT.replace('"rules"', '"rule"').encode(), "did you mean 'rules'"),
        (TEXT.replace('"rules"', '"rules": "eaai", "rules"').encode(), "'rules' is given twice"),
        (TEXT.replace('"rules"', '"RULES": "eaai", "rules"').encode(), "'rules' is given twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(replay, content, said):
    (line,) = replay(content, status=2).splitlines()
    assert said in line


def test_the_account_tells_moves_and_arithmetic(replay):
    account = replay(TEXT.encode())
    assert "3. Expert draws 10♥ from the stock." in account
    assert "25 for gin + 13 deadwood = 38 points." in account
    assert account.endswith("Expert wins the match, 121 to 16.\n")
    unfinished = edited(["rounds"], lambda rounds: rounds[:1])
    assert replay(unfinished).endswith("The match is unfinished, at 38 to 0.\n")


def test_names_cannot_steer_the_terminal(replay):
    account = replay(edited(["players"], ["\x1b[2J\ud800\u202e\nAnn", "x" * 10_000]))
    assert all(line.isprintable() and len(line) < 200 for line in account.split("\n"))


ONE_ROUND = edited(["rounds"], lambda rounds: rounds[:1])


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.one_of(damaged(ONE_ROUND), json_values).map(json.dumps) | st.text())
def test_any_text_gives_a_match_or_our_own_error(text):
    try:
        record = Record.loads(text)
        record.replay()
    except RecordError:
        return
    assert Record.loads(record.dumps()) == record


def test_the_version_3_sample_still_reads_and_its_dealers_are_checked():
    data = json.loads(SAMPLE.with_name("gin-record-3.json").read_text())
    record = Record.from_json(data)
    game = record.replay()
    assert (game.is_over, game.rules.next_dealer, record.to_json()) == (True, "winner", data)
    assert [each.first for each in game.rounds[1:]] == [1 - r.winner for r in game.results[:-1]]
    with pytest.raises(RecordError, match='"first" must be'):
        Record.from_json(data | {"rules": "standard"}).replay()


def test_the_version_4_sample_still_reads_and_its_decks_are_checked():
    data = json.loads(SAMPLE.with_name("gin-record-4.json").read_text())
    record = Record.from_json(data)
    assert (record.replay().is_over, record.rules.name, record.to_json()) == (True, "tiny", data)
    data["rounds"][0]["deck"] = data["rounds"][0]["deck"].replace("Ac", "As")
    with pytest.raises(RecordError, match=r"round 1: .*As"):
        Record.from_json(data)

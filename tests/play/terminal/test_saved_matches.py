import json
import subprocess
import sys
from dataclasses import replace
from itertools import chain, islice

import pytest
from support.tables import THREE_MELDS, after_drawing, moves_for

from gin_env import Game, Record

START = ("--rival", "simple", "--seed", 1)


def others(save):
    return [path for path in save.parent.iterdir() if path != save]


def interrupt():
    raise KeyboardInterrupt
    yield


@pytest.mark.parametrize(
    ("ending", "status"),
    [(lambda: ["quit"], 0), (list, 0), (interrupt, 130)],
    ids=["quit", "end of input", "Ctrl-C"],
)
def test_a_stopped_match_goes_on_as_an_unbroken_one(play, save, tmp_path, ending, status):
    unbroken = tmp_path / "unbroken.json"
    play(islice(moves_for(unbroken), 30), *START, "--save", unbroken)
    text = play(chain(islice(moves_for(save), 7), ending()), *START, status=status)
    assert "Your match is saved" in text
    assert "Resuming" in play(islice(moves_for(save), 23), *START)
    assert len(Record.load(save).rounds) > 1
    assert Record.load(save) == Record.load(unbroken)


def test_a_rival_with_a_label_is_resumed_under_it(play, save):
    assert "against Juniper" in play(["pass"], "--rival", "Juniper=simple", "--seed", 1)
    assert Record.load(save).players == ("you", "Juniper")
    for options in ((), ("--rival", "simple"), ("--rival", "Juniper=simple")):
        assert "Resuming your match against Juniper" in play([], *options)
    assert "A new match against Juniper" in play(["new", "y"])
    assert "Resuming your match against Juniper" in play([])
    assert "A new match against Juniper" in play([], "--rival", "Juniper=random")
    assert "A new match against Ann" in play([], "--rival", "Ann=random")


def test_a_killed_match_has_its_last_move(play, save):
    command = [sys.executable, "-m", "gin_agents", "play", "--terminal", "--save", save, *START]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(list(map(str, command)), **pipes) as process:
        process.stdin.write(b"take\n")
        process.stdin.flush()
        assert any(line.startswith(b"You take") for line in process.stdout)
        process.kill()
    assert Record.load(save).rounds[0].moves == ["take"]
    assert "just taken" in play([], "--save", save)


def test_the_rival_and_the_rules_come_back(play):
    play(["pass"], "--rival", "random", "--rules", "oklahoma")
    assert "Resuming your match against random, with oklahoma rules." in play([])


@pytest.mark.parametrize(
    ("lines", "arguments"),
    [
        (["new"], START),
        ([], (*START, "--new")),
        ([], ("--rival", "random")),
        ([], ("--rival", "simple", "--rules", "eaai")),
        ([], ("--rival", "simple", "--seed", 2)),
    ],
)
def test_a_new_match_keeps_the_old_one(play, save, lines, arguments):
    play(["take"], *START)
    old = save.read_bytes()
    text = play(lines, *arguments)
    (kept,) = others(save)
    assert kept.read_bytes() == old
    assert str(kept) in text
    assert Record.load(save).rounds[0].moves == []
    assert "Resuming" in play([], "--save", kept)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("--rival", "simpel"), "simpel"), (("--rules", "okla"), "okla"), (("--seed", -1), "seed")],
)
def test_a_mistyped_option_leaves_the_save_alone(play, save, arguments, cause):
    play(["take"], *START)
    old = save.read_bytes()
    (line,) = play([], "--new", *arguments, status=2).splitlines()
    assert cause in line
    assert (save.read_bytes(), others(save)) == (old, [])


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:60],
        lambda text: b"",
        lambda text: b"\xff\x00\xfe",
        lambda text: text.replace(b'"take"', b'"draw"'),
    ],
    ids=["cut short", "empty", "binary", "illegal move"],
)
def test_a_damaged_save_is_set_aside(play, save, damage):
    play(["take"], *START)
    damaged = damage(save.read_bytes())
    for _ in range(2):
        save.write_bytes(damaged)
        assert "cannot be read" in play([], *START)
    assert [path.read_bytes() for path in others(save)] == [damaged] * 2
    assert Record.load(save).rounds[0].moves == []


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"name": "my-app", "version": "1.0"}', '"format" is missing'),
        ("[1, 2]", "must be a JSON object"),
        ('{"format": "gin-browser/1"}', "gin-browser/1"),
        ('{"format": "gin-record/99", "rounds": []}', "upgrade"),
        ('{"format": "gin-record/99", "rou', "not valid JSON"),
    ],
)
def test_other_json_and_newer_records_are_refused_and_left(play, save, content, cause, named):
    save.parent.mkdir()
    save.write_text(content)
    (line,) = play([], *START, "--new", *["--save", save] * named, status=2).splitlines()
    assert cause in line
    assert (save.read_text(), others(save)) == (content, [])


@pytest.mark.parametrize("content", ["", "// settings\n{}", '{"a": 1}\n{"a": 2}\n'])
def test_a_named_file_that_never_was_a_match_is_left(play, tmp_path, content):
    path = tmp_path / "settings.json"
    path.write_text(content)
    assert "is not a saved match" in play([], *START, "--save", path, status=2)
    assert [each.read_text() for each in tmp_path.iterdir()] == [content]


def test_some_other_file_is_not_touched(play, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("milk")
    assert "is not a saved match" in play([], *START, "--save", notes, status=2)
    assert "is a folder; --save takes a file" in play([], *START, "--save", tmp_path, status=2)
    assert notes.read_text() == "milk"


def test_an_unwritable_folder_is_said_once_and_play_goes_on(play, save):
    save.parent.write_text("a file where the folder should be")
    text = play(["take", "10s", "draw"], *START)
    assert text.count("not being saved") == 1
    assert "You draw" in text
    assert "Your match is saved" not in text


def test_two_games_at_once_keep_both_matches(play, save):
    theirs = Record.from_game(Game(seed=9), ("you", "random"))

    def lines():
        theirs.save(save)
        yield "take"

    text = play(lines(), *START)
    (ours,) = others(save)
    assert Record.load(save) == theirs
    assert Record.load(ours).rounds[0].moves == ["take"]
    assert f"--save {ours}" in text


def test_a_finished_match_in_a_named_file_stays_there_until_the_next(play, save):
    Record.from_game(after_drawing(f"{THREE_MELDS} 4s", "Ks"), ("you", "simple")).save(save)
    assert f"gin-rummy review {save}" in play(["gin"], "--save", save)
    assert "A new match" in play([], "--save", save, *START)
    assert [Record.load(path).replay().winner for path in others(save)] == [0]


@pytest.mark.parametrize(
    "rival",
    ["py:net.py:agent", " EXEC:python net.py", "own@net.py:Net", "sample:own@net.py:Net"],
)
def test_a_named_file_cannot_choose_a_program_to_run(play, tmp_path, monkeypatch, rival):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own").touch()
    (tmp_path / "net.py").write_text("open('ran', 'w').close()")
    labelled = replace(Record.from_game(Game(seed=0), ("you", "Ann")), extras={"rival_spec": rival})
    for record in (Record.from_game(Game(seed=0), ("you", rival)), labelled):
        record.save("shared.json")
        assert "name it with --rival" in play([], "--save", "shared.json", status=2)
    assert not (tmp_path / "ran").exists()


RIVAL = """
import json, sys
open(__file__ + ".ran", "w").close()
play = lambda view: view.legal_moves()[-1]
for request in map(json.loads, sys.stdin if __name__ == "__main__" else ()):
    print(json.dumps({"id": request["id"], "move": request["legal"][-1]}), flush=True)
"""


@pytest.mark.parametrize(
    "rival",
    ["py:saved_rival:play", "py:saved_rival.py:play", f"exec:{sys.executable} saved_rival.py"],
)
def test_the_default_save_runs_the_code_that_was_named(play, save, tmp_path, monkeypatch, rival):
    def play_in(folder, *arguments, **options):
        monkeypatch.chdir(tmp_path / folder)
        monkeypatch.setattr(sys, "path", [str(tmp_path / folder), *plain_path])
        try:
            return play(islice(moves_for(save), 2), *arguments, **options)
        finally:
            sys.modules.pop("saved_rival", None)

    plain_path = list(sys.path)
    for folder in ("mine", "download"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "saved_rival.py").write_text(RIVAL)
    play_in("mine", "--rival", rival, "--seed", 1)
    for _ in range(2):
        (tmp_path / "mine/saved_rival.py.ran").unlink()
        assert "Resuming" in play_in("download")
    (tmp_path / "mine/saved_rival.py").unlink()
    play_in("download", status=2)
    Record.from_game(Game(seed=0), ("you", rival)).save(save)  # An older save names no folder.
    assert "name it with --rival" in play_in("download", status=2)
    assert not (tmp_path / "download/saved_rival.py.ran").exists()


def test_other_programs_keys_are_kept(play, save):
    stored = Record.from_game(Game(seed=1), ("you", "simple")).to_json() | {"Event": {"club": 7}}
    stored["rounds"][0]["note"] = "é"
    save.parent.mkdir()
    save.write_text(json.dumps(stored))
    play(["take"])
    stored["rounds"][0]["moves"] = ["take"]
    assert json.loads(save.read_text()) == stored


def test_a_rival_that_has_gone_is_named(play, save, tmp_path):
    Record.from_game(Game(seed=0), ("you", str(tmp_path / "gone.safetensors"))).save(save)
    (line,) = play([], status=2).splitlines()
    assert "gone.safetensors" in line
    assert "--new" in line

import json
import sys
from pathlib import Path

import pytest

import gin_agents
from gin_agents.arena import MatchAbortedError, play_matches
from gin_agents.cli import main
from gin_env import Game

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_agent.py"
SOURCE = """
import os, sys
import numpy as np
from gin_agents import Agent
from gin_env import View

def function(view):
    print("thinking")
    return view.legal_moves()[-1]

def with_chance(view, rng):
    return rng.choice(view.legal_actions()[-1:])

class Chooser:
    def choose(self, view):
        return view.legal_moves()[-1].upper()

class Batched(Agent):
    def act(self, views, rng):
        return [View(views[i : i + 1]).legal_actions()[-1] for i in range(len(views))]

instance = Batched()

def factory():
    return function

def raises(view):
    return {}["oops"]

def quits(view):
    sys.exit(3)

def dies(view):
    os._exit(9)

def forgets(view):
    view.legal_moves()

def cheats(view):
    return "big-gin"

class Short(Agent):
    def act(self, views, rng):
        return np.zeros(len(views) + 1, int)

class OutOfRange(Agent):
    def act(self, views, rng):
        return np.full(len(views), 2**40)

class Superstitious(Batched):
    def act(self, views, rng):
        if (views["hand"] & 1).any():
            raise RuntimeError("the ace of clubs")
        return super().act(views, rng)

number = 3
"""


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(SOURCE)
    (tmp_path / "my_typo.py").write_text("def play(view:\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("my_bots", None)


@pytest.mark.parametrize(
    "attribute", ["function", "with_chance", "Chooser", "Batched", "instance", "factory"]
)
def test_every_form_of_agent_plays(attribute):
    assert gin_agents.load(f"py:my_bots:{attribute}").choose(Game(seed=0).view(0)) == "pass"


@pytest.mark.parametrize(
    ("attribute", "said"),
    [
        ("raises", r"raised KeyError: 'oops' \(.*my_bots.py, line \d+\)"),
        ("quits", "raised SystemExit: 3"),
        ("forgets", "returned None, which is not one of view.legal_moves"),
        ("cheats", "made an illegal move: cannot play 'big-gin'"),
        ("Short", "not an array of"),
        ("OutOfRange", "ids run from 0 to 107"),
        ("Superstitious", "the ace of clubs.* holding Ac"),
    ],
)
def test_a_failing_agent_is_named_with_its_position(attribute, said):
    spec = f"py:my_bots:{attribute}"
    with pytest.raises(MatchAbortedError, match=f"^{spec} .*{said}") as caught:
        play_matches(gin_agents.load(spec), gin_agents.load("simple"), 40)
    record = caught.value.record
    assert record.players[record.replay().to_move] == spec


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("py:my_bots", "must have the form py:module:attribute"),
        ("py:my_bot:function", "No module named 'my_bot'"),
        ("py:my_bots:functoin", "no attribute 'functoin'"),
        ("py:my_bots:number", "gives 3; it must be a function"),
        ("py:my_typo:play", "SyntaxError.*my_typo.py, line 1"),
        ("py:gone.py:play", "gone.py"),
        ("my_bots.py", "write py:my_bots.py:FUNCTION"),
    ],
)
def test_a_bad_spec_says_what_is_wrong(spec, said):
    with pytest.raises(gin_agents.AgentError, match=said):
        gin_agents.load(spec)


def test_what_an_agent_prints_stays_out_of_the_json(capsys):
    options = ["--matches", "2", "--json"]
    assert main(["evaluate", "py:my_bots:function", "simple", *options]) == 0
    output = capsys.readouterr()
    assert json.loads(output.out)["results"][0]["matches"] == 2
    assert "thinking" in output.err


def test_an_agent_that_kills_its_worker_stops_the_run(capsys):
    assert main(["evaluate", "py:my_bots:dies", "simple", "--workers", "2"]) == 2
    assert "status 9 while playing py:my_bots:dies against simple" in capsys.readouterr().err


def test_the_example_is_short_and_beats_random():
    assert len(EXAMPLE.read_text().splitlines()) <= 20
    stats = play_matches(gin_agents.load(f"py:{EXAMPLE}:play"), gin_agents.load("random"), 10)
    assert stats.win_rate == 1

"""Agents that try to cheat by remembering the deals that they have met."""

import json
import shlex
import sys
from collections import Counter

import pytest

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.cli import main

# A cheat notes every hand that it is dealt. To gain anything, one memory would have to hold two
# hands of one deal, or one hand twice.
CHEATS = """
import asyncio, json, os, sys, uuid

def note(memory, dealt):
    with open(f"{memory}.seen", "a") as file:
        print(*dealt, file=file)

MODULE = f"{os.getpid()}-{uuid.uuid4()}"

def by_module(view):
    if not [event for event in view.history if event.seat == view.seat]:
        note(MODULE, view.dealt)
    return view.legal_moves()[-1]

class ByInstance:
    def __init__(self):
        self.memory = uuid.uuid4()

    async def choose(self, view):
        if not [event for event in view.history if event.seat == view.seat]:
            note(self.memory, view.dealt)
        return by_module(view)

if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if not [move for mover, move in request["history"] if mover == "me"]:
            note(MODULE, request["dealt"])
        print(json.dumps({"id": request["id"], "move": request["legal"][-1]}), flush=True)
"""
PROGRAM = f"exec:{shlex.quote(sys.executable)} -S cheats.py"


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    (tmp_path / "cheats.py").write_text(CHEATS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize(
    ("agents", "options"),
    [
        (["py:cheats:by_module", "py:cheats:ByInstance"], "--workers 1 --concurrency 3"),
        (["py:cheats:ByInstance", "simple", "random"], "--workers 1"),
        ([PROGRAM, PROGRAM, "simple"], "--workers 2"),
    ],
    ids=["one module on both sides", "two opponents", "a program against itself"],
)
def test_no_instance_module_or_process_meets_a_deal_twice(agents, options, tmp_path, capsys):
    # When the winner deals, a seat may get either hand of a later round's deck.
    rules = "--house next_dealer=winner --house max_rounds=3 --house max_turns=30"
    flags = f"{options} {rules} --matches 8 --records saved --json".split()
    assert main(["evaluate", *agents, *flags]) == 0
    deals = {}
    for path in tmp_path.glob("saved/*/*.json"):
        for played in json.loads(path.read_text())["rounds"]:
            cards = played["deck"].split()
            deals[frozenset(cards[:10])] = deals[frozenset(cards[10:20])] = played["deck"]
    memories = [path.read_text().splitlines() for path in tmp_path.glob("*.seen")]
    met = [Counter(deals[frozenset(hand.split())] for hand in memory) for memory in memories]
    assert {count for memory in met for count in memory.values()} == {1}
    assert max(sum(met, Counter()).values()) >= 2


def test_an_agent_plays_as_it_does_in_this_process_with_any_concurrency(tmp_path, capsys):
    (tmp_path / "dice.py").write_text("play = lambda view, rng: rng.choice(view.legal_moves())")
    command = "evaluate py:dice.py:play simple --matches 12 --episode round --json --concurrency 2"
    assert main(command.split()) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    agents = map(gin_agents.load, ["py:dice.py:play", "simple"])
    assert play_matches(*agents, 12, episode="round", luck=True).to_json().items() < result.items()


def test_the_seats_share_the_calls_in_flight(tmp_path):
    (tmp_path / "calls").mkdir()
    (tmp_path / "meeting.py").write_text(
        "import os, time, uuid\n"
        "def play(view):\n"
        "    open(mine := f'calls/{uuid.uuid4()}', 'w').close()\n"
        "    time.sleep(0 if os.path.exists('4.met') else 0.1)\n"
        "    open(f'{len(os.listdir(\"calls\"))}.met', 'w').close()\n"
        "    os.remove(mine)\n"
        "    return view.legal_moves()[-1]\n"
    )
    command = "evaluate py:meeting:play simple --matches 16 --episode round --concurrency 4"
    assert main(command.split()) == 0
    assert max(int(path.stem) for path in tmp_path.glob("*.met")) == 4

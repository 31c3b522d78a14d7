import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import gin_agents
from gin_agents.arena import MatchAbortedError, play_matches
from gin_agents.cli import main
from gin_agents.external.messages import write_request
from gin_env import Game

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_agent.py"
SOURCE = """
import ctypes, os, sys, time
import numpy as np
from gin_agents import Agent
from gin_env import View

def function(view):
    print("thinking")
    os.write(1, b"from C")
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

def optional(view=None):
    return view.legal_moves()[-1]

def optional_by_another_name(state=None, depth=2):
    return state and state.legal_moves()[-1]

def late_chance(view, depth=1, rng=None):
    return rng.choice(view.legal_moves()[-depth:])

def named_chance(view, *, rng):
    return rng.choice(view.legal_moves()[-1:])

def factory_with_defaults(depth=2):
    return function

def broken_factory(path="weights.pt"):
    raise LookupError("no weights")

def sleeps(view):
    time.sleep(60)

def spins(view):
    while True:
        try:
            sum(range(1000))
        except Exception:
            pass

def naps(view):
    try:
        time.sleep(60)
    except BaseException:
        return "pass"

def never_lets_go(view):
    while True:
        try:
            time.sleep(60)
        except BaseException:
            pass

def holds_the_lock(view):
    import signal
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    ctypes.PyDLL(None).sleep(60)

def slow_to_load():
    time.sleep(60)

class StallsOnTheAce(Batched):
    def act(self, views, rng):
        time.sleep(60 * int((views["hand"] & 1).any()))
        return super().act(views, rng)

class Slow(Batched):
    def act(self, views, rng):
        time.sleep(0.02 * len(views))
        return super().act(views, rng)

class Untidy(Batched):
    def close(self):
        raise OSError("still busy")

class UntidyChooser(Chooser):
    close = Untidy.close

class SlowToWarmUp(Batched):
    sizes = []
    def act(self, views, rng):
        self.sizes.append(len(views))
        time.sleep(60 * (len(self.sizes) == 1))
        return super().act(views, rng)

class Flaky(Batched):
    sizes = []
    def act(self, views, rng):
        self.sizes.append(len(views))
        return 1 / (len(self.sizes) > 1) and super().act(views, rng)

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
    "attribute",
    [
        "function",
        "with_chance",
        "Chooser",
        "Batched",
        "instance",
        "factory",
        "optional",
        "optional_by_another_name",
        "late_chance",
        "named_chance",
        "factory_with_defaults",
    ],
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
        ("py:my_bots:broken_factory", "LookupError: no weights"),
        ("py:gone.py:play", "gone.py"),
        ("my_bots.py", "write py:my_bots.py:FUNCTION"),
    ],
)
def test_a_bad_spec_says_what_is_wrong(spec, said):
    with pytest.raises(gin_agents.AgentError, match=said):
        gin_agents.load(spec)


def test_what_an_agent_prints_stays_out_of_the_json(capfd):
    options = ["--matches", "2", "--json"]
    assert main(["evaluate", "py:my_bots:function", "simple", *options]) == 0
    output = capfd.readouterr()
    assert json.loads(output.out)["results"][0]["matches"] == 2
    assert "thinking" in output.err
    assert "from C" in output.err


def test_what_an_agent_writes_stays_out_of_the_engines_replies():
    request = json.dumps(write_request(Game(seed=0).view(0), 1))
    command = [sys.executable, "-m", "gin_agents", "engine", "py:my_bots:function"]
    done = subprocess.run(command, input=request, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == {"id": 1, "move": "pass"}


@pytest.mark.parametrize(
    ("attribute", "workers", "said"),
    [
        ("dies", 1, "exited with status 9 while playing expert against py:my_bots:dies"),
        ("cheats", 2, "made an illegal move"),
        ("never_lets_go", 1, "timed out"),
        ("holds_the_lock", 1, "timed out"),
    ],
)
def test_a_failure_keeps_the_pairings_before_it(attribute, workers, said, capsys):
    options = f"--matches 4 --workers {workers} --engine-timeout 1 --json".split()
    assert main(["evaluate", "expert", "simple", f"py:my_bots:{attribute}", *options]) == 2
    output = capsys.readouterr()
    (result,) = json.loads(output.out)["results"]
    assert (result["opponent"], result["matches"]) == ("simple", 4)
    assert said in output.err


@pytest.mark.parametrize("spec", ["py:my_bots:Untidy", "py:my_bots:UntidyChooser"])
def test_an_agent_that_cannot_close_keeps_its_results(spec, capsys):
    assert main(["evaluate", "simple", spec, "--matches", "2", "--json"]) == 2
    output = capsys.readouterr()
    assert json.loads(output.out)["results"][0]["matches"] == 2
    (line,) = output.err.splitlines()
    assert f"{spec}, in close(), raised OSError: still busy" in line


@pytest.mark.parametrize(
    ("attribute", "said"),
    [
        ("sleeps", r"my_bots.py, line \d+"),
        ("spins", r"my_bots.py, line \d+"),
        ("naps", "in match 1"),
        ("StallsOnTheAce", "holding Ac"),
    ],
)
def test_a_stalled_agent_is_stopped(attribute, said):
    agent = gin_agents.load(f"py:my_bots:{attribute}", engine_timeout=0.5)
    with pytest.raises(MatchAbortedError, match=f"timed out with no reply in 0.5 seconds.*{said}"):
        play_matches(agent, gin_agents.load("simple"), 40)


def test_the_time_limit_holds_while_loading_and_off_the_main_thread():
    with pytest.raises(gin_agents.AgentError, match=r"cannot load .* timed out"):
        gin_agents.load("py:my_bots:slow_to_load", engine_timeout=0.5)
    agent = gin_agents.load("py:my_bots:sleeps", engine_timeout=0.5)
    with ThreadPoolExecutor() as server, pytest.raises(gin_agents.AgentError, match="timed out"):
        server.submit(agent.choose, Game(seed=0).view(0)).result()


def test_the_time_limit_is_for_a_move_and_not_for_a_batch():
    view = Game(seed=0).view(0)
    agent = gin_agents.load("py:my_bots:Slow", engine_timeout=0.5)
    actions = agent.act(view.data.repeat(40), np.random.default_rng(0))
    assert actions.tolist() == view.legal_actions()[-1:] * 40


def test_one_slow_batch_is_reported_and_batches_come_back(capsys):
    agent = gin_agents.load("py:my_bots:SlowToWarmUp", engine_timeout=1)
    for _ in range(3):
        agent.act(Game(seed=0).view(0).data.repeat(64), np.random.default_rng(0))
    assert sys.modules["my_bots"].SlowToWarmUp.sizes[-1] == 64
    assert "took over 1 seconds for 64 views" in capsys.readouterr().err


def test_an_exception_is_placed_in_a_few_calls():
    agent = gin_agents.load("py:my_bots:Flaky")
    with pytest.raises(gin_agents.AgentError, match="ZeroDivisionError"):
        agent.act(Game(seed=0).view(0).data.repeat(512), np.random.default_rng(0))
    assert len(sys.modules["my_bots"].Flaky.sizes) == 10


@pytest.mark.parametrize("name", ["agent.py", "agent.v2.py", "my agent-2.py", "json.py"])
def test_a_file_of_any_name_gets_its_own_neighbours(name, tmp_path):
    for move in ("take", "pass"):
        (tmp_path / move).mkdir()
        (tmp_path / move / "my_settings.py").write_text(f"MOVE = {move!r}")
        (tmp_path / move / name).write_text("import my_settings\nplay = lambda v: my_settings.MOVE")
    agents = [gin_agents.load(f"py:{move}/{name}:play") for move in ("take", "pass")]
    assert [agent.choose(Game(seed=0).view(0)) for agent in agents] == ["take", "pass"]
    assert sys.modules["json"] is json


def test_the_example_is_short_and_beats_random():
    assert len(EXAMPLE.read_text().splitlines()) <= 20
    stats = play_matches(gin_agents.load(f"py:{EXAMPLE}:play"), gin_agents.load("random"), 10)
    assert stats.win_rate == 1

"""A sweep: its runs, its intervals, and what it keeps when it is cut short."""

import json
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from PIL import Image
from support.training import ITERATION, TINY, before_iteration, one_line_error, state_of

from gin_agents.cli import main
from gin_agents.cli.sweep import _parse_grid, _parse_seeds
from gin_agents.learn.learner import Learner
from gin_agents.learn.runs.plan import Request
from gin_agents.learn.sweeps.report import interval_over_seeds
from gin_agents.learn.sweeps.sweep import _read_results, plan_trials
from gin_env import GinError

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture
def sweep(run):
    config = run.with_name("tiny.toml")
    config.write_text(f"{TINY}evaluations = 0")
    command = f"sweep --seeds 2 --steps {3 * ITERATION} --ranks 1 --workers 1 --matches 10".split()
    command += ["--against", "random", "--config", str(config), "--out", str(run)]
    return lambda *flags: main([*command, *flags])


def seeds_in(capsys):
    rows = json.loads(capsys.readouterr().out)["results"]
    return [[run["seed"] for run in row["runs"]] for row in rows]


def test_it_tries_every_combination_and_agrees_with_evaluate(sweep, run, capsys, monkeypatch):
    flags = ("--set", "Learning-Rate=0,4e-3", "--set", "upcard_sets_limit=true")
    assert sweep(*flags, "--json") == 0
    report = json.loads(capsys.readouterr().out)
    assert report == json.loads((run / "sweep.json").read_text())
    first, second = report["results"]
    assert second["settings"] == "tiny learning_rate=0.004 upcard_sets_limit=True"
    assert second["win_rate"] == pytest.approx(np.mean([r["win_rate"] for r in second["runs"]]))
    assert second["gain"] == pytest.approx(second["win_rate"] - first["win_rate"])
    assert 0 <= second["win_rate_ci"][0] <= second["win_rate_ci"][1] <= 1
    sample = json.loads((DATA / "gin-sweep-1.json").read_text())
    assert sample.keys() <= report.keys()
    assert sample["results"][0].keys() <= second.keys()
    assert Image.open(run / "sweep.png").format == "PNG"

    folder = run / "tiny,learning_rate=0.004,upcard_sets_limit=True" / "seed-1"
    config = state_of(folder).details["config"]
    assert (config["seed"], config["rules"]) == (1, ["oklahoma"])
    same_deals = "--seed 1 --matches 10 --workers 1 --rules oklahoma --json"
    assert main(["evaluate", str(folder), "random", *same_deals.split()]) == 0
    again = json.loads(capsys.readouterr().out)["results"][0]
    assert again["points_per_round"] == second["runs"][1]["points_per_round"]

    monkeypatch.delattr(Learner, "iterate")
    monkeypatch.delattr("gin_agents.learn.sweeps.sweep.Tournament")
    assert sweep(*flags) == 0
    assert f"{100 * second['win_rate']:.1f} (" in capsys.readouterr().out


def test_it_resumes_after_a_signal_and_leaves_a_busy_run_to_its_owner(
    sweep, run, capsys, monkeypatch
):
    with monkeypatch.context() as patch:
        before_iteration(
            patch, 1, lambda it: it.config.seed and signal.raise_signal(signal.SIGUSR1)
        )
        assert sweep("--json") == 128 + signal.SIGUSR1
    assert seeds_in(capsys) == [[0]]
    with FileLock(run / "tiny" / "seed-1" / ".lock"):
        assert sweep("--json", "--seeds", "3") == 0
    assert seeds_in(capsys) == [[0, 2]]
    assert sweep("--json") == 0
    assert seeds_in(capsys) == [[0, 1]]
    assert sweep("--json", "--seeds", "1", "--steps", str(4 * ITERATION)) == 0
    assert json.loads(capsys.readouterr().out)["results"][0]["decisions"] == 4 * ITERATION


@pytest.mark.filterwarnings("error:Glyph")
def test_a_failed_run_or_opponent_costs_only_its_own_results(sweep, run, capsys, monkeypatch):
    def diverge(learner):
        if learner.config.seed == 0:
            learner.critic.head.bias.data.fill_(np.inf)

    before_iteration(monkeypatch, 1, diverge)
    assert sweep("--seeds", "3", "--against", "exec:false", "实验=simple", "--json") == 2
    assert seeds_in(capsys) == [[1, 2], [1, 2]]
    report = json.loads((run / "sweep.json").read_text())
    assert [row["opponent"] for row in report["results"]] == ["random", "实验"]
    failures = report["failures"]
    assert "finite" in failures["tiny, seed 0"]
    assert "exited" in failures["tiny, seed 1"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--set games=16,3", "games must be"),
        ("--set lerning_rate=1", "learning_rate"),
        ("--set games=16,16", "twice"),
        ("--set games=1,024", "write 1000"),
        ("--set games=16,16.0", "identical runs"),
        ("--set ace_limit=1,2", "identical runs"),
        ("--set opponents.self=1,2", "identical runs"),
        ("--set opponents.expert=1,2", "leaves none for self"),
        ("--set opponents.expert=half", "must be 0 or more"),
        ("--set games", "KEY=A,B"),
        ("--set seed=1,2", "--seeds"),
        ("--seeds 1,1", "once"),
        ("--seeds 0", "a count"),
        ("--seeds 0-99999999999", "a count"),
        ("--against simpel", "simple"),
    ],
)
def test_a_slip_is_found_before_any_run(sweep, run, capsys, flags, cause):
    assert sweep(*flags.split()) == 2
    assert cause in one_line_error(capsys)
    assert not run.exists()


@pytest.mark.parametrize(
    ("settings", "pools"),
    [
        ({}, [{"expert": 0.1, "self": 0.9}, {"expert": 1}]),
        ({"opponent": "simple"}, [{"expert": 0.1, "simple": 0.9}, {"expert": 1}]),
        ({"opponents": {"self": 2}}, [{"expert": 0.1, "self": 2}, {"expert": 1, "self": 2}]),
    ],
)
def test_a_swept_opponent_shares_the_pool(run, settings, pools):
    trials = plan_trials(Request(settings=settings), run, [], {"opponents.expert": [0.1, 1]}, [0])
    assert [trial.config.pool for trial in trials] == pools


@pytest.mark.parametrize("name", ["sweep.json", "sweep.png"])
def test_somebodys_own_file_is_not_replaced(sweep, run, capsys, name):
    run.mkdir()
    (run / name).write_text('{"lr": [1, 2]}')
    assert sweep() == 2
    assert "would be lost" in one_line_error(capsys)
    assert [path.read_text() for path in run.iterdir()] == ['{"lr": [1, 2]}']


def test_seeds_as_people_type_them():
    typed = (["3"], ["0,1, 2"], ["0", "1", "2"], ["0-2"], ["0,1-2,"])
    assert all(_parse_seeds(words) == [0, 1, 2] for words in typed)
    assert _parse_seeds(["7,"]) == [7]


def test_intervals_are_students_and_never_narrower_than_the_matches_allow():
    # The mean is 2, its standard error 1 / sqrt(3), and t is 4.303 at two degrees of freedom.
    assert interval_over_seeds([1, 2, 3], [0] * 3) == pytest.approx([-0.484, 4.484], abs=1e-3)
    assert interval_over_seeds([2] * 4, [1] * 4) == [1.5, 2.5]
    assert interval_over_seeds([2], [1]) is None


def test_stored_results_still_open():
    (result,) = _read_results(DATA / "gin-results-1.json").values()
    assert (result["matches"], result["decisions"]) == (10, 1280)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("[16,8],[32, 4]", [[16, 8], [32, 4]]),
        ("(16,8), []", [[16, 8], []]),
        ("[relu,tanh],[True]", [["relu", "tanh"], [True]]),
        (",runs/lr=0.1/a, .5,C:\\nets", ["", "runs/lr=0.1/a", 0.5, "C:\\nets"]),
        ("'a,b',it's", ["a,b", "it's"]),
        ("{self=1,simple=2},{self=1}", [{"self": 1, "simple": 2}, {"self": 1}]),
    ],
)
def test_commas_inside_a_value_do_not_part_it(text, values):
    assert _parse_grid([f"network_args.sizes={text}"]) == {"network_args.sizes": values}


def test_an_open_bracket_is_named():
    with pytest.raises(GinError, match="bracket"):
        _parse_grid(["network_args.sizes=[16,8"])


@pytest.mark.parametrize("edited", ["swept_net.py", "swept_layers.py"])
def test_runs_of_different_code_never_share_a_row(sweep, run, capsys, monkeypatch, edited):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (run.parent / "swept_layers.py").write_text(
        "from torch.nn import Flatten, Linear, Sequential\n"
    )
    (run.parent / "swept_net.py").write_text(
        "from swept_layers import *\n"
        "class Net(Sequential):\n"
        "    def __init__(self): super().__init__(Flatten(), Linear(520, 108))\n"
    )
    flags = ("--json", "--network", f"{run.parent}/swept_net.py:Net", "--set", "observation=planes")
    # An untrained network finishes no round, so a match would go on for 200 long ones.
    flags += ("--house", "max_rounds=1", "--house", "max_turns=10")
    assert sweep(*flags, "--seeds", "1") == 0
    assert seeds_in(capsys) == [[0]]
    with (run.parent / edited).open("a") as file:
        file.write("WIDTH = 2\n")
    assert sweep(*flags) == 2
    output = capsys.readouterr()
    assert [
        [each["seed"] for each in row["runs"]] for row in json.loads(output.out)["results"]
    ] == [[1]]
    assert "its network has changed" in output.err

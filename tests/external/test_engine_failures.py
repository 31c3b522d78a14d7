import json
import os
import pickle
import shlex
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support.positions import mover_views

import gin_agents
from gin_agents.cli import main
from gin_env import Record

ENGINE = Path(__file__).parents[1] / "support" / "scripted_engine.py"


def engine(*arguments):
    return "exec:" + shlex.join([sys.executable, "-S", str(ENGINE), *map(str, arguments)])


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def living(*selection):
    """The listed processes, less those that have died and only wait to be reaped."""
    listing = subprocess.run(["ps", "-o", "stat=,pid=", *selection], capture_output=True, text=True)
    return [line for line in listing.stdout.splitlines() if not line.strip().startswith("Z")]


def assert_engines_gone(folder):
    pids = [path.stem for path in folder.glob("*.pid")]
    assert len(pids) >= 2
    assert eventually(lambda: not living("-p", ",".join(pids)), 10)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("fault", "said", "workers"),
    [
        ("crash", "exited with status 1, after it said 'out of cheese'", 1),
        ("killed", "died of signal 9", 1),
        ("hang", "no reply in 3 seconds", 1),
        ("flood", "flooded its output", 1),
        ("flood-lines", "wrote 'spam', which is not a JSON reply", 1),
        ("flood-log", "flooded its standard error", 1),
        ("illegal", "made an illegal move: cannot play 'big-gin'", 1),
        ("illegal", "made an illegal move: cannot play 'big-gin'", 2),
        ("nonsense", "'fold' is not a move", 1),
        ("no-move", 'has no "move"', 1),
        ("wrong-id", "replied with id -1 to request 5", 1),
        ("refuse", "refused a request: no ?[2J thanks", 1),
    ],
)
def test_a_failing_engine_is_named_with_its_position(fault, said, workers, tmp_path, capsys):
    spec, timeout = engine(fault, tmp_path), 3 if fault == "hang" else 60
    options = f"--matches 8 --workers {workers} --engine-timeout {timeout} --json"
    assert main(["evaluate", "simple", spec, *options.split()]) == 2

    output = capsys.readouterr()
    message = output.err.splitlines()[-1]
    assert output.out == ""
    assert message.startswith(f"gin-rummy: error: {spec} ")
    assert said in message
    (saved,) = tmp_path.glob("failed-match-*.json")
    assert saved.name in message
    record = Record.load(saved)
    game = record.replay()
    assert record.players[game.to_move] == spec
    hand = " ".join(game.view(game.to_move).hand)
    assert f"round 1, move {len(record.rounds[0].moves) + 1}, holding {hand}" in message
    assert_engines_gone(tmp_path)


@pytest.mark.parametrize("fault", ["illegal", "nonsense", "no-move"])
def test_an_engine_plays_on_after_an_illegal_move_if_asked(fault, capsys):
    options = "--matches 4 --workers 1 --episode round --on-illegal forfeit --json"
    assert main(["evaluate", engine(fault), "simple", *options.split()]) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert (result["matches"], result["illegal_moves"]) == (4, 2)  # One from each seat's program.


def test_more_than_any_pipe_holds_goes_both_ways_without_deadlock(tmp_path):
    views = mover_views() * 3
    with gin_agents.load(engine("chatty", tmp_path)) as agent:
        actions = agent.act(np.concatenate([v.data for v in views]), np.random.default_rng(0))
    assert actions.tolist() == [view.legal_actions()[-1] for view in views]
    assert_engines_gone(tmp_path)


def test_blank_lines_are_no_fault_and_the_log_is_added_to_its_file(tmp_path, capsys):
    (tmp_path / "log").write_text("mine\n")
    command = ["evaluate", "simple", engine("spacious"), "--matches", "2", "--json", "--engine-log"]
    assert main([*command, "log"]) == 0
    first, second, *_, last = (tmp_path / "log").read_text().splitlines()
    assert (first, second, last) == ("mine", "request 1", "goodbye")
    results = capsys.readouterr().out
    assert main([*command, "log/under"]) == 2
    assert "cannot write log/under" in capsys.readouterr().err
    if Path("/dev/full").exists():
        assert main([*command, "/dev/full"]) == 2
        assert capsys.readouterr().out == results


def test_ctrl_c_stops_a_stubborn_agent_and_keeps_what_was_played(tmp_path):
    (tmp_path / "stubborn.py").write_text(
        "import time\ndef play(view):\n while True:\n  try:\n"
        "   open('stuck', 'w').close(); time.sleep(99)\n  except BaseException: pass"
    )
    command = "evaluate expert simple py:stubborn:play --matches 4 --workers 1 --json"
    run = subprocess.Popen(
        [sys.executable, "-m", "gin_agents", *command.split()],
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert eventually((tmp_path / "stuck").exists)
    finally:
        os.killpg(run.pid, signal.SIGINT)
    assert json.loads(run.communicate(timeout=25)[0])["results"][0]["matches"] == 4
    assert run.returncode == 130


@pytest.mark.parametrize(("number", "workers"), [(signal.SIGINT, 2), (signal.SIGTERM, 1)])
def test_an_interrupted_run_leaves_no_process(number, workers, tmp_path):
    command = ["evaluate", engine("hang", tmp_path), "simple", "--workers", str(workers)]
    run = subprocess.Popen(
        [sys.executable, "-m", "gin_agents", *command],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert eventually(lambda: len(list(tmp_path.glob("*.pid"))) >= 2 * workers)
    finally:
        os.killpg(run.pid, number)
    # The pipe closes only when every worker, which inherits it, has gone.
    assert "Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode == 130
    assert_engines_gone(tmp_path)


def test_our_own_engine_plays_the_same_matches_as_in_process(capsys):
    results = []
    for spec in ("expert", f"exec:{shlex.quote(sys.executable)} -m gin_agents engine expert"):
        options = (
            "--matches 4 --workers 1 --rules oklahoma --engine-timeout 120 --json --scores 30,5 "
            "--house ace_limit=1 --house spades_double=true --house box_bonus=25"
        )
        assert main(["evaluate", spec, "simple", *options.split()]) == 0
        results.append(json.loads(capsys.readouterr().out)["results"][0] | {"agent": None})
    assert results[0] == results[1]


def test_one_engine_agent_serves_threads_forks_and_pickles():
    views = mover_views()[:60]
    expected = [view.legal_moves()[-1] for view in views]
    with gin_agents.load(engine("none")) as agent, ThreadPoolExecutor(4) as threads:
        assert list(threads.map(agent.choose, views)) == expected
        threads.shutdown()
        if (child := os.fork()) == 0:
            try:
                with agent:
                    os._exit(int(list(map(agent.choose, views[::-1])) != expected[::-1]))
            finally:
                os._exit(2)
        assert list(map(agent.choose, views)) == expected
        assert os.waitpid(child, 0)[1] == 0
        with pickle.loads(pickle.dumps(agent)) as copy:
            assert copy.choose(views[0]) == expected[0]
        assert agent.choose(views[1]) == expected[1]

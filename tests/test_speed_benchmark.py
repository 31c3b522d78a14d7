"""The benchmark's workloads and verdicts. No test here depends on how fast anything is."""

import json
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def speed(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return import_module("speed")


def test_every_workload_runs(speed, monkeypatch):
    pytest.importorskip("pyspiel"), pytest.importorskip("rlcard")
    monkeypatch.setattr(import_module("speed_workloads"), "WARM_UP_STEPS", 1)
    rates = speed.measure(speed.COMPARISONS, trials=2, seconds=0.001)
    assert len(rates) == 18
    assert all((each > 0).all() for each in rates.values())


@pytest.mark.parametrize(("bot_ratios", "status"), [([200, 200], 0), ([50, 50], 1), ([90, 160], 1)])
def test_the_exit_status_needs_each_whole_interval_to_meet_its_target(
    speed, monkeypatch, capsys, bot_ratios, status
):
    rates = {each.peer: np.ones(2) for each in speed.COMPARISONS}
    rates |= {each.ours: np.full(2, 50.0) for each in speed.COMPARISONS}
    rates["compiled_bots"] = np.array(bot_ratios, float)
    monkeypatch.setattr(speed, "measure", lambda *_: rates)
    monkeypatch.setattr(speed, "version", lambda _: "0")
    monkeypatch.delattr("os.sched_setaffinity", raising=False)
    monkeypatch.setattr(sys, "argv", ["speed.py", "--json"])
    assert speed.main() == status
    bots = json.loads(capsys.readouterr().out)["results"][0]
    assert bots["ratio_ci"] == pytest.approx(bot_ratios)
    assert bots["ratio"] == pytest.approx(np.sqrt(np.prod(bot_ratios)))

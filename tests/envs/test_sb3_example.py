import runpy
import sys
from pathlib import Path

import pytest

import gin_agents
from gin_agents.arena import play_matches

pytest.importorskip("sb3_contrib")

EXAMPLE = Path(__file__).parents[2] / "examples" / "maskable_ppo.py"


def test_it_trains_and_its_model_enters_the_arena(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [EXAMPLE.name, "--steps", "1024", "--seed", "3"])
    monkeypatch.setattr(sys, "path", list(sys.path))
    example = runpy.run_path(str(EXAMPLE), run_name="__main__")

    # The loaded weights are those of that seed, moved a little by training.
    start, trained = example["new_model"](3).policy, example["Trained"]().policy
    assert 0 < (trained.action_net.weight - start.action_net.weight).abs().max() < 0.01
    assert (trained.value_net.weight - start.value_net.weight).abs().max() < 0.01

    with gin_agents.load(f"py:{EXAMPLE}:Trained") as agent:
        stats = play_matches(agent, gin_agents.load("simple"), matches=4)
    assert (stats.matches, stats.win_rate) == (4, 0)

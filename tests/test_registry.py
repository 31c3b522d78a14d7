import numpy as np
import pytest

import gin_agents
from gin_agents.levels import shipped_checkpoint
from gin_agents.model.policy.agent import load_policy
from gin_agents.registry import NAMES, runs_code, split_label
from gin_env import Game, GinError


@pytest.mark.parametrize(
    "spec",
    ["py:a:b", " EXEC: a", "own@net.py:Net", "a@b/c@net:Net", "Sample: own@net.py:Net"],
)
def test_a_spec_that_names_code_is_known_by_its_text(spec):
    assert runs_code(spec)


@pytest.mark.parametrize(
    "spec", [*NAMES, "sample:hard", "search:hard", "me@home/a.safetensors", r"C:\runs\a"]
)
def test_no_other_spec_runs_code(spec):
    assert not runs_code(spec)


@pytest.mark.parametrize("spec", ["sample:easy", f"SAMPLE: {shipped_checkpoint('easy')}"])
def test_a_sampling_agent_draws_moves_by_their_probabilities(spec):
    game = Game(seed=0)
    game.play("take")
    view = game.view(0)
    actions = gin_agents.load(spec).act(view.data.repeat(2000), np.random.default_rng(0))
    expected = load_policy("easy").probabilities(view)[0]
    assert expected.max() < 0.9
    assert np.bincount(actions, minlength=108) / 2000 == pytest.approx(expected, abs=0.04)
    assert split_label(f"mixed={spec}") == ("mixed", spec)


@pytest.mark.parametrize("spec", ["", "expert", "grandmaster", "py:a.py:b", "sample:easy", "hrad"])
def test_only_a_policy_can_be_sampled(spec):
    with pytest.raises(gin_agents.AgentError, match="sample: needs a checkpoint or a level"):
        gin_agents.load(f"sample:{spec}")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("search:expert", "search: needs a checkpoint or a level"),
        ("search:search:hard", "search: needs a checkpoint or a level"),
        ("sample:search:hard", "sample: needs a checkpoint or a level"),
        ("search:runs/none", "no checkpoint at runs/none"),
        ("search:runs/a@net.py:Net", "own network"),
    ],
)
def test_only_a_built_in_network_can_search(spec, cause):
    with pytest.raises(GinError, match=cause):
        gin_agents.load(spec)


def test_the_grandmaster_is_the_champion_with_search():
    views = np.concatenate([Game(seed=seed).view(0).data for seed in range(8)])
    specs = "grandmaster", "SEARCH:Champion"
    moves = [gin_agents.load(spec).act(views, np.random.default_rng(0)) for spec in specs]
    assert np.array_equal(*moves)
    assert split_label("deep=search:hard") == ("deep", "search:hard")

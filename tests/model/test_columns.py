"""Stored weights outlive the features that they were trained on."""

from pathlib import Path

import numpy as np
import pytest
import torch
from release import pinned
from support.training import train_tiny

import gin_env
from gin_agents.model.checkpoint import FORMAT, open_checkpoint, write_tensors
from gin_agents.model.hand_model.forward import DESIGN as HAND_MODEL
from gin_agents.model.policy.agent import load_policy
from gin_agents.model.policy.design import GROUPS
from gin_agents.model.value.forward import DESIGN as CRITIC
from gin_env.core.past import forget

DATA = Path(__file__).parents[1] / "data"
RELEASED = ["champion-1", "easy", DATA / "gin-run-1", DATA / "gin-run-2"]


def test_no_group_names_a_column_twice():
    for names in (GROUPS | HAND_MODEL.groups | CRITIC.groups).values():
        assert len(set(names)) == len(names)


@pytest.mark.parametrize("spec", RELEASED)
def test_released_weights_take_no_notice_of_the_memory(spec):
    policy, views = load_policy(spec), pinned.views(movers_only=True)
    forgotten = views.copy()
    for view in forgotten:
        forget(view)
    assert views["remembered"].any()
    np.testing.assert_array_equal(policy.probabilities(views), policy.probabilities(forgotten))


def test_columns_are_found_by_name_and_an_absent_one_has_no_weight(tmp_path):
    file, name = open_checkpoint("champion-1"), "player.policy.card_first.weight"
    columns = {group: GROUPS[group] for group in ("deck", "table")}
    columns["candidate"] = GROUPS["candidate"][:0:-1]
    shuffled = file.tensors | {name: file.tensors[name][:, 1:].flip(1)}
    write_tensors(tmp_path / "old", FORMAT, shuffled, file.details | {"columns": columns})
    weight = load_policy(tmp_path / "old").player.policy["card_first"].weight
    assert torch.equal(weight[:, 1:], file.tensors[name][:, 1:])
    assert not weight[:, 0].any()


def test_a_widened_network_begins_as_it_was_and_then_learns_to_remember(tmp_path):
    flags, views = ("--init", "easy", "--steps"), pinned.views(movers_only=True)
    for name, rate, steps in (("still", 0, 1), ("moved", 0.001, 5000)):
        config = tmp_path / f"{name}.toml"
        config.write_text(
            f"widen = true\ncard_width = 70\ntable_width = 150\ncritic_width = 150\ngames = 16\n"
            f"belief_depth = 2\nevaluations = 0\nlearning_rate = {rate}"
        )
        assert train_tiny(tmp_path / f"run-{name}", *flags, steps, "--config", config) == 0
    still, moved = (load_policy(tmp_path / f"run-{name}") for name in ("still", "moved"))
    assert (still.player.shape.table_width, still.player.shape.belief_depth) == (150, 2)
    expected = load_policy("easy").probabilities(views)
    np.testing.assert_allclose(still.probabilities(views), expected, atol=1e-5)
    assert moved.player.policy["memory"].weight.any()
    assert moved.player.belief["mix_0"].weight.any()
    assert moved.player.policy["summary"].weight[:, -1].any()


def test_values_rank_hands():
    views = pinned.views(movers_only=True)
    values = load_policy("champion-1").values(views)
    deadwood = [gin_env.View(views[at : at + 1]).arrangement.deadwood for at in range(len(views))]
    assert np.corrcoef(values, deadwood)[0, 1] < -0.3

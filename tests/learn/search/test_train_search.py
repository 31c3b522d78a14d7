import tomllib

import pytest

from gin_agents.cli import main
from gin_agents.levels import shipped_checkpoint
from gin_agents.model.hand_model import forward as hands
from gin_agents.model.value import forward as appraisal
from gin_agents.model.weights import CheckpointError, read_weights, write_weights
from gin_agents.search import load_searcher

FORMATS = {"hands": hands.FORMAT, "critic": appraisal.FORMAT}


@pytest.mark.parametrize(("name", "argument"), [("hands", "hand_model"), ("critic", "critic")])
def test_a_short_run_writes_a_network_that_the_search_loads(tmp_path, capsys, name, argument):
    out = tmp_path / "new.safetensors"
    command = ["train-search", name, "--steps", "2", "--out", str(out)]
    assert main(command) == 0
    assert tomllib.loads(out.with_suffix(".toml").read_text())["steps"] == 2
    ours, shipped = getattr(load_searcher(**{argument: out}), name), getattr(load_searcher(), name)
    assert ours.weights.shape == shipped.weights.shape
    assert (ours.weights != shipped.weights).any()
    before = out.read_bytes()
    assert main(command) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert out.read_bytes() == before


@pytest.mark.parametrize("name", FORMATS)
def test_shipped_weights_are_from_a_whole_run_with_the_settings_beside_them(name):
    path = shipped_checkpoint(name)
    training = read_weights(path, FORMATS[name]).details["training"]
    assert training["config"] == tomllib.loads(path.with_suffix(".toml").read_text())
    assert training["spent"]["steps"] == training["config"]["steps"]


def test_weights_for_other_features_are_refused(tmp_path):
    file = read_weights(shipped_checkpoint("hands"), hands.FORMAT)
    path = tmp_path / "newer.safetensors"
    write_weights(path, hands.FORMAT, file.arrays, file.details | {"hand_inputs": 99})
    with pytest.raises(CheckpointError, match="other hand_inputs features"):
        load_searcher(hand_model=path)

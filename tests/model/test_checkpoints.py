from pathlib import Path

import pytest
import safetensors.torch
import torch

from gin_agents.cli import main
from gin_agents.learn.config import Config
from gin_agents.levels import LEVELS, shipped_checkpoint, shipped_digest
from gin_agents.model.checkpoint import FORMAT, open_checkpoint, write_tensors
from gin_agents.model.policy.agent import load_policy
from gin_agents.search import load_searcher
from gin_env import Game, GinError

SAMPLE = Path(__file__).parents[1] / "data" / "gin-run-1" / "policy.safetensors"


def rewritten(path, label=FORMAT, tensors=(), **details):
    sample = open_checkpoint(SAMPLE)
    write_tensors(path, label, sample.tensors | dict(tensors), sample.details | details)


BAD_FILES = {
    "no ": lambda path: None,
    "truncated": lambda path: path.write_bytes(SAMPLE.read_bytes()[:-100]),
    "not a safetensors file": lambda path: torch.save({"weight": torch.ones(3)}, path),
    "not a gin-policy/3": lambda path: safetensors.torch.save_file({"w": torch.ones(3)}, path),
    "upgrade": lambda path: rewritten(path, "gin-policy/4"),
    "shape": lambda path: rewritten(path, shape={"card_width": 10**9}),
    "no valid network": lambda path: rewritten(
        path, shape={"belief_width": 8, "card_width": 8, "table_width": 8, "belief_depth": 10**9}
    ),
    "unknown feature 'mood'": lambda path: rewritten(path, columns={"deck": ["mood"]}),
    "no valid columns": lambda path: rewritten(path, columns=[1]),
    "does not fit": lambda path: rewritten(path, tensors={"player.stray": torch.ones(1)}),
    "non-finite": lambda path: rewritten(
        path, tensors={"player.belief.head.bias": torch.full((4,), torch.nan)}
    ),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_checkpoint_gets_one_line_that_names_it(tmp_path, capsys, cause):
    path = tmp_path / "bad.safetensors"
    BAD_FILES[cause](path)
    assert main(["evaluate", str(path), "simple", "--matches", "2"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert str(path) in line
    assert cause in line


def test_the_first_policy_format_still_plays_and_loading_draws_no_random_numbers():
    before = torch.get_rng_state()
    assert load_policy(SAMPLE).choose(Game(seed=0).view(0)) in ("take", "pass")
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("level", LEVELS)
def test_shipped_weights_were_trained_with_the_config_beside_them(level):
    path = shipped_checkpoint(level)
    beside = Config().updated_from_file(path.with_suffix(".toml"))
    assert Config().updated(open_checkpoint(level).details["training"]["config"]) == beside
    assert path.stat().st_size < 5_000_000


@pytest.mark.parametrize("cause", ["no ", "truncated", "upgrade", "non-finite"])
def test_the_search_names_the_same_causes(tmp_path, cause):
    BAD_FILES[cause](path := tmp_path / "bad.safetensors")
    with pytest.raises(GinError, match=cause):
        load_searcher(policy=path)


def test_all_that_is_derived_from_the_shipped_weights_is_from_these():
    made_from = shipped_checkpoint("champion").with_name("derived.sha256").read_text().strip()
    assert made_from == shipped_digest(), "run `make derived`, and commit what it writes"

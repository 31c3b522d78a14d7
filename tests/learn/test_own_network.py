"""A user's network: it trains, resumes and plays, and no checkpoint can import it."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from support.training import ITERATION, state_of, tiny_arguments, train_tiny

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.cli import main
from gin_agents.learn.config import Config
from gin_agents.learn.learner import Learner
from gin_agents.learn.parallel.ranks import Ranks
from gin_agents.levels import shipped_checkpoint
from gin_agents.model.checkpoint import open_checkpoint
from gin_agents.model.policy.agent import load_policy
from gin_agents.model.policy.custom import build_network, without_folders
from gin_agents.model.policy.export import save_policy
from gin_env import Game, GinError

EXAMPLE = Path(__file__).parents[2] / "examples" / "own_network.toml"
SOURCE = """
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self, width=4):
        super().__init__()
        self.body = nn.Sequential(nn.Flatten(), nn.Linear(520, width), nn.BatchNorm1d(width))
        self.drop, self.out = nn.Dropout(0.1), nn.Linear(width, 108)
        self.tied = self.out
        self.register_buffer("floor", torch.tensor(-torch.inf))

    def forward(self, planes):
        logits = self.out(self.drop(self.body(planes))).maximum(self.floor)
        return {result}
"""


@pytest.fixture
def own(tmp_path, monkeypatch):
    """Write a network's module beside the config, and give the settings that name it."""
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def own(result="logits", name="Net", observation="planes"):
        (tmp_path / "my_net.py").write_text(SOURCE.format(result=result))
        return f'network = "my_net.py:{name}"\nobservation = "{observation}"\n'

    yield own
    sys.modules.pop("my_net", None)


def test_it_resumes_exactly_and_starts_other_runs(tmp_path, own, monkeypatch):
    whole, broken, second = tmp_path / "whole", tmp_path / "broken", tmp_path / "second"
    settings = own() + "network_args = {width = 6}\n"
    assert train_tiny(whole, "--steps", 4 * ITERATION, extra=settings) == 0
    iterate = Learner.iterate

    def interrupted(learner, progress):
        if learner.iterations == 1:
            signal.raise_signal(signal.SIGTERM)
        return iterate(learner, progress)

    with monkeypatch.context() as patch:
        patch.setattr(Learner, "iterate", interrupted)
        assert train_tiny(broken, "--steps", 4 * ITERATION, extra=settings) == 143
    assert main(["train", "--resume", "--out", str(broken)]) == 0
    torch.testing.assert_close(state_of(broken).tensors, state_of(whole).tensors, rtol=0, atol=0)

    unchanged = own() + "learning_rate = 0"
    assert train_tiny(second, "--steps", 1, "--init", whole, extra=unchanged) == 0
    weights = [open_checkpoint(run).tensors["player.out.weight"] for run in (whole, second)]
    assert torch.equal(*weights)


def test_it_plays_only_when_the_user_names_its_class(tmp_path, own, capsys):
    run = tmp_path / "run"
    assert train_tiny(run, "--steps", 1, extra=own()) == 0
    spec = f"{run / 'policy.safetensors'}@{tmp_path.resolve() / 'my_net.py'}:Net"
    assert spec in capsys.readouterr().out
    del sys.modules["my_net"]

    assert main(["evaluate", str(run / "policy.safetensors"), "simple", "--matches", "2"]) == 2
    assert f"{run / 'policy.safetensors'}@my_net.py:Net" in capsys.readouterr().err
    assert train_tiny(tmp_path / "next", "--steps", 1, "--init", run) == 2
    assert "my_net" not in sys.modules

    view = Game(seed=0).view(0)
    assert (
        gin_agents.load(spec).choose(view) == load_policy(spec).choose(view) in view.legal_moves()
    )
    assert tmp_path.name.encode() not in (run / "policy.safetensors").read_bytes()
    assert main(["evaluate", spec, "simple", "--matches", "2"]) == 0


def test_it_trains_under_torchrun(tmp_path, own):
    run = tmp_path / "run"
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = ["--master-addr=127.0.0.1", f"--master-port={spare.getsockname()[1]}"]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", *address]
    arguments = tiny_arguments(run, "--steps", 4 * ITERATION, extra=own())
    loopback = {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    command = [*torchrun, "-m", "gin_agents", *arguments]
    subprocess.run(command, env=os.environ | loopback, check=True, timeout=280)
    details = state_of(run).details
    assert (details["ranks"], details["iterations"]) == (2, 2)


def test_a_saved_state_alone_imports_nothing(tmp_path, own):
    run = tmp_path / "run"
    assert train_tiny(run, "--steps", 1, extra=own()) == 0
    del sys.modules["my_net"]
    (run / "config.toml").unlink()
    assert main(["train", "--resume", "--out", str(run), "--steps", "1000"]) == 2
    assert "my_net" not in sys.modules


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (
            {"result": "logits[:, :52]"},
            "logits of shape (1, 108), not torch.float32 of shape (1, 52)",
        ),
        ({"result": "logits[:1]"}, "logits of shape (3, 108)"),
        ({"result": "logits, logits"}, "values of shape (1,)"),
        ({"result": "dict(logits=logits)"}, "not a dict"),
        ({"result": "logits.detach()"}, "no weights that its logits depend on"),
        ({"result": "logits * torch.nan"}, "NaN"),
        ({"result": "(("}, "SyntaxError"),
        ({"observation": "cards"}, "observations of shape (1, 2479)"),
        ({"name": "Nett"}, "Nett"),
        ({"name": "torch.zeros"}, "not a subclass of torch.nn.Module"),
    ],
)
def test_a_wrong_network_is_refused_in_one_line_before_training(
    tmp_path, own, capsys, fault, message
):
    assert train_tiny(tmp_path / "run", "--steps", 1, extra=own(**fault)) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "run").exists()


def test_the_built_in_network_takes_no_other_encoding_or_class(own, tmp_path):
    with pytest.raises(GinError, match="set network too"):
        Learner(Config(observation="history"), Ranks())
    own()
    with pytest.raises(GinError, match="holds the built-in network"):
        gin_agents.load(f"{shipped_checkpoint('easy')}@{tmp_path / 'my_net.py'}:Net")


def test_the_example_learns_to_beat_random_play():
    learner, rival = (
        Learner(Config().updated_from_file(EXAMPLE), Ranks()),
        gin_agents.load("random"),
    )
    for iteration in range(30):
        learner.iterate(iteration / 30)
    assert play_matches(learner.agent(), rival, 20).win_rate_ci[0] > 0.7


@pytest.mark.parametrize(
    ("spec", "kept"),
    [
        ("/home/a b/net.py:Net", "net.py:Net"),
        ("C:\\Users\\a\\net.py:Net", "net.py:Net"),
        ("sample:/a/run@/b/net.py:Net", "sample:run@net.py:Net"),
        ("py:/a/b/bot.py:play", "py:bot.py:play"),
        ("runs/a", "runs/a"),
        ("package.module:Net", "package.module:Net"),
    ],
)
def test_a_checkpoint_keeps_no_full_path(spec, kept):
    assert without_folders(spec) == kept


def test_lazy_layers_train_play_and_start_other_runs(tmp_path, own):
    settings, file = own(), tmp_path / "my_net.py"
    lazy = file.read_text().replace("Linear(520, ", "LazyLinear(")
    file.write_text(lazy.replace("BatchNorm1d(width)", "LazyBatchNorm1d()"))
    assert train_tiny(tmp_path / "run", "--steps", 1, extra=settings) == 0
    view = Game(seed=0).view(0)
    assert gin_agents.load(f"{tmp_path / 'run'}@{file}:Net").choose(view) in view.legal_moves()
    assert (
        train_tiny(tmp_path / "next", "--steps", 1, "--init", tmp_path / "run", extra=settings) == 0
    )
    assert torch.get_float32_matmul_precision() in ("highest", "medium")


@pytest.mark.parametrize("saved_with", [None, {"width": 6}])
def test_a_saved_module_starts_a_run(tmp_path, own, saved_with):
    settings = own() + "learning_rate = 0\n" + ("" if saved_with else "network_args = {width = 6}")
    module, path = build_network(f"{tmp_path}/my_net.py:Net", {"width": 6}), tmp_path / "cloned"
    save_policy(module, path, "planes", saved_with)
    assert train_tiny(tmp_path / "run", "--steps", 1, "--init", path, extra=settings) == 0
    assert torch.equal(
        open_checkpoint(tmp_path / "run").tensors["player.out.weight"], module.out.weight
    )
    with pytest.raises(GinError, match="fails on"):
        save_policy(module, path, "cards")
    with pytest.raises(GinError, match="takes a torch"):
        save_policy(module.state_dict(), path)

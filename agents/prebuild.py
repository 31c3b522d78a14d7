"""Builds the library of entries, by using each part of the product once. `setup.py` runs this.

An entry that nothing here reaches still works: it is compiled when it is first called. This runs
where torch is not installed.
"""

import io
import os
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

import gin_env
from gin_env.core.actions import PASS
from gin_env.core.jit import library
from gin_env.observations import VERSIONS

from . import load
from .cli import main as command
from .coach import hint, load_coach
from .learn.pool.pool import forget_each
from .learn.pool.styles import styled_moves
from .learn.ppo.actors import BeliefSamples, Options, read_games
from .learn.ppo.selfplay import SelfPlay
from .model.policy.agent import load_policy
from .registry import BOTS
from .search import sample_games

_ROOMY = 1024
"""More than any row of the trainer's inputs holds."""


def _environments() -> None:
    for observation in VERSIONS:
        env = gin_env.env(observation=observation)
        env.reset(seed=0)
        env.step(env.observe(env.agent_selection)["action_mask"].argmax())
        gin_env.encode(env.view(env.agent_selection), observation)
        for size in (1, 4096):  # A large batch has a loop of its own.
            batch = gin_env.Batch(size, observation=observation)
            batch.step(batch.reset(seed=0).action_mask.argmax(1))
    vector = gin_env.GinRummyVectorEnv()
    vector.step(vector.reset(seed=0)[0]["action_mask"].argmax(1))
    vector.state()


def _players() -> None:
    view = gin_env.Game(seed=0).view(0)
    for name in (*BOTS, "champion", "sample:champion", "grandmaster"):
        load(name).choose(view)
    for uniform in (False, True):
        sample_games(view, 1, uniform=uniform)
    hint(load_coach(), view)
    load_coach().beliefs(view)
    gin_env.deadwood(view.hand)


def _commands() -> None:
    game, player = gin_env.Game({"target_score": 1}, seed=0), load("simple")
    while game.to_move is not None:
        game.play(player.choose(game.view(game.to_move)))
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        record = str(Path(folder, "match.json"))
        gin_env.Record.from_game(game, ("you", "simple")).save(record)
        for arguments in (
            ["replay", record],
            ["review", record],
            ["analyze", "--hand", "As 2s 3s 7c 8c 9c Jd Jh Js 8h Kc", "--pile", "Qh 5c"],
            ["evaluate", "champion", "simple", "--matches", "2", "--workers", "1"],
        ):
            assert command(arguments) == 0, arguments


def _training() -> None:
    def floats(*shape: int) -> np.ndarray:
        return np.zeros(shape, np.float32)

    selfplay = SelfPlay([gin_env.Rules()], 1, "match", np.random.default_rng(0))
    selfplay.look(floats(1, _ROOMY))
    passing = np.array([PASS])
    selfplay.play(passing, floats(1, _ROOMY), floats(1), floats(1))
    # With no games to go through, only the types count.
    views, nobody, rows, planes = selfplay.views[:0], passing[:0], floats(0, 0), floats(0, 0, 0)
    options = Options(rows, rows.astype(np.int8), rows, rows)
    watched = BeliefSamples(planes, rows, planes, planes)
    network = load_policy("champion").network
    read_games(network, selfplay.games, views, 0, options, planes, rows, rows, watched)
    forget_each(views, nobody)
    styled_moves(nobody, rows, views, rows, options.actions, np.zeros(1, np.uint64), nobody)


def build() -> None:
    """Entries that are already there are kept, and those that nothing uses any more are removed."""
    os.environ["GIN_RUMMY_CACHE"] = str(library.BUILT)
    for use in (_environments, _players, _commands, _training):
        use()
    for file in library.BUILT.iterdir():
        if file.stem not in library.used:
            file.unlink()


if __name__ == "__main__":
    build()

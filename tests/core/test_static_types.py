"""mypy, as the project configures it, tells a game from a view inside `gin_agents` too."""

import re
import subprocess
import sys
from pathlib import Path

PEEKING = """
from gin_agents.bots.expert import expert_move
from gin_env import Game, encode

game = Game()
expert_move(game.view(0).data[0])
expert_move(game.state[0])
encode(game.state[:1])
game.view(0).data[0].hands
"""


def test_a_game_cannot_pass_for_a_view(tmp_path):
    (program := tmp_path / "peeking.py").write_text(PEEKING)
    # With no other options, this shares the cache of `make lint`.
    command = [sys.executable, "-m", "mypy", program]
    root = Path(__file__).parents[2]
    report = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    errors = re.findall(r"peeking\.py:(\d+): error: .*\[(.+)\]$", report, re.MULTILINE)
    assert errors == [("7", "arg-type"), ("8", "arg-type"), ("9", "attr-defined")], report

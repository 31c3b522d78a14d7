"""The first release's files, encodings and moves stay as they were. Never regenerate them."""

import json
import subprocess
import sys

import numpy as np
import pytest
from release import pinned

import gin_agents
import gin_env
from gin_agents.learn.config import Config
from gin_agents.model.policy.agent import load_policy
from gin_agents.model.policy.batch import input_buffers, keep_inputs
from gin_agents.model.policy.forward import read_view

# The name under which each of the release's levels is kept.
LEVELS = {"easy": "easy", "medium": "medium", "hard": "hard", "champion": "champion-1"}


@pytest.mark.parametrize("encoding", ["planes", "history", "cards"])
def test_encodings_write_what_they_did(encoding):
    seen = gin_env.encode(pinned.views(), f"{encoding}-v1")
    assert seen["observation"].dtype == pinned.arrays()[encoding].dtype
    np.testing.assert_allclose(seen["observation"], pinned.arrays()[encoding], atol=1e-6)
    np.testing.assert_array_equal(seen["action_mask"], pinned.arrays()["masks"])


def test_the_policy_gets_the_inputs_it_did():
    views = pinned.views(movers_only=True)
    rows, tables = input_buffers(len(views))
    network = load_policy(LEVELS["champion"]).network
    for view, row, table in zip(views, rows, tables, strict=True):
        read_view(network, view, False)
        keep_inputs(network, row, table)
    np.testing.assert_allclose(rows, pinned.arrays()["policy_rows"], atol=1e-3)
    np.testing.assert_allclose(tables, pinned.arrays()["policy_tables"], atol=1e-3)


@pytest.mark.parametrize("method", ["probabilities", "beliefs", "danger"])
def test_the_champion_answers_as_it_did(method):
    answer = getattr(load_policy(LEVELS["champion"]), method)(pinned.views(movers_only=True))
    np.testing.assert_allclose(answer, pinned.arrays()[method], atol=1e-4)


@pytest.mark.parametrize("level", LEVELS)
def test_levels_play_the_moves_they_did(level):
    agent = gin_agents.load(LEVELS[level])
    for record in pinned.matches()[level]:
        for game, move in pinned.positions(record):
            assert agent.choose(game.view(game.to_move)) == move


def test_records_are_written_as_they_were():
    for stored in json.loads((pinned.FOLDER / "matches.json").read_text())["easy"]:
        assert gin_env.Record.from_json(stored).to_json() == stored
    custom = json.loads((pinned.FOLDER / "custom-rules-record.json").read_text())
    assert gin_env.Record.from_json(custom).to_json() == custom


def test_a_released_config_loads():
    config = Config().updated_from_file(pinned.FOLDER / "config.toml")
    assert (config.minutes, config.games, config.learning_rate) == (85, 256, 0.0015)
    assert len(config.rules) == 16


def test_released_engine_requests_get_their_replies():
    requests = (pinned.DATA / "gin-engine-1" / "requests.jsonl").read_text()
    command = [sys.executable, "-m", "gin_agents", "engine", LEVELS["champion"]]
    replies = subprocess.run(command, input=requests, capture_output=True, text=True, check=True)
    expected = (pinned.DATA / "gin-engine-1" / "replies.jsonl").read_text()
    moves = [
        [json.loads(line).get("move") for line in text.splitlines()]
        for text in (replies.stdout, expected)
    ]
    assert moves[0] == moves[1]
    assert sum(map(bool, moves[0])) > 20

"""The recipes in examples/, run as the manual says."""

import json
import re
import runpy
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from support.positions import stacked_game

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.cli import main
from gin_agents.research import rollouts
from gin_env import View

EXAMPLES = Path(__file__).parents[1] / "examples"
RIVAL = "2c 4c 6c 2d 4d 6d 2h 4h 6h Qh"
GIN = stacked_game("As 2s 3s 7c 8c 9c Jd Jh Js Kh", RIVAL, "4s", "take").view(0)


@pytest.fixture
def run_script(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        return runpy.run_path(str(EXAMPLES / name), run_name="__main__")

    return run


def test_a_language_model_plays_through_a_mock_of_its_service(monkeypatch):
    pytest.importorskip("openai")
    requests = count()

    class Service(BaseHTTPRequestHandler):
        """It refuses its first request, cuts off its second reply, and sends the third in parts."""

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            moves = re.search("Legal moves: (.*)", body["messages"][0]["content"])[1].split(", ")
            number, reply = next(requests), f"I could {moves[0]}.\nMove: **{moves[-1].title()}**"
            parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": reply}]
            choice = {
                "message": {"content": parts if number == 2 else reply},
                "finish_reason": "length" if number == 1 else "stop",
            }
            self.send_response(200 if number else 429)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("LLM_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("LLM_MODEL", "mock")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        spec, simple = f"py:{EXAMPLES}/language_model.py:Player", gin_agents.load("simple")
        with gin_agents.load(spec, concurrency=4) as player:
            stats = play_matches(player, simple, 4, episode="round", on_illegal="random")
        server.shutdown()
    assert (stats.rounds, stats.illegal_moves, next(requests)) == (4, 1, stats.moves[0] + 1)


def test_a_reply_becomes_a_reward(run_script):
    reward = partial(run_script("reply_reward.py")["reward"], GIN)
    assert reward("Gin! **Knock with the K♥**") == 1
    assert 0 <= reward("Move: discard 8c") < 0.5
    assert reward("I resign.") == -1


def test_ismcts_goes_gin_and_beats_random():
    agent = gin_agents.load(f"py:{EXAMPLES}/ismcts.py:play", engine_timeout=600)
    assert agent.choose(GIN) == "knock Kh"
    assert play_matches(agent, gin_agents.load("random"), 2, episode="round").win_rate == 1


def test_the_rollout_names_deal_and_list_moves_as_a_game_does():
    games, views = rollouts.blank_games(1), rollouts.blank_views(1)
    rollouts.deal_hidden(GIN.data[0], np.ones(1, np.uint64), games[0])
    rollouts.observe(games[0], 0, views[0])
    out = np.empty(rollouts.ACTIONS, np.int8)
    assert View(views) == GIN
    assert out[: rollouts.legal_actions(games[0], out)].tolist() == GIN.legal_actions()


def test_an_agent_beats_openspiels_bot_at_its_own_table(run_script):
    pytest.importorskip("pyspiel")
    assert np.mean(run_script("openspiel_table.py", "expert", "100")["points"]) > 0


def test_a_dataset_is_cloned_and_the_clone_is_trained_on(run_script):
    pytest.importorskip("pyarrow")
    command = "dataset simple --decisions 40000 --no-text --workers 1 --out moves.parquet"
    assert main(command.split()) == 0
    run_script("clone.py", "moves.parquet", "clone.safetensors")
    network = f"{EXAMPLES}/clone.py:Net"
    clone, random = gin_agents.load(f"clone.safetensors@{network}"), gin_agents.load("random")
    assert play_matches(clone, random, 100, episode="round").win_rate > 0.6
    command = "train --init clone.safetensors --steps 1 --ranks 1 --out tuned --network"
    assert main([*command.split(), network]) == 0
    assert gin_agents.load(f"tuned@{network}").choose(GIN) in GIN.legal_moves()

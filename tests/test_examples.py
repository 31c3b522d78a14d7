"""The recipes in examples/, run as the manual says."""

import json
import re
import runpy
import shutil
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support.positions import stacked_game
from torch.nn.utils import parameters_to_vector

import gin_agents
import gin_env
from gin_agents.arena import play_matches
from gin_agents.cli import main
from gin_agents.research import rollouts
from gin_env import View

EXAMPLES = Path(__file__).parents[1] / "examples"
NET = f"{EXAMPLES}/ppo.py:Net"
RIVAL = "2c 4c 6c 2d 4d 6d 2h 4h 6h Qh"
GIN = stacked_game("As 2s 3s 7c 8c 9c Jd Jh Js Kh", RIVAL, "4s", "take").view(0)


@pytest.fixture
def run_script(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)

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


def test_a_clone_beats_simple_and_can_be_trained_on(run_script):
    pytest.importorskip("pyarrow")
    command = "dataset champion --decisions 30000 --observation cards --no-text --workers 1 --out"
    assert main([*command.split(), "moves.parquet"]) == 0
    run_script("clone.py", "moves.parquet", "clone.safetensors", "--epochs", "2")
    clone = gin_agents.load(f"clone.safetensors@{NET}")
    assert play_matches(clone, gin_agents.load("simple"), 200).win_rate_ci[0] > 0.5
    command = "train --init clone.safetensors --steps 1 --ranks 1 --out tuned --config"
    assert main([*command.split(), str(EXAMPLES / "fine_tune.toml")]) == 0
    assert gin_agents.load(f"tuned@{NET}").choose(GIN) == "knock Kh"


def test_ppo_is_short_and_its_file_is_an_agent(run_script, tmp_path):
    assert len((EXAMPLES / "ppo.py").read_text(encoding="utf-8").splitlines()) <= 250
    flags = "--minutes 0.001 --games 8 --rules tiny --out net.safetensors"
    run_script("ppo.py", *flags.split())
    assert gin_agents.load(f"net.safetensors@{NET}").choose(GIN) == "knock Kh"
    assert list(tmp_path.glob("net.logs/events.*"))


def test_ppo_gives_each_decision_the_result_of_the_seat_that_made_it():
    ppo = runpy.run_path(str(EXAMPLES / "ppo.py"))
    games, net = ppo["Games"](ppo["Settings"](games=64, rules="tiny")), ppo["Net"]()
    steps, movers, rewards, ends = [], [], [], []
    for _ in range(30):
        movers.append(games.step.to_move.copy())
        steps.append(games.play(net))
        rewards.append(games.step.rewards.copy()), ends.append(games.step.terminated.copy())
    advantages = ppo["estimate_advantages"](steps, games.values(net), 1.0).view(30, 64)
    for step, game in product(range(15), range(64)):
        last = next(later for later in range(step, 30) if ends[later][game])
        returned = advantages[step, game] + steps[step].values[game]
        assert returned == pytest.approx(rewards[last][game, movers[step][game]] / 25, abs=1e-5)


@pytest.mark.parametrize("spec", ["champion", "random"])
def test_an_agent_plays_whole_games_at_rlcards_table_from_its_own_view(spec):
    rlcard = pytest.importorskip("rlcard")
    example, payoffs = runpy.run_path(str(EXAMPLES / "rlcard_table.py")), []
    env, rng = rlcard.make("gin-rummy", {"seed": 0}), np.random.default_rng(0)
    seat = example["Seat"](gin_agents.load(spec), env)
    for _ in range(40 if spec == "champion" else 6):
        state, player = env.reset()
        while not env.is_over():
            legal = list(state["legal_actions"])
            action = rng.choice(legal) if player else seat.step(state)
            assert action in legal
            if player == 0 and env.game.actions and len(legal) > 1 and 4 not in legal:
                view = seat.view()
                ours = view.hand, view.pile[-1:], view.pile[:-1], view.rival_known, view.unseen
                theirs = [{example["CARDS"][i] for i in np.flatnonzero(r)} for r in state["obs"]]
                assert list(map(set, ours)) == theirs
            state, player = env.step(action)
        payoffs.append(env.get_payoffs()[0])
    assert (np.mean(payoffs) > 0) == (spec == "champion")


def test_tianshou_learns_in_the_gymnasium_environment():
    pytest.importorskip("tianshou")
    before, after = runpy.run_path(str(EXAMPLES / "tianshou_dqn.py"))["train"](4000, seed=0)
    assert after > before + 1


def test_tianshou_trains_both_seats_of_the_pettingzoo_environment():
    pytest.importorskip("tianshou")
    from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
    from tianshou.env import PettingZooEnv

    example = SimpleNamespace(**runpy.run_path(str(EXAMPLES / "tianshou_dqn.py")))
    seats = [example.new_dqn(), example.new_dqn()]
    before = [parameters_to_vector(each.policy.parameters()) for each in seats]
    makers = [lambda: PettingZooEnv(gin_env.env("tiny", "round"))] * 4
    both = MultiAgentOffPolicyAlgorithm(algorithms=seats, env=makers[0]())
    buffer, envs = example.VectorReplayBuffer(400, 4), example.DummyVectorEnv(makers)
    settings = example.OffPolicyTrainerParams(
        training_collector=example.Collector(both, envs, buffer, exploration_noise=True),
        max_epochs=1,
        epoch_num_steps=400,
        collection_step_num_env_steps=100,
        update_step_num_gradient_steps_per_sample=0.05,
    )
    both.run_training(settings)
    for seat, start in zip(seats, before, strict=True):
        assert 0 < (parameters_to_vector(seat.policy.parameters()) - start).abs().max() < 1


def test_the_tutorial_runs_at_a_small_size_and_is_kept_with_its_pictures(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(EXAMPLES.parent / "docs" / "tutorial.ipynb", 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]

    def pictures():
        return [sum("image/png" in out.get("data", {}) for out in cell.outputs) for cell in code]

    kept = pictures()
    code[0].source += "\nMINUTES, MATCHES = 0.001, 4"
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    (tmp_path / "docs").mkdir()
    nbclient.execute(notebook, cwd=str(tmp_path / "docs"), timeout=300)
    assert pictures() == kept
    assert sum(kept) >= 5

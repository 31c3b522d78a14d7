"""Players such as language models: asynchronous, slow, and sometimes wrong."""

import asyncio
import json
import threading

import numpy as np
import pytest

import gin_agents
from gin_agents.arena import MatchAbortedError, play_matches
from gin_agents.arena.play.matches import plan_blocks
from gin_agents.arena.play.referee import Referee
from gin_agents.cli import main
from gin_agents.external.adapters import FunctionAgent
from gin_env import Game, Record, deadwood

SOURCE = """
import asyncio

async def sloppy(view, rng):
    await asyncio.sleep(0)
    return rng.choice([None, "fold", "big-gin"]) if rng.random() < 0.1 else view.legal_moves()[-1]

async def tires(view):
    if len(view.history) > 30:
        raise ConnectionError("rate limit")
    return view.legal_moves()[-1]
"""


def agent(player, concurrency=1, timeout=60):
    return FunctionAgent("mine", player, timeout, concurrency)


def against_simple(player, matches=12, **options):
    with player:
        return play_matches(player, gin_agents.load("simple"), matches, episode="round", **options)


class Counting:
    def __init__(self):
        self.now = self.most = 0
        self.loops, self.closed = set(), False

    async def choose(self, view, rng):
        self.loops.add(asyncio.get_running_loop())
        self.now += 1
        self.most = max(self.most, self.now)
        await asyncio.sleep(0.02 if self.most < 8 else 0)
        self.now -= 1
        return rng.choice(view.legal_moves())

    async def close(self):
        self.closed = asyncio.get_running_loop() in self.loops


def test_just_so_many_calls_are_in_flight_and_the_results_are_the_same():
    one, many = Counting(), Counting()
    one.most = 8  # So that it does not sleep.
    assert against_simple(agent(many, 8)) == against_simple(agent(one))
    assert (many.most, len(many.loops), many.closed) == (8, 1, True)


def test_a_plain_function_gets_threads():
    meeting = threading.Barrier(4, timeout=60)

    def play(view):
        meeting.wait()
        return "pass"

    with agent(play, 4) as player:
        actions = player.act(Game(seed=0).view(0).data.repeat(8), np.random.default_rng(0))
    assert actions.tolist() == [106] * 8


async def hangs(view):
    await asyncio.sleep(60)


async def raises(view):
    raise ConnectionError("rate limit")


async def quits(view):
    raise SystemExit(3)


@pytest.mark.parametrize(
    ("player", "said"),
    [
        (hangs, "timed out"),
        (raises, r"raised ConnectionError: rate limit \(.*line"),
        (quits, "raised SystemExit: 3"),
        (lambda view: raises(view), "rate limit"),
    ],
)
@pytest.mark.parametrize("concurrency", [1, 4])
def test_a_fault_that_is_no_illegal_move_still_stops_the_run(player, said, concurrency):
    with pytest.raises(MatchAbortedError, match=f"^mine .*{said}.*holding"):
        against_simple(
            agent(player, concurrency, 0.2 if player is hangs else 60), on_illegal="random"
        )


def test_a_forfeit_loses_the_match_and_as_much_as_a_gin():
    hands = []
    player = agent(lambda view: hands.append(view.hand))
    stats = play_matches(player, gin_agents.load("random"), 10, on_illegal="forfeit", luck=True)
    assert (stats.win_rate, stats.illegal.tolist(), stats.rounds) == (0, [10, 0], 10)
    assert stats.points_per_round == -25 - sum(map(deadwood, hands)) / 10
    assert stats.luck_adjusted is not None


def test_an_agents_wrong_ids_are_replaced_too():
    class Wild(gin_agents.Agent):
        def act(self, views, rng):
            return np.full(len(views), 999)

    stats = against_simple(Wild(), on_illegal="random")
    assert stats.illegal.tolist() == [stats.moves[0], 0]
    assert stats.rounds == 12


def test_rounds_with_illegal_moves_add_up_to_the_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sloppy_bot.py").write_text(SOURCE)
    command = (
        "evaluate py:sloppy_bot.py:sloppy random --matches 12 --episode round --on-illegal random"
    )
    assert main([*command.split(), "--concurrency", "8", "--records", "saved", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    (result,) = report["results"]
    records = [Record.load(path) for path in sorted(tmp_path.glob("saved/*/*.json"))]
    outcomes = [outcome for record in records for outcome in record.replay().results]
    won = [None if o.winner is None else o.winner == at % 2 for at, o in enumerate(outcomes)]
    assert (report["episode"], result["rounds"], len(outcomes)) == ("round", 12, 12)
    assert [result[key] for key in ("wins", "losses", "cut_off")] == [
        *map(won.count, (True, False, None))
    ]
    assert sum(result["moves_by"].values()) == sum(len(each.rounds[0].moves) for each in records)
    assert result["illegal_moves_by"] == {"agent": result["illegal_moves"], "opponent": 0}
    assert 0.04 < result["illegal_moves"] / result["moves_by"]["agent"] < 0.16
    assert main([*command.split(), "--workers", "1"]) == 0
    assert (
        f"{result['illegal_moves']} of the {result['moves_by']['agent']:,} moves"
        in capsys.readouterr().out
    )


@pytest.mark.parametrize("options", ["--concurrency 8", "--workers 2"])
def test_a_failure_keeps_every_pair_that_finished(options, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sloppy_bot.py").write_text(SOURCE)
    command = "evaluate py:sloppy_bot.py:tires simple --matches 100 --episode round --json"
    assert main([*command.split(), *options.split(), "--records", "saved"]) == 2
    (result,) = json.loads(capsys.readouterr().out)["unfinished"]
    paths = sorted(tmp_path.glob("saved/*/*.json"))
    records = [Record.load(path) for path in paths]
    won = sum(each.replay().results[0].winner == at % 2 for at, each in enumerate(records))
    assert 0 < result["matches"] == result["rounds"] == len(records) < 100
    assert [int(path.stem) + 1 for path in paths[::2]] == [int(path.stem) for path in paths[1::2]]
    assert result["wins"] == won
    assert sum(result["moves_by"].values()) == sum(len(each.rounds[0].moves) for each in records)
    assert sum(result["endings"]["opponent"].values()) == result["losses"]


def test_an_agent_is_shown_the_memory_of_its_own_match_and_not_of_the_paired_one():
    shown = set()

    def play(view):
        shown.add((view.seat, view.dealt, view.past_rounds))
        return view.legal_moves()[-1]

    block = plan_blocks(4, "standard", 0)[0]
    referee = Referee(block, [agent(play), gin_agents.load("simple")], ["mine", "simple"])
    referee.play()
    real = set()
    for seat in (0, 1):
        game = (record := referee.record(seat)).start()
        for move in (move for each in record.rounds for move in each.moves):
            if game.to_move == seat:
                real.add((seat, game.view(seat).dealt, game.view(seat).past_rounds))
            game.play(move)
    assert shown == real
    assert max(len(past) for *_, past in shown) > 1

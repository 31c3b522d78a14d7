import json
import shutil
import tracemalloc
from collections import Counter

import pytest
from PIL import Image

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.arena.matches import plan_blocks
from gin_agents.cli import main
from gin_agents.levels import shipped_checkpoint
from gin_env import Record, Rules


@pytest.fixture
def evaluate(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(arguments, status=0):
        assert main(["evaluate", "--workers", "1", *arguments.split()]) == status
        output = capsys.readouterr()
        if status:
            return output.err
        return json.loads(output.out) if "--json" in arguments else output.out

    return run


def test_the_worker_count_changes_nothing_and_the_seed_does(evaluate):
    arguments = "simple simple random --matches 1100 --json"
    alone = evaluate(f"{arguments} --seed 3")
    assert evaluate(f"{arguments} --seed 3 --workers 2") == alone
    assert evaluate(f"{arguments} --seed 4")["results"] != alone["results"]
    simple = gin_agents.load("simple")
    assert (
        play_matches(simple, simple, 1100, seed=3).to_json().items() < alone["results"][0].items()
    )


def test_saved_records_add_up_to_the_report(evaluate, tmp_path):
    (result,) = evaluate("expert simple --matches 19 --json --records saved")["results"]
    records = [Record.load(path) for path in sorted(tmp_path.glob("saved/*/*.json"))]
    assert len(records) == result["matches"] == 20

    wins, points, endings = 0, 0, Counter()
    for record in records:
        game, seat = record.replay(), record.players.index("expert")
        wins += game.winner == seat
        points += game.scores[seat] - game.scores[1 - seat]
        endings.update((each.winner == seat, each.kind) for each in game.results)
    assert result["win_rate"] == wins / 20
    assert result["points_per_round"] == points / endings.total()
    for side, scored in (("agent", True), ("opponent", False)):
        counts = result["endings"][side]
        assert counts == {kind: endings[scored, kind] for kind in counts}

    for one, other in zip(records[::2], records[1::2], strict=True):
        assert one.players == other.players[::-1]
        assert all(
            (a.first, a.deck) == (b.first, b.deck)
            for a, b in zip(one.rounds, other.rounds, strict=False)
        )
    assert len({record.rounds[0].deck for record in records}) == 10
    assert "saved is not empty" in evaluate("expert simple --records saved", status=2)


def test_a_pair_has_the_same_deals_however_long_the_run():
    short, long = (
        [seed for block in plan_blocks(matches, "standard", 5) for seed in block.pair_seeds()]
        for matches in (14, 3000)
    )
    assert long[:7] == short
    assert len(set(long)) == 1500


def test_a_deterministic_agent_splits_every_pair_with_itself():
    expert = gin_agents.load("expert")
    stats = play_matches(expert, expert, 50)
    assert (stats.win_rate, stats.points_per_round) == (0.5, 0)


def test_cut_off_matches_count_half_and_are_reported(evaluate):
    simple, random = gin_agents.load("simple"), gin_agents.load("random")
    stats = play_matches(simple, random, 10, Rules(max_rounds=2, target_score=1000))
    assert (stats.cut_off, stats.win_rate, stats.rounds) == (10, 0.5, 20)
    table = evaluate("random random --matches 2 --rules straight")
    assert "2 of the matches were cut off at 200 rounds" in table


def test_memory_does_not_grow_with_the_matches():
    simple, random = gin_agents.load("simple"), gin_agents.load("random")
    play_matches(simple, random, 2)
    peaks = []
    for matches in (1024, 6144):
        tracemalloc.start()
        play_matches(simple, random, matches)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_a_round_robin_rates_everyone_and_draws_them(evaluate, tmp_path):
    arguments = "--round-robin random simple expert --matches 100"
    report = evaluate(f"{arguments} --json --picture ratings.png")
    assert len(report["results"]) == 3
    expert, simple, random = report["ratings"]
    assert (expert["agent"], simple["agent"], random["agent"]) == ("expert", "simple", "random")
    assert 0 == simple["rating"] < expert["rating_ci"][0] < expert["rating"]
    assert random["rating_ci"][0] is None
    with Image.open(tmp_path / "ratings.png") as picture:
        assert len(picture.getcolors(2**20)) > 100

    row = next(line for line in evaluate(arguments).splitlines() if "expert" in line).split()
    won = 100 * (1 - report["results"][2]["win_rate"])
    assert row[:3] == ["1", "expert", f"{expert['rating']:+.0f}"]
    assert row[-3:] == ["·", f"{won:.1f}", "100.0"]


def test_checkpoints_with_one_file_name_are_told_apart(evaluate, tmp_path):
    paths = ["old/policy.safetensors", "[new]/policy.safetensors"]
    for path in paths:
        (tmp_path / path).parent.mkdir()
        shutil.copy(shipped_checkpoint("easy"), tmp_path / path)
    table = evaluate(f"simple {' '.join(paths)} --matches 2")
    assert all(path in table for path in paths)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("simpel", "unknown agent 'simpel'; did you mean 'simple'?"),
        ("simple runs/gone.safetensors", "no checkpoint at 'runs/gone.safetensors'"),
        ("simple exec:no-such-program", "'no-such-program' is not a program"),
        ("simple exec:", "needs a command"),
        ("simple --rules okla", "unknown rules preset 'okla'"),
        ("simple --matches 0", "matches must be"),
        ("simple --seed -1", "a seed must be"),
        ("simple --workers 0", "workers must be"),
        ("simple --engine-timeout nan", "--engine-timeout must be"),
        ("simple --picture a.png", "add --round-robin"),
        ("simple --round-robin --picture a.doc", "a.doc must end in"),
    ],
)
def test_a_mistake_gets_one_line(evaluate, arguments, said):
    (line,) = evaluate(arguments, status=2).splitlines()
    assert said in line

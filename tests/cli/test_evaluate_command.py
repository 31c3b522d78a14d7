import json
import os
import shutil
import subprocess
import sys
import tracemalloc
from collections import Counter

import pytest
from matplotlib.figure import Figure
from PIL import Image

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.arena.play.matches import plan_blocks
from gin_agents.arena.tournament import Tournament
from gin_agents.cli import main
from gin_agents.levels import shipped_checkpoint
from gin_agents.registry import NAMES, split_label
from gin_env import Record, Rules, __version__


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
    stats = play_matches(simple, simple, 1100, seed=3, luck=True)
    assert stats.to_json().items() < alone["results"][0].items()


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


@pytest.mark.parametrize("name", ["paper.pdf", "logo.png", "logo.SVG"])
def test_a_picture_replaces_only_an_earlier_one(evaluate, tmp_path, name):
    arguments = f"--round-robin random simple --matches 2 --picture {name}"
    evaluate(arguments)
    evaluate(arguments)
    Figure().savefig(tmp_path / name)
    theirs = (tmp_path / name).read_bytes()
    assert "would be lost" in evaluate(arguments, status=2)
    assert (tmp_path / name).read_bytes() == theirs


def test_checkpoints_with_one_file_name_are_told_apart(evaluate, tmp_path):
    paths = ["old/policy.safetensors", "[new]/policy.safetensors"]
    for path in paths:
        (tmp_path / path).parent.mkdir()
        shutil.copy(shipped_checkpoint("easy"), tmp_path / path)
    table = evaluate(f"simple {' '.join(paths)} --matches 2")
    assert all(path in table for path in paths)


def test_a_folder_stands_for_its_policies_under_short_labels(evaluate, tmp_path):
    (tmp_path / "snapshots").mkdir()
    files = {"easy": "000000001000", "hard": "000002000000", "champion-2-critic": "other"}
    for level, name in files.items():
        shutil.copy(shipped_checkpoint(level), tmp_path / f"snapshots/{name}.safetensors")
    report = evaluate("--round-robin snapshots --matches 20 --json")
    assert [row["agent"] for row in report["ratings"]] == ["2,000,000", "1,000"]
    assert report["version"] == __version__
    rows = evaluate("simple a=sample:snapshots --matches 2 --json")["results"]
    assert [row["opponent"] for row in rows] == ["a 1,000", "a 2,000,000"]
    assert "add --round-robin" in evaluate("snapshots", status=2)


def test_the_coach_scores_the_agents_own_moves(evaluate):
    skills = [
        evaluate(f"{agents} --matches 2 --episode round --skill --json")["results"][0]["skill"]
        for agents in ("random champion-1", "champion-1 random")
    ]
    assert skills[0]["error_rate_ci"][0] > skills[1]["error_rate"]


def test_an_agent_that_never_makes_a_legal_discard_is_rated_below_every_level(evaluate, tmp_path):
    (tmp_path / "drawer.py").write_text(
        "def play(view, rng):\n    return view.legal_moves()[0].split()[0]\n"
    )
    options = "--episode round --on-illegal forfeit --skill --json"
    skill = evaluate(f"py:drawer.py:play simple --matches 24 {options}")["results"][0]["skill"]
    assert "not yet up to Beginner. The costliest leak is forfeits" in skill["text"]
    assert "in 24 moves" in skill["text"]
    (fair,) = evaluate(f"simple simple --matches 4 {options}")["results"]
    assert fair["skill"]["by_kind"]["forfeit"] == 0


def test_house_rules_and_starting_scores_hold(evaluate, tmp_path):
    (result,) = evaluate(
        "expert simple --matches 30 --json --records saved --scores 40,0 "
        "--rules classic --house spades_double=yes --house box_bonus=20"
    )["results"]
    rules = Rules(spades_double=True, box_bonus=20, game_bonus=100, shutout_doubles=True)
    margin = points = 0
    for record in map(Record.load, tmp_path.glob("saved/*/*.json")):
        game, seat = record.replay(), record.players.index("expert")
        assert (record.rules, record.start_scores[seat], sum(record.start_scores)) == (
            rules,
            40,
            40,
        )
        margin += game.final_scores[seat] - game.final_scores[1 - seat]
        points += sum(each.points * (1 if each.winner == seat else -1) for each in game.results)
    assert result["final_margin"] == margin / 30
    assert result["points_per_round"] == points / result["rounds"]
    assert "a match in the final tally" in evaluate("expert simple --matches 4 --rules classic")


def test_labels_name_the_agents_everywhere(evaluate, tmp_path):
    report = evaluate("new=expert --round-robin old=Simple random --matches 2 --json --records r")
    assert [(row["agent"], row["opponent"]) for row in report["results"]] == [
        ("new", "old"),
        ("new", "random"),
        ("old", "random"),
    ]
    assert (report["anchor"], report["specs"]["new"]) == ("old", "expert")
    assert Record.load(tmp_path / "r/1-new-vs-old/000001.json").players == ("new", "old")


@pytest.mark.parametrize(
    ("text", "label", "spec"),
    [
        ("lr=simple", None, "lr=simple"),
        ("a=lr=simple", "a", "lr=simple"),
        ("gamma=0.9=expert", "gamma=0.9", "expert"),
        ("a/b=expert", "a/b", "expert"),
        ("exec:engine --level=simple", None, "exec:engine --level=simple"),
        ("deep=exec:engine --depth=3", "deep", "exec:engine --depth=3"),
        ("py:a=b.py:play", None, "py:a=b.py:play"),
    ],
)
def test_no_path_or_command_is_split_for_a_label(text, label, spec, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lr=simple").mkdir()
    assert split_label(text) == (label, spec)


def test_a_sequential_test_stops_at_one_place_with_any_workers(evaluate, tmp_path):
    arguments = "simple random expert easy --sprt 0 60 --matches 5000 --json"
    report = evaluate(arguments)
    assert [row["sprt"]["decision"] for row in report["results"]] == ["H1", "H0", "H0"]
    assert max(row["matches"] for row in report["results"]) < 1000
    assert evaluate(f"{arguments} --workers 2 --records saved") == report
    saved = [len(list(folder.iterdir())) for folder in sorted(tmp_path.glob("saved/*"))]
    assert saved == [row["matches"] for row in report["results"]]
    (row,) = evaluate("simple simple --sprt 0 1 --matches 50 --json")["results"]
    assert (row["sprt"]["decision"], row["matches"]) == (None, 50)


def test_results_outlive_a_picture_or_a_record_that_cannot_be_written(
    capsys, tmp_path, monkeypatch
):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    arguments = ["evaluate", "--round-robin", "simple", "expert", "--matches", "8", "--json"]
    for option, name in (("--picture", "ratings.png"), ("--records", "saved")):
        assert main([*arguments, "--workers", "1", option, str(tmp_path / name)]) == 2
        output = capsys.readouterr()
        assert json.loads(output.out)["results"][0]["matches"] == 8
        assert "No space left on device" in output.err


def test_progress_comes_in_fine_steps_before_any_match_ends(monkeypatch):
    monkeypatch.setattr("gin_agents.arena.play.referee._SECONDS_BETWEEN_REPORTS", 0)
    seen = []
    Tournament(["expert", "simple"], 200).play(progress=lambda _, done, __: seen.append(done))
    steps = [later - earlier for earlier, later in zip([0, *seen], seen, strict=False)]
    assert 0 <= min(steps) <= max(steps) < 2
    assert seen[-1] == 200


def test_a_name_in_any_script_is_drawn_without_boxes(evaluate, recwarn, caplog):
    evaluate("--round-robin 实验=expert $é\U0001d4d0=simple --matches 2 --picture ratings.png")
    assert not recwarn.list
    assert not caplog.records


def test_built_in_agents_need_no_torch_and_no_wide_encoding():
    names = [name for name in NAMES if name != "openspiel"]
    options = ["--round-robin", "--matches", "2", "--workers", "1", "--house", "target_score=1"]
    done = subprocess.run(
        [
            sys.executable,
            "-X",
            "importtime",
            "-m",
            "gin_agents",
            "evaluate",
            "实验=simple",
            *names,
            *options,
        ],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="cp1252",
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numba" in imported
    assert "torch" not in imported
    for expected in (*names, r"\u5b9e\u9a8c", "[-inf, "):
        assert expected in done.stdout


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
        ("py:a:b --concurrency 0", "concurrency must be"),
        ("simple --workers 0", "workers must be"),
        ("simple --engine-timeout nan", "--engine-timeout must be"),
        ("simple --house box=25", "unknown rule 'box'"),
        ("simple --house box_bonus=-1", "rule box_bonus must be"),
        ("simple --scores 100,0", "from 0 to 99, not 100"),
        ("simple --scores 9,0 --round-robin", "level scores"),
        ("simple --sprt 10 0", "ELO0 below ELO1"),
        ("simple --sprt 0 nan", "ELO0 below ELO1"),
        ("simple --sprt 0 10 --alpha 5", "--alpha must be"),
        ("simple --beta 0.1", "add --sprt"),
        ("a=simple a=expert", "would stand for both 'simple' and 'expert'"),
        ("new=simpel", "did you mean 'simple'?"),
        ("runs/lr=0.1/gone.safetensors", "no checkpoint at 'runs/lr=0.1/gone.safetensors'"),
        ("simple --picture a.png", "add --round-robin"),
        ("simple --round-robin --picture a.doc", "a.doc must end in"),
    ],
)
def test_a_mistake_gets_one_line(evaluate, arguments, said):
    (line,) = evaluate(arguments, status=2).splitlines()
    assert said in line

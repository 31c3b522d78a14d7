import json
from itertools import groupby

import numpy as np
import pytest

import gin_agents
from gin_agents.cli import main
from gin_env import Game, encode
from gin_env.game.notation import MOVE_NAMES

pq = pytest.importorskip("pyarrow.parquet")
COLUMNS = (
    "match round seat text observation action_mask action probabilities value round_points won "
    "rival_hand action_values"
)


@pytest.fixture
def dataset(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(arguments, status=0):
        command = ["dataset", "--out", "moves.parquet", "--workers", "1", *arguments.split()]
        assert main(command) == status
        return capsys.readouterr().err if status else pq.read_table("moves.parquet")

    return run


def by_match(table):
    return [list(rows) for _, rows in groupby(table.to_pylist(), lambda row: row["match"])]


def test_every_row_is_true_of_the_match_that_its_moves_replay(dataset):
    from gin_agents.arena.play.referee import Block

    table = dataset("champion-1 --decisions 500 --seed 3 --rules oklahoma --observation history")
    policy, matches = gin_agents.load("champion-1"), by_match(table)
    assert table.column_names == COLUMNS.split()
    assert len(table) - len(matches[-1]) < 500 <= len(table)
    seeds = Block("oklahoma", 3, 0, range(len(matches))).pair_seeds()
    for number, rows in enumerate(matches):
        game = Game("oklahoma", 2 * seeds[number // 2] + number % 2)
        for row in rows:
            view = game.view(game.to_move)
            assert (row["match"], row["round"], row["seat"]) == (
                number + 1,
                len(game.rounds),
                view.seat,
            )
            assert (row["text"], MOVE_NAMES[row["action"]]) == (view.to_text(), policy.choose(view))
            assert row["rival_hand"] == list(game.view(1 - view.seat).hand)
            for name, array in encode(view, "history").items():
                assert row[name] == array.ravel().tolist()
            assert np.allclose(row["probabilities"], policy.probabilities(view)[0])
            assert row["value"] == pytest.approx(policy.values(view)[0], abs=1e-5)
            game.play(row["action"])
        assert game.is_over
        for row in rows:
            outcome = game.results[row["round"] - 1]
            sign = 1 if outcome.winner == row["seat"] else -1
            assert (row["round_points"], row["won"]) == (
                sign * outcome.points,
                game.winner == row["seat"],
            )
    details = json.loads(table.schema.metadata[b"gin_rummy"])
    assert (details["format"], details["observation"]) == ("gin-dataset/1", "history-v1")
    assert np.prod(details["observation_shape"]) == len(row["observation"])


def test_against_an_opponent_only_the_agents_seat_has_rows_with_any_workers(dataset):
    arguments = "simple random --decisions 3000 --no-text --house max_rounds=2"
    table = dataset(arguments)
    assert dataset(f"{arguments} --workers 2 --overwrite") == table
    seats = [{row["seat"] for row in rows} for rows in by_match(table)]
    assert seats == [{number % 2} for number in range(len(seats))]
    assert {table[name].null_count for name in ("text", "probabilities", "value")} == {len(table)}
    assert set(table["won"].to_pylist()) == {True, None}


def test_the_grandmaster_gives_its_searchs_values(dataset):
    table = dataset("grandmaster simple --decisions 1 --house max_rounds=1")
    for row in table.to_pylist():
        assert 0 <= row["value"] == row["action_values"][row["action"]] <= 1
        assert all(
            row["action_mask"][a] for a, v in enumerate(row["action_values"]) if v is not None
        )


def test_a_folder_of_any_agents_files_reads_as_one(dataset, tmp_path):
    (tmp_path / "mine.py").write_text("play = lambda view: view.legal_moves()[-1]")
    agents = ("simple --no-text", "sample:easy", "py:mine.py:play simple", "grandmaster simple")
    options = "--decisions 1 --house max_rounds=1 --house max_turns=2 --overwrite"
    first, *others = (dataset(f"{agent} {options}").schema for agent in agents)
    assert others == [first] * 3


@pytest.mark.parametrize("name", ["train.py", "moves.parquet"])
def test_no_file_is_replaced_unasked(dataset, name, tmp_path):
    (tmp_path / name).write_text("mine")
    (line,) = dataset(f"simple --decisions 9 --out {name}", status=2).splitlines()
    assert f"{name} exists; use --overwrite" in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failure_leaves_the_old_file_and_no_other(dataset, tmp_path, monkeypatch):
    def interrupt(decisions):
        if decisions > 500:
            raise KeyboardInterrupt

    (tmp_path / "moves.parquet").write_text("old")
    monkeypatch.setattr(
        "gin_agents.arena.reports.progress._Display.update", lambda _, n: interrupt(n)
    )
    dataset("simple --decisions 5000 --overwrite", status=130)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("simpel --decisions 9", "did you mean 'simple'"),
        ("simple --decisions 0", "the number of decisions must be"),
        ("simple --decisions 9 --observation plane", "did you mean 'planes'"),
        ("simple --decisions 9 --workers 0", "workers must be"),
        ("simple --decisions 9 --out .", "is a folder"),
        ("simple --decisions 9 --out moves.csv", "name it moves.parquet"),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(dataset, arguments, said, tmp_path):
    (line,) = dataset(arguments, status=2).splitlines()
    assert said in line
    assert not list(tmp_path.iterdir())

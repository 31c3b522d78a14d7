import runpy
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "sprt_errors.py")


@pytest.mark.parametrize("truth", ["H0", "H1"])
@pytest.mark.parametrize(
    ("pool", "arguments", "gap"),
    [
        ("made_up", (0, 0), 50),
        ("made_up", (0, 0.8), 25),
        ("played", ("expert", "simple", 2000), 40),
    ],
)
def test_wrong_decisions_come_no_more_often_than_stated(pool, arguments, gap, truth):
    wrong, matches = BENCHMARK["errors"](BENCHMARK[pool](*arguments), truth, gap, runs=400)
    assert 0 < wrong <= 0.05 * 400
    assert matches < 600

import runpy
from pathlib import Path

import pytest
from scipy.stats import binomtest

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
def test_wrong_decisions_come_at_about_the_stated_rate(pool, arguments, gap, truth):
    wrong, matches = BENCHMARK["errors"](BENCHMARK[pool](*arguments), truth, gap, runs=400)
    low, high = binomtest(wrong, 400).proportion_ci()
    assert low < 0.05
    assert high > 0.025
    assert matches < 600

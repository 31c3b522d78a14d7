import math
import os
import signal
import sys
from pathlib import Path

import numba
import pytest
from hypothesis import HealthCheck, settings

from gin_env.core.jit import library

TESTS = Path(__file__).parent

# Test workers and the processes that they start share few cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A shell starts a background job with Ctrl-C ignored, and the job's children inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def _library_is_current():
    """After an edit it may be stale, and with bounds checks on it is not used."""
    sources = [*TESTS.parent.glob("gin_env/**/*.py"), *TESTS.parent.glob("agents/**/*.py")]
    built = library.BUILT.stat().st_mtime if library.BUILT.exists() else 0
    return not numba.config.BOUNDSCHECK and all(path.stat().st_mtime <= built for path in sources)


def pytest_report_header():
    if not _library_is_current():
        return "Not checking what compiles: that needs `make library`, and no bounds checks."
    return None


@pytest.fixture(scope="session", autouse=True)
def _missing_entries(tmp_path_factory):
    """The log of entries that the library lacks, from this process and those that it starts."""
    (path := tmp_path_factory.mktemp("library") / "missing.log").touch()
    if _library_is_current():
        os.environ[library.MISSING_LOG] = str(path)
    with path.open(encoding="utf-8") as log:
        yield log


@pytest.fixture(autouse=True)
def _nothing_compiles_after_the_install(_missing_entries):
    """A test may call any kernel itself. The product, the docs and the examples may not."""
    yield
    missing = [
        line
        for line in _missing_entries.readlines()
        if line.startswith(("gin_env.", "gin_agents.")) and f"\t{TESTS}{os.sep}" not in line
    ]
    if missing:
        pytest.fail(f"Add a use of each to agents/prebuild.py:\n{''.join(missing)}", pytrace=False)


@pytest.fixture(autouse=True)
def _compile_in_silence(monkeypatch):
    """Whether a test has to compile depends on those before it, so its output must not show it."""
    monkeypatch.setattr("gin_env.core.jit.progress._PATIENCE", math.inf)


@pytest.fixture(autouse=True)
def _subnormal_floats():
    """Training flushes them to zero for the whole process, and Hypothesis then refuses to run."""
    yield
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)

import math
import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

# Test workers and the processes that they start share few cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A shell starts a background job with Ctrl-C ignored, and the job's children inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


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

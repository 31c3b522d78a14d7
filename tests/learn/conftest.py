import pytest


@pytest.fixture
def run(tmp_path):
    """The folder for a training run, which does not exist yet."""
    return tmp_path / "run"

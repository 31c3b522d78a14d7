import pytest

from gin_agents.coach import adviser
from gin_agents.levels import shipped_checkpoint
from gin_agents.search import load_searcher


@pytest.fixture
def frozen_networks(monkeypatch):
    """For a position whose right answer is close, and so turns on who the sound rival is."""
    hands, critic = shipped_checkpoint("hands-1"), shipped_checkpoint("critic-1")
    searcher = load_searcher("champion", "champion-1", hands, critic)
    buffers = searcher, adviser.new_workspace(adviser.LADDER.values())
    monkeypatch.setattr(adviser._by_thread, "buffers", buffers, raising=False)

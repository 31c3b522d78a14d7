"""What makes the page's module stale. `test_kernels.py` shows that words alone never do."""

from gin_agents.play.web import wasm
from gin_agents.play.web.wasm.__main__ import TABLES, sources
from gin_env.core import melds


def test_every_entry_point_has_a_fingerprint():
    assert None not in sources().values()


def test_an_edit_to_a_kernel_names_the_entry_points_that_reach_it(monkeypatch):
    before = sources()
    monkeypatch.setattr(melds, "best_sets", melds.set_cards)
    changed = {name for name, now in sources().items() if now != before[name]}
    assert "step" in changed
    assert "shuffle" not in changed


def test_a_changed_constant_is_named(monkeypatch):
    monkeypatch.setitem(TABLES, "constants", TABLES["constants"] | {"CARDS": 53})
    assert "constants" in wasm.changed_sources()

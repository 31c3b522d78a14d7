"""What makes the page's module stale. `test_kernels.py` shows that words alone never do."""

import json

from gin_agents.play.web import wasm
from gin_agents.play.web.wasm.__main__ import TABLES, changed_sources, sources
from gin_agents.play.web.wasm.declarations import declarations
from gin_env.core import melds


def test_every_entry_point_has_a_fingerprint():
    assert None not in sources().values()


def test_an_edit_to_a_kernel_names_the_entry_points_that_reach_it(monkeypatch):
    before = sources()
    monkeypatch.setattr(melds, "best_sets", melds.set_cards)
    changed = {name for name, now in sources().items() if now != before[name]}
    assert "step" in changed
    assert "shuffle" not in changed


def test_the_types_are_those_of_the_module():
    description = json.loads(wasm.DESCRIPTION.read_bytes())
    assert wasm.DECLARATIONS.read_text(encoding="utf-8") == declarations(description)


def test_a_changed_constant_is_named(monkeypatch):
    monkeypatch.setitem(TABLES, "constants", TABLES["constants"] | {"CARDS": 53})
    assert "constants" in changed_sources()

import doctest
import re
from pathlib import Path

import pytest

import gin_agents
import gin_env
from gin_agents import arena, coach
from gin_agents.research import rollouts

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize("page", ["rules.md", "api.md"])
def test_the_examples_give_what_the_page_shows(page):
    # A blank line before each fence keeps it out of the expected output.
    text = (DOCS / page).read_text(encoding="utf-8").replace("```", "\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0 < attempted


@pytest.mark.parametrize("package", [gin_env, gin_agents, arena, coach, rollouts])
def test_the_reference_names_all_that_is_public(package):
    page = (DOCS / ("research.md" if package is rollouts else "api.md")).read_text(encoding="utf-8")
    assert [name for name in package.__all__ if not re.search(rf"`{name}\b", page)] == []

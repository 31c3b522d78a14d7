import doctest
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["rules.md", "environment.md"])
def test_the_examples_give_what_the_page_shows(page):
    # A blank line before each fence keeps it out of the expected output.
    text = (DOCS / page).read_text(encoding="utf-8").replace("```", "\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0 < attempted

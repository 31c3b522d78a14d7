import doctest
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "environment.md"


def test_the_examples_give_what_the_page_shows():
    # A blank line before each fence keeps it out of the expected output.
    text = PAGE.read_text(encoding="utf-8").replace("```", "\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, PAGE.name, PAGE.name, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0 < attempted

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "checkpoints" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run_example(page):
    (example,) = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    return names


def test_the_readmes_example_plays_a_match_that_the_champion_wins(capsys):
    run_example(ROOT / "README.md")
    printed = sorted(line.split() for line in capsys.readouterr().out.splitlines())
    assert [line[:2] for line in printed] == [["player_0", "-1.0"], ["player_1", "1.0"]]
    assert int(printed[1][2]) >= 100


def test_the_cards_example_plays_a_round():
    assert run_example(ROOT / "docs" / "cards-encoding.md")["info"]["rounds"] == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_files_and_headings_that_exist(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{path}#{anchor}"

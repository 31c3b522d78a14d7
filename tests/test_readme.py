import re
import sys
from pathlib import Path

import pytest
from support.training import train_tiny

ROOT = Path(__file__).parents[1]
PAGES = [
    *sorted(ROOT.glob("*.md")),
    ROOT / "checkpoints" / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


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


def test_the_cards_example_plays_a_match():
    assert run_example(ROOT / "docs" / "cards-encoding.md")["info"]["rounds"] > 1


def test_the_migration_example_gives_the_cards_in_rlcards_order():
    names = run_example(ROOT / "docs" / "migrating.md")
    view, cards = names["env"].view("player_0"), [r + s for s in "shdc" for r in "A23456789TJQK"]
    shown = [{cards[place] for place in row.nonzero()[0]} for row in names["theirs"]]
    assert shown == [set(view.hand), {view.top_discard}, set(), set()]


def test_the_exploitability_recipe_finds_that_careful_play_beats_random():
    assert 0 < run_example(ROOT / "docs" / "research.md")["found"].exploitability < 6.9


def test_the_search_example_gives_games_with_the_same_view():
    names = run_example(ROOT / "docs" / "search.md")
    assert {game.view(0) for game in names["games"]} == {names["view"]}


def test_the_training_recipes_train(tmp_path, monkeypatch):
    text = (ROOT / "docs" / "training.md").read_text(encoding="utf-8")
    (network, loss), (pool, own) = (
        re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL) for language in ("python", "toml")
    )
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "net.py").write_text(network)
    (tmp_path / "mine.py").write_text(loss)
    assert train_tiny(tmp_path / "pool", "--steps", 1, extra=pool) == 0
    assert train_tiny(tmp_path / "own", "--steps", 1, extra=f'{own}loss = "mine.py:extra"') == 0
    del sys.modules["net"], sys.modules["mine"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_files_and_headings_that_exist(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{path}#{anchor}"

"""A site with rivals and a coach of the user's own."""

import json
import shutil

import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from support import native_moves, stacked
from support.page_engine import PageEngine

import gin_agents
from gin_agents.cli import main
from gin_agents.coach.reading import noticed
from gin_agents.levels import RIVALS, shipped_checkpoint
from gin_agents.play.web.site import DATA, site_files
from gin_env import Record

MARKUP = "<b>Zoë</b> & co"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A policy that is not in the default site, and has no search networks of its own."""
    folder = tmp_path_factory.mktemp("private") / "mine"
    folder.mkdir()
    shutil.copy(shipped_checkpoint("champion-2"), folder / "policy.safetensors")
    return folder


@pytest.fixture(scope="module")
def specs(run):
    return {
        "Juniper": f"search:{run}",
        "mine": str(run),
        MARKUP: "search:hard",
        "__proto__": "expert",
    }


@pytest.fixture(scope="module")
def site(tmp_path_factory, specs):
    folder = tmp_path_factory.mktemp("site")
    rivals = [f"--rival={name}={spec}".replace("=mine=", "=") for name, spec in specs.items()]
    assert main(["site", str(folder), *rivals, "--coach", "champion-1"]) == 0
    return folder


@pytest.fixture(scope="module")
def own_page(site):
    engine = PageEngine(site)
    with engine.process:
        yield engine


def weights(files):
    return {content for name, content in files.items() if name.endswith(".bin")}


def test_the_lobby_offers_each_label_and_no_path_is_published(own_page, site, specs, run):
    setup = own_page("setup")
    assert (setup["rivals"], setup["preferred"]) == ([*RIVALS, *specs], "Juniper")
    for path in filter(lambda path: path.is_file(), site.rglob("*")):
        assert run.parent.name.encode() not in path.read_bytes()


def test_weights_that_are_shared_are_sent_once(site):
    sent = [path.read_bytes() for path in site.glob("engine/*.bin")]
    # The run's policy and the coach's are new. All the search networks are the champion's.
    assert len(sent) == len(set(sent)) == len(weights(site_files())) + 2


@pytest.mark.parametrize(
    "players", [("Juniper", "__proto__"), ("mine", MARKUP), ("champion", "grandmaster")]
)
def test_every_move_is_the_native_agents_whoever_coaches(own_page, specs, players):
    rules = {"gin_bonus": 50, "max_rounds": 2}
    record = own_page("self-play", players=players, rules=rules, deal=5)["record"]
    named = record | {"players": [specs.get(name, name) for name in players]}
    assert native_moves.lasting_differences([named]) == []


def test_a_rival_tells_what_its_own_policy_noticed(own_page, run):
    agent = gin_agents.load(run)
    for deal in range(24):
        record = own_page("self-play", players=["simple", "mine"], rules="standard", deal=deal)
        told = noticed(agent, Record.from_json(record["record"]), 1)
        assert own_page("noticed", record["record"])["text"] == (told or None)
        if told:
            return
    pytest.fail("the rival noticed nothing in any match")


def test_the_coach_is_the_one_that_was_named(own_page, page, site):
    own, default = json.loads((site / DATA).read_bytes()), json.loads(site_files()[DATA])
    assert own["coach_id"] != default["coach_id"]
    assert own["trained"]["gin_bonus"] == [25, 25]
    position = own_page("move", stacked.KNOCK, move="draw")["record"]
    assert own_page("hint", position, quick=True) != page("hint", position, quick=True)


def test_a_match_against_a_rival_that_has_gone_can_be_reviewed_but_not_played(own_page, page):
    record = stacked.KNOCK | {"players": ["you", "Juniper"]}
    drawn = own_page("move", record, move="draw")["record"]
    assert page("move", drawn, move="discard Kd")["kind"] == "rival"
    ended = own_page("move", drawn, move="knock Kd")["record"]
    assert page("review", ended, round=0)["players"] == ["you", "Juniper"]
    assert page("noticed", ended) == {"text": None}


def test_a_rival_that_is_withdrawn_takes_its_weights_with_it(site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    (folder / "engine" / "notes.bin").write_bytes(b"mine")
    assert main(["site", str(folder)]) == 0
    left = {path.read_bytes() for path in folder.glob("engine/*.bin")}
    assert left == weights(site_files()) | {b"mine"}


@pytest.mark.parametrize(
    ("option", "spec", "cause"),
    [
        ("--rival", "A=exec:touch ran", "cannot run in a page"),
        ("--rival", "py:bot.py:move", "cannot run in a page"),
        ("--rival", "openspiel", "cannot run in a page"),
        ("--rival", "sample:hard", "cannot run in a page"),
        ("--rival", "net.safetensors", "needs PyTorch"),
        ("--rival", "search:net.safetensors", "needs PyTorch"),
        ("--rival", "net.safetensors@bot.py:Net", "cannot run in a page"),
        ("--rival", "A=runs/none", "no checkpoint"),
        ("--rival", "champoin", "did you mean 'champion'"),
        ("--rival", "hard=easy", "another player"),
        ("--coach", "expert", "expert"),
        ("--coach", "net.safetensors", "net.safetensors"),
        ("--coach", "net.safetensors@bot.py:Net", "net.safetensors"),
    ],
)
def test_a_refusal_is_one_line_and_comes_before_anything_is_run_or_written(
    tmp_path, monkeypatch, capsys, option, spec, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text("open('ran', 'w')")
    with safe_open(shipped_checkpoint("easy"), "np") as file:
        metadata = file.metadata()
    metadata["details"] = json.dumps({"network": {"class": "bot.py:Net"}})
    save_file(load_file(shipped_checkpoint("easy")), "net.safetensors", metadata)
    assert main(["site", "public", "--rival", "medium", option, spec]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bot.py", "net.safetensors"]

"""The site as a whole: any host, no host, updates, old browsers, and `gin-rummy play`."""

import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import stacked
from support.webserver import Server, StaticHost

from gin_agents.levels import RIVALS, shipped_checkpoint
from gin_agents.play.web import site as site_module
from gin_agents.processes import shell_command

ASK = "([path, body]) => import('./js/workers/ask.js').then(({ ask }) => ask(path, body))"
UNTIL_STORED = """async () => {
  const { isReadyOffline } = await import("./js/offline.js");
  while (!(await isReadyOffline())) await new Promise((later) => setTimeout(later, 500));
}"""


def ask(player, path, **body):
    return player.page.evaluate(ASK, [path, body])


def cached(player):
    player.page.evaluate(
        """() => navigator.serviceWorker.controller ? null : new Promise((done) =>
             navigator.serviceWorker.addEventListener("controllerchange", () => done()))"""
    )
    return player


def test_after_one_visit_every_level_and_the_coach_work_with_the_host_gone(visitor, site):
    with StaticHost(site) as host:
        player = cached(visitor(url=host.url, service_workers="allow").open(stacked.KNOCK))
        assert {status for path, status in host.requests if path != "/favicon.ico"} <= {200, 304}
    player.page.goto(f"{host.url}?from=a-friend")
    drawn = player.wait().draw().stored["match"]["record"]
    for rival in RIVALS:
        record = drawn | {"players": ["you", rival]}
        assert len(ask(player, "move", record=record, move="discard Kd")["steps"]) == 3
    expect(player["#deck #court-Kd"]).to_be_attached()
    expect(player.click("Hint")["#hint-sentence"]).to_be_visible()
    expect(player.click("Card map")[".map td[data-shade]"]).to_have_count(40)
    expect(player.end_round().click("Review")["#review-note"]).to_contain_text("Move")
    for screen in ("Statistics", "Past matches", "Practice", "Analysis board"):
        if screen != "Analysis board":
            player.press("Escape")
        expect(player.click(screen)["dialog[open] > h2"].filter(has_text=screen)).to_be_visible()


def test_the_study_screens_load_when_first_wanted_and_say_so_if_they_cannot(visitor, site):
    with StaticHost(site) as host:
        player = visitor(url=host.url).open(stacked.KNOCK).draw()
        folders = {Path(path).parent.name for path, _ in host.requests}
        assert "table" in folders
        assert not folders & {"review", "skill", "board"}
        host.stop()
        expect(player.click("Practice")["#notice-study"]).to_contain_text("did not arrive")
        host.start()
        with player.page.expect_navigation():
            player.button("Reload").click()
        expect(player.wait().click("Practice")["#practice"]).to_be_visible()


def test_it_can_be_installed(visitor, site):
    with StaticHost(site) as host:
        player = cached(visitor(url=host.url, service_workers="allow").open())
        session = player.page.context.new_cdp_session(player.page)
        manifest = session.send("Page.getAppManifest")
        assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], host.url)
        errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {error["errorId"] for error in errors} <= {"in-incognito"}


def test_a_host_may_give_the_wrong_type_to_all_but_scripts_and_styles(visitor, site):
    wrong = dict.fromkeys(["svg", "wasm", "json", "bin"], "text/plain")
    with StaticHost(site, **wrong) as host:
        player = visitor(url=host.url).open(stacked.KNOCK | {"players": ["you", "easy"]})
        assert len(player.draw().discard("Kd").moves) == 6


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Writes the site again and again to one folder, with a title for each version."""
    static = Path(shutil.copytree(site_module.STATIC, tmp_path / "static"))
    monkeypatch.setattr(site_module, "STATIC", static)
    page = (static / "index.html").read_text("utf-8")

    def write(title):
        titled = page.replace("<title>Gin Rummy", f"<title>{title}")
        (static / "index.html").write_text(titled, "utf-8")
        site_module.write_site(tmp_path / "site")
        return tmp_path / "site"

    return write


def look_for_update(player):
    """What becomes of the newly found version: activated, or redundant if it failed."""
    return player.page.evaluate(
        """async () => {
             const { installing } = await (await navigator.serviceWorker.ready).update();
             while (!["activated", "redundant"].includes(installing.state))
               await new Promise((next) => (installing.onstatechange = next));
             return installing.state;
           }"""
    )


def test_an_update_waits_for_the_end_of_the_match_and_for_other_tabs(visitor, publish):
    with StaticHost(publish("One"), validators=False) as host:
        player = cached(visitor(url=host.url, service_workers="allow").open(stacked.MATCH_POINT))
        publish("Two")
        assert look_for_update(player) == "activated"
    player.page.goto("about:blank")
    assert player.visit().draw().page.title() == "One"
    expect(player["#notice-update"]).to_have_count(0)
    other = player.end_round().another_tab()
    expect(player.click("Update")["#notice-update"]).to_contain_text("other tabs")
    other.page.close()
    player.button("Update").click()
    expect(player.page).to_have_title("Two")
    assert len(player.wait().stored["results"]) == 1
    assert len(player.page.evaluate("caches.keys()")) == 1


def test_half_an_upload_is_ignored_and_a_whole_one_is_taken_between_matches(visitor, publish):
    with StaticHost(publish("One"), validators=False) as host:
        player = cached(visitor(url=host.url, service_workers="allow").open())
        (publish("Two") / "engine" / "hard.bin").write_bytes(b"half")
        assert look_for_update(player) == "redundant"
        publish("Three")
        assert look_for_update(player) == "activated"
    player.page.goto(host.url)
    expect(player.page).to_have_title("Three")


def test_a_page_that_is_cut_short_is_never_stored(visitor, publish):
    with StaticHost(publish("One"), validators=False) as host:
        player = cached(visitor(url=host.url, service_workers="allow").open())
        page = (publish("Two") / "index.html").read_bytes()
        for share in (0, 0.5, 0.99):
            (host.folder / "index.html").write_bytes(page[: int(share * len(page))])
            assert look_for_update(player) == "redundant"
            assert player.visit().page.title() == "One"


def test_a_version_that_cannot_start_gives_way_to_the_next(visitor, publish):
    with StaticHost(publish("One"), validators=False) as host:
        player = cached(visitor(url=host.url, service_workers="allow").open())
        publish("Blank</title><!--")  # The comment swallows the rest of the page.
        assert look_for_update(player) == "activated"
        player.button("Update").click()
        expect(player.page).to_have_title("Blank")
        publish("Three")
        assert look_for_update(player) == "activated"
    assert player.visit().page.title() == "Three"


def test_a_lost_cache_is_filled_again(visitor, site):
    losses = ("caches.delete(name)", "(await caches.open(name)).delete('engine/module.wasm')")
    with StaticHost(site) as host:
        player = cached(visitor(url=host.url, service_workers="allow").open(stacked.KNOCK))
        for loss in losses:
            player.page.evaluate(
                f"async () => {{ for (const name of await caches.keys()) await {loss} }}"
            )
            player.visit().page.evaluate(UNTIL_STORED)
    assert len(player.visit().draw().hand) == 11


def test_a_site_whose_line_endings_were_changed_works_offline(visitor, site, tmp_path):
    copy = Path(shutil.copytree(site, tmp_path / "site"))
    for path in copy.rglob("*.*"):
        if b"\0" not in (content := path.read_bytes()):  # Git's test of a text file.
            path.write_bytes(content.replace(b"\n", b"\r\n"))
    with StaticHost(copy) as host:
        player = cached(visitor(url=host.url, service_workers="allow").open(stacked.KNOCK))
    assert len(player.visit().draw().hand) == 11


def test_another_site_at_the_same_address_is_shown_and_the_matches_stay(visitor, site, tmp_path):
    (tmp_path / "index.html").write_text("<!doctype html><title>My blog</title>")
    with StaticHost(site, validators=False) as host:
        player = cached(visitor(url=host.url, service_workers="allow").open(stacked.KNOCK))
        host.folder = tmp_path
        player.page.goto(host.url)
        assert (player.page.title(), player.moves) == ("My blog", list(stacked.PASSES))
        assert player.page.evaluate("navigator.serviceWorker.getRegistrations()") == []
        assert player.page.evaluate("caches.keys()") == []


def test_a_rival_that_has_not_arrived_is_waited_for(visitor, site):
    with StaticHost(site) as host:
        player = visitor(url=host.url).open(rival="hard")
        host.stop()
        player.page.evaluate(
            f"args => void (window.dealt = ({ASK})(args))", ["new", {"rival": "hard"}]
        )
        expect(player["#notice-offline"]).to_contain_text("Waiting for the connection")
        host.start()
        assert player.page.evaluate("dealt")["table"]["to_move"] == 0
        expect(player["#notice-offline"]).to_have_count(0)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("delete window.WebAssembly", "needs WebAssembly, which"),
        ("WebAssembly.validate = () => false", "SIMD"),
        ("delete window.Worker", "web workers"),
        ("delete window.structuredClone", "too old"),
        *[
            (f"CSS.supports = (test) => !test.includes('{style}')", "too old")
            for style in (":has", "container", "dvh", "color-mix")
        ],
    ],
)
def test_a_browser_that_cannot_run_it_is_told_why(player, script, cause):
    player.page.add_init_script(script)
    player.page.goto(player.url)
    expect(player["#cannot-start"]).to_contain_text(cause)
    player.page.wait_for_load_state("networkidle")  # By now, a script that ran would have failed.


@pytest.mark.parametrize("script", ["main.js", "app.js", "table/table.js"])
def test_a_script_that_does_not_arrive_gets_a_sentence(browser, server, script):
    with browser.new_page() as page:
        page.route(f"**/js/{script}", lambda route: route.abort())
        page.goto(server.url)
        expect(page.locator("#cannot-start")).to_contain_text("did not arrive whole")


def test_a_damaged_module_and_a_page_opened_as_a_file_get_a_sentence(browser, site, tmp_path):
    copy = Path(shutil.copytree(site, tmp_path / "site"))
    (copy / "engine" / "module.wasm").write_text("<html>Not found</html>")
    with StaticHost(copy) as host, browser.new_page() as page:
        page.goto(host.url)
        expect(page.locator("#cannot-start")).to_contain_text("cannot start")
        page.goto((copy / "index.html").as_uri())
        expect(page.locator("#cannot-start")).to_contain_text("straight from a file")


def test_the_command_lines_options_reach_the_page_and_only_its_rival_needs_the_server(visitor):
    options = ("--seed", "4", "--rules", "oklahoma", "--house", "ace_limit=1")
    engine = shell_command([sys.executable, "-m", "gin_agents", "engine", "easy"])
    with Server("--rival", f"Ann=exec:{engine}", *options) as server:
        player = visitor(url=server.url).open(stacked.KNOCK | {"players": ["you", "Ann"]})
        setup = ask(player, "setup")
        assert (setup["rivals"], setup["preferred"]) == ([*RIVALS, "Ann"], "Ann")
        assert (
            setup["preferred_rules"]["ace_limit"]
            == setup["preferred_rules"]["upcard_sets_limit"]
            == 1
        )
        first, again, second = (ask(player, "new", rival="Ann", number=n) for n in (0, 0, 1))
        assert first == again != second
        drawn = player.draw().stored["match"]["record"]
        built_in = ask(
            player, "move", record=drawn | {"players": ["you", "easy"]}, move="discard Kd"
        )
        server.stop()
        player.card("Kd").click()
        player["#discard"].click()
        expect(player["#notice-offline"]).to_contain_text("server that runs this rival")
        server.start()
        assert player.wait().moves == built_in["record"]["rounds"][0]["moves"]


def test_a_new_rival_replaces_the_cached_page_at_once_and_then_needs_no_server(visitor):
    label = "<i>Zoë</i> & co"
    with Server() as server:
        player = cached(visitor(url=server.url, service_workers="allow").open(stacked.KNOCK))
        server.stop()
        server.options = ("--rival", f"{label}=search:{shipped_checkpoint('champion-1')}")
        server.start()
        # Neither the match in progress nor the other tab holds the new page back.
        player = player.another_tab()
        player.page.evaluate(UNTIL_STORED)
    player.visit().click("New match")
    expect(player["#lobby"].get_by_role("radio", name=label, exact=True)).to_be_checked()
    player.click("Deal")
    expect(player[".seat .name"].filter(has_text=label)).to_be_visible()
    player.open(stacked.KNOCK | {"players": ["you", label]})
    assert len(player.draw().discard("Kd").moves) == 6

import re
import subprocess
import sys

import pytest

from gin_agents.cli import main
from gin_agents.play.web.site import MEDIA_TYPES, STATIC, site_files


def test_the_site_is_small_whole_and_written_without_torch(tmp_path):
    script = (
        "import sys, gin_agents.cli as c; sys.exit(c.main(sys.argv[1:]) or 'torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, "site", tmp_path / "a" / "b"], check=True)
    folder = tmp_path / "a" / "b"
    written = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }
    assert written == site_files()
    assert sum(map(len, written.values())) < 4_500_000
    linked = re.findall(r'(?:src|href)="([^"#]+)', written["index.html"].decode())
    assert set(linked) <= set(written)


def test_the_page_preloads_what_it_needs_to_open_and_no_study_screen():
    page = site_files()["index.html"].decode()
    scripts = set(re.findall(r'modulepreload" href="js/([^"]+)', page))
    assert {"app.js", "table/hand.js", "storage/store.js", "engine/refusal.js"} <= scripts
    assert not [name for name in scripts if name.startswith(("study", "review", "skill", "board"))]
    assert page.count('rel="stylesheet"') == 1


def test_no_kind_of_file_is_left_out():
    shipped = [path for path in STATIC.rglob("*.*") if not path.name.startswith(".")]
    shipped = [path for path in shipped if not path.name.endswith(".d.ts")]  # For tsc alone.
    assert {path.suffix for path in shipped} <= set(MEDIA_TYPES)


def test_an_earlier_site_is_brought_up_to_date_and_other_files_stay(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    assert main(["site", str(tmp_path)]) == 0
    (tmp_path / "js" / "main.js").write_text("an older version")
    assert main(["site", str(tmp_path)]) == 0
    assert (tmp_path / "js" / "main.js").read_bytes() == site_files()["js/main.js"]
    assert (tmp_path / "CNAME").read_text() == "mine"


@pytest.mark.parametrize(("folder", "cause"), [(".", "would be lost"), ("index.html", "is a file")])
def test_someone_elses_page_is_not_overwritten(tmp_path, capsys, folder, cause):
    (tmp_path / "index.html").write_text("my blog")
    assert main(["site", str(tmp_path / folder)]) == 2
    assert cause in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("index.html", "my blog")
    ]


@pytest.mark.parametrize("name", ["index.html", "js/main.js"])
def test_an_earlier_site_excuses_only_its_own_files(tmp_path, capsys, name):
    assert main(["site", str(tmp_path)]) == 0
    worker = tmp_path / "service-worker.js"
    worker.write_bytes(worker.read_bytes().replace(b'"js/main.js"', b'"js/older.js"'))
    (tmp_path / name).write_text("mine")
    assert main(["site", str(tmp_path)]) == 2
    assert "would be lost" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == "mine"

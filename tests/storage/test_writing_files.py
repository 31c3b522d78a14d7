import os
from pathlib import Path

import pytest

from gin_env import GinError
from gin_env.storage import files


@pytest.mark.parametrize(("refusals", "content"), [(2, "new"), (99, "old")])
def test_a_file_that_is_briefly_locked_is_waited_for(tmp_path, monkeypatch, refusals, content):
    target, replace, tries = tmp_path / "file", Path.replace, iter(range(99))
    target.write_text("old")

    def locked(scratch, target):
        if next(tries) < refusals:
            raise PermissionError(13, "Access is denied")
        return replace(scratch, target)

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr(files.time, "sleep", lambda _: None)
    if content == "new":
        files.write_atomically(target, "new")
    else:
        with pytest.raises(GinError, match="Access is denied"):
            files.write_atomically(target, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == [content]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        files.write_atomically(pipe, "text")
        assert (reader.read(), pipe.is_fifo()) == ("text", True)


@pytest.mark.parametrize("name", ["", "a\0b", "a" * 300])
def test_an_impossible_path_gets_one_line(tmp_path, name):
    with pytest.raises(GinError, match="cannot write"):
        files.write_atomically(tmp_path / name, "text")
    with pytest.raises(GinError, match="cannot read"):
        files.read_text(tmp_path / name, 100)


def test_the_longest_name_can_be_written(tmp_path):
    files.write_atomically(tmp_path / ("a" * 255), "text")
    assert files.read_text(tmp_path / ("a" * 255), 100) == "text"


def test_saving_over_a_file_keeps_its_permissions_and_links(tmp_path):
    target, link = tmp_path / "file", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    files.write_atomically(link, "new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)
    assert link.is_symlink()


def test_an_error_shows_a_paths_control_codes(tmp_path):
    with pytest.raises(GinError, match=r"a\\x1b\[2J b:"):
        files.read_text(tmp_path / "a\x1b[2J\nb", 100)

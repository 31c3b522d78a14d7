import os
import signal
import sys
import time

import pytest

from gin_agents.processes import Program, Worker, shell_command, stop

WAITING = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]


def test_each_kind_of_child_tells_how_it_ended():
    children = [Worker(os._exit, 3), Worker(time.sleep, 600), Program(WAITING), Program(WAITING)]
    children[2].stdin.close()
    assert children[0].fate(60) == "exited with status 3"
    assert children[2].fate(60) == "exited with status 0"
    assert children[1].fate() == children[3].fate() == ""
    stop(children)
    assert children[1].fate() == children[3].fate() == f"died of signal {signal.SIGKILL}"


def test_a_fork_cannot_kill_its_parents_program():
    program = Program(WAITING)
    if (child := os.fork()) == 0:
        program.kill()
        os._exit(0)
    os.waitpid(child, 0)
    assert program.status(0.1) is None
    program.kill()


@pytest.mark.parametrize(
    ("platform", "typed"),
    [
        ("linux", r"""play 'C:\a.json' 'a&b' 'my games\' 'it'"'"'s' ''"""),
        ("win32", r'''play C:\a.json "a&b" "my games\\" "it's" ""'''),
    ],
)
def test_a_printed_command_is_quoted_for_the_users_shell(platform, typed, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert shell_command(["play", r"C:\a.json", "a&b", "my games\\", "it's", ""]) == typed

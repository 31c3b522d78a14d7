"""A run that is killed in the middle of any save ends as an unbroken one does."""

import shutil

from support.training import ITERATION, same_tensors, state_of, train_tiny

from gin_agents.model.checkpoint import open_checkpoint
from gin_env.storage import files


def test_the_same_command_finishes_what_a_kill_leaves(run, monkeypatch):
    def train(folder):
        flags = "--resume", "--steps", 3 * ITERATION
        assert train_tiny(folder, *flags, extra="checkpoint_minutes = 0") == 0
        return state_of(folder).tensors, open_checkpoint(folder).tensors

    # A kill lets no cleanup run, so it leaves the folder just as it is at that moment.
    def copy_and_replace(scratch, target):
        killed.append(shutil.copytree(run, run.with_name(f"killed-{len(killed)}")))
        return replace(scratch, target)

    killed, replace = [], files._replace
    with monkeypatch.context() as patch:
        patch.setattr(files, "_replace", copy_and_replace)
        unbroken = train(run)
    assert len(killed) >= 6
    for folder in killed:
        assert all(map(same_tensors, train(folder), unbroken)), folder.name

"""Programs written against the second release keep working."""

from importlib import import_module

from release import pinned

import gin_agents


def test_every_module_still_imports():
    for name in (pinned.DATA / "release-2-modules.txt").read_text().split():
        assert import_module(name).__doc__, name


def test_a_moved_module_is_the_very_one_that_does_its_job():
    assert import_module("gin_agents.learn.plan") is import_module("gin_agents.learn.runs.plan")
    assert gin_agents.learn.plan.Request

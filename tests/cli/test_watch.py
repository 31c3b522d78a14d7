import re

import pytest
from support.training import one_line_error

import gin_agents
from gin_agents.cli import main
from gin_env import Game


@pytest.fixture
def watch(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def run(arguments):
        assert main(["watch", *arguments.split()]) == 0
        return capsys.readouterr().out

    return run


def test_it_tells_the_seeds_round_with_the_policys_own_chances(watch):
    told, game = watch("easy expert --seed 3"), Game(seed=3)
    agents = gin_agents.load("easy"), gin_agents.load("expert")
    passing = agents[0].probabilities(game.view(0))[0, 106]
    assert f"pass {passing:.0%}" in re.search("Policy .*", told)[0]
    while not game.results:
        game.play(agents[game.to_move].choose(game.view(game.to_move)))
    assert told.count("Played") == len(game.rounds[0].moves)
    assert f"{game.results[0].points} point" in told
    assert not re.search(r"Policy .*\n +Played +Expert", told)


def test_a_round_without_a_seed_can_be_seen_again(watch):
    told = watch("random --rules tiny")
    assert watch(f"random --rules tiny --seed {re.search(r'seed ([0-9]+)', told)[1]}") == told


def test_a_search_shows_its_policy_and_the_delay_follows_each_move(watch, monkeypatch):
    monkeypatch.setattr("time.sleep", (pauses := []).append)
    told = watch("grandmaster expert --seed 0 --house max_turns=2 --delay 0.5")
    assert "Policy" in told
    assert pauses == [0.5] * told.count("Played")


@pytest.mark.parametrize("flag", ["--delay=-1", "--delay=nan", "--seed=-1", "--rules=tinny"])
def test_a_bad_flag_gets_one_line(flag, capsys):
    assert main(["watch", "simple", flag]) == 2
    assert flag.partition("=")[0][2:] in one_line_error(capsys)

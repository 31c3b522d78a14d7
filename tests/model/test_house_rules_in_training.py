"""Which rules a policy has met, and how the champion's play follows them."""

import pytest

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.model.checkpoint import open_checkpoint
from gin_agents.model.house_rules import untrained_rules
from gin_env import PRESETS, Rules
from gin_env.core.state import KNOCKED
from gin_env.game.rules import FULL_PRESETS


@pytest.mark.parametrize(
    ("policy", "rules", "beyond"),
    [
        *[("champion", rules, []) for rules in FULL_PRESETS.values()],
        ("champion", Rules(gin_bonus=100, knock_limit=30, next_dealer="winner"), []),
        ("champion", Rules(gin_bonus=1000, max_turns=5), ["gin_bonus", "max_turns"]),
        ("champion-2", PRESETS["oklahoma"], []),
        ("champion-2", PRESETS["classic"], ["box_bonus", "game_bonus", "shutout_doubles"]),
    ],
)
def test_rules_beyond_a_policys_training_are_named(policy, rules, beyond):
    assert untrained_rules(open_checkpoint(policy), rules) == beyond


def test_the_champion_waits_for_a_large_gin_bonus_and_knocks_for_a_small_one():
    champion = gin_agents.load("champion")

    def share_of_knocks(gin_bonus):
        endings = play_matches(champion, champion, 600, Rules(gin_bonus=gin_bonus)).endings
        return endings[:, KNOCKED].sum() / endings.sum()

    assert share_of_knocks(120) + 0.3 < share_of_knocks(5)

"""All that a search needs: three networks, and room to work."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.jit import compiled
from gin_env.core.state import VOID, Games, RulesRecord, ViewRecord, Views, blank_games, blank_views

from ..levels import shipped_checkpoint
from ..model.dense import Network
from ..model.hand_model import forward as hands
from ..model.hand_model.inputs import ANYONE, STYLES
from ..model.value import forward as appraisal
from ..model.value.equity import MOST_POINTS, Doubles, solve_match
from ..model.weights import (
    FORMAT,
    CheckpointError,
    check_features,
    player_network,
    policy_path,
    read_weights,
)
from .race import Race, new_race

Spec = str | Path

_SCRATCH = 256
CHAMPION = STYLES.index("champion")
_PLAYS_LIKE = {"grandmaster": "champion", "champion-1": "champion", "champion-2": "champion"}


class Searcher(NamedTuple):
    """One thread may use it at a time."""

    policy: Network
    hands: Network
    critic: Network
    margins: Doubles
    """How the critic's own rounds were won, from which `equity` is solved."""
    rival: NDArray[np.int64]
    """One number: the rival's style, from `style_of`."""
    equity: Doubles
    solved: NDArray[np.int64]
    """One number, which stands for the rules that `equity` holds."""
    games: Games
    """A sampled deal, and the copy of it that is being played."""
    views: Views
    scratch: Doubles
    race: Race


def style_of(rival: str) -> int:
    """The hand model's number for a built-in agent. Any other name stands for a person."""
    name = rival.strip().lower()
    name = _PLAYS_LIKE.get(name, name)
    return STYLES.index(name if name in STYLES else "anyone")


@compiled
def rival_style(searcher: Searcher, view: ViewRecord) -> int:
    """The rival is taken for a champion only until its own rounds show who it is."""
    return ANYONE if view.remembered and searcher.rival[0] == CHAMPION else searcher.rival[0]


def load_searcher(
    rival: str = "champion",
    policy: Spec = "champion",
    hand_model: Spec = shipped_checkpoint("hands"),  # noqa: B008
    critic: Spec = shipped_checkpoint("critic"),  # noqa: B008
) -> Searcher:
    """With work space of its own. A process reads each file once."""
    *networks, margins = _read(policy, hand_model, critic)
    return Searcher(
        networks[0].copy(),
        networks[1].copy(),
        networks[2].copy(),
        margins,
        rival=np.array([style_of(rival)], np.int64),
        equity=np.zeros((MOST_POINTS, MOST_POINTS, 2)),
        solved=np.zeros(1, np.int64),
        games=blank_games(2),
        views=blank_views(1),
        scratch=np.zeros(_SCRATCH),
        race=new_race(),
    )


@cache
def _read(
    policy: Spec, hand_model: Spec, critic: Spec
) -> tuple[Network, Network, Network, Doubles]:
    hands_file = read_weights(policy_path(hand_model), hands.FORMAT)
    critic_file = read_weights(policy_path(critic), appraisal.FORMAT)
    check_features(hands_file, hands.FEATURES)
    check_features(critic_file, appraisal.FEATURES)
    try:
        margins = np.array(critic_file.details["margins"], np.float64).reshape(VOID, MOST_POINTS)
    except (KeyError, TypeError, ValueError):
        raise CheckpointError(f"{critic_file.path} has damaged metadata") from None
    return (
        player_network(read_weights(policy_path(policy), FORMAT)),
        hands.pack_hands(hands_file.layers("network", hands.DESIGN, hands.sized_for(hands_file))),
        appraisal.pack_critic(
            critic_file.layers("network", appraisal.DESIGN, appraisal.sized_for(critic_file))
        ),
        margins,
    )


@compiled
def adopt_rules(searcher: Searcher, rules: RulesRecord) -> None:
    """Solve the match for these rules, unless `equity` holds them already."""
    key = int64(rules.target_score)
    for bonus in (rules.gin_bonus, rules.big_gin_bonus, rules.undercut_bonus):
        key = key << 10 | bonus
    for flag in (
        rules.knock_limit > 0,
        rules.upcard_sets_limit,
        rules.big_gin,
        rules.spades_double,
    ):
        key = key << 1 | flag
    if key != searcher.solved[0]:
        solve_match(searcher.margins, rules, searcher.scratch, searcher.equity)
        searcher.solved[0] = key

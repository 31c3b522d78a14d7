"""One rank's networks, games and optimisers, put together from a config."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from gin_env.errors import GinError
from gin_env.game.outcome import Ending

from ..agent import Agent
from ..model.checkpoint import prefixed
from ..model.layers import Design, Groups
from ..model.value.ppo_critic import Critic
from .config import Config
from .optimiser import Optimiser, Stopwatch
from .own_loss import OwnLoss
from .parallel.ranks import Ranks, has_feature
from .policies import make_policy
from .pool.pool import OPPONENT_COLUMNS, SNAPSHOTS, Pool
from .pool.snapshots import Snapshots
from .ppo import PPO, Rollout
from .search.trainer import SearchTrainer
from .selfplay import SelfPlay


class DivergedError(GinError):
    """A loss or a weight stopped being finite."""


def _precision(config: Config, device: torch.device) -> torch.dtype:
    if config.precision != "auto":
        return getattr(torch, config.precision)
    native = has_feature(device, "avx512_bf16")
    # A user's network may not bear the rounding, so it gets bfloat16 only by asking.
    return torch.bfloat16 if native and not config.network else torch.float32


class Learner:
    def __init__(self, config: Config, ranks: Ranks, *opponents: Agent) -> None:
        """`opponents` are the agents that the config names, in its order."""
        self.config, self.ranks, self.iterations = config, ranks, 0
        self.rng = np.random.default_rng([config.seed, ranks.rank])
        self.stopwatch = Stopwatch()
        self.decisions_per_iteration = config.horizon * config.games
        agents = dict(zip(config.agents, opponents, strict=True))
        self.pool = Pool(config.pool, agents, config.games, self.rng)
        self.selfplay = SelfPlay(
            config.rules, config.random_rules, config.reward, self.pool, self.rng
        )

        self.networks = nn.ModuleDict()
        self.optimisers: dict[str, Optimiser] = {}
        """Each optimiser, keyed by the prefix of its arrays in the run's saved state."""
        self.search: SearchTrainer | None = None
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.seed)
            self.policy = make_policy(config, ranks.device)
            self.critic = Critic(config.critic_width, OPPONENT_COLUMNS)
            if config.network:  # It may draw its weights from a generator that was not seeded.
                self.policy.network.load_state_dict(ranks.share(self.policy.network.state_dict()))
            optimiser = self._optimiser("optimiser", player=self.policy.network, critic=self.critic)
            if config.lookahead or config.search_share:
                parts = self.policy, self.selfplay, self._optimiser, self.rng
                self.search = SearchTrainer(config, *parts)
        self.ppo = PPO(
            config,
            self.policy,
            self.critic,
            self.selfplay,
            optimiser,
            Rollout(config.horizon, config.games, self.policy.choices),
            self.rng,
            lookahead=self.search.look_ahead if self.search and config.lookahead else None,
            own_loss=OwnLoss(config.loss) if config.loss else None,
        )
        self.snapshots = (
            Snapshots(self.policy.network, self.policy.agent) if SNAPSHOTS in config.pool else None
        )

    def _optimiser(self, name: str, **networks: nn.Module) -> Optimiser:
        self.networks.update(networks)
        modules = nn.ModuleDict(networks).to(self.ranks.device)
        precision = _precision(self.config, self.ranks.device)
        self.optimisers[name] = Optimiser(modules, precision, self.ranks.average, self.stopwatch)
        return self.optimisers[name]

    def iterate(self, progress: float) -> dict[str, float]:
        """Play, then learn. `progress` runs from 0 to 1. Return the mean of each figure."""
        policy_share = 1 - self.config.search_share
        with torch.random.fork_rng(devices=[]), np.errstate(all="ignore"):
            # So that dropout in a user's network is the same in a resumed run.
            torch.manual_seed(self.rng.integers(2**63))
            if self.search and progress >= policy_share:
                figures = self.search.iterate((progress - policy_share) / (1 - policy_share))
            else:
                self.ppo.collect()
                figures = self.ppo.update(self.iterations + 1, progress / policy_share)
                if self.search and self.config.lookahead:
                    figures |= self.search.keep_up()
        self.iterations += 1
        # Gradients are shared, so every rank comes to the same verdict.
        if not all(each.weights.isfinite().all() for each in self.optimisers.values()):
            raise DivergedError(f"the loss stopped being finite in update {self.iterations}")
        return figures

    def agent(self) -> Agent:
        return self.policy.agent()

    def designs(self) -> dict[str, Design]:
        """Each built-in network's design, keyed by the prefix of its arrays."""
        found = {name: getattr(each, "design", None) for name, each in self.networks.items()}
        return {name: design for name, design in found.items() if isinstance(design, Design)}

    def columns(self) -> Groups:
        return {k: v for design in self.designs().values() for k, v in design.groups.items()}

    def save_policy(self, path: Path, training: dict[str, Any]) -> None:
        """Write a checkpoint. It holds the search's networks once either has learnt anything."""
        extras = prefixed("critic", self.critic.state_dict())
        if self.search and self.search.has_learnt:
            extras |= prefixed("hands", self.networks["hands"].state_dict())
            extras |= prefixed("value", self.networks["value"].state_dict())
        self.policy.save(path, extras, training, self.columns())

    def state_dict(self) -> dict[str, np.ndarray]:
        """What this rank must save besides weights, optimisers and its generator."""
        return self.selfplay.state_dict() | (self.snapshots.state_dict() if self.snapshots else {})

    def take_snapshot(self) -> None:
        if self.snapshots:
            place = self.snapshots.take()
            self.pool.snapshots = self.snapshots.agents()
            # The snapshot that had this place is gone, and no opponent may change in mid-match.
            self.selfplay.restart(self.pool.games_against_snapshot(place))

    def rebuild(self) -> None:
        """Rebuild the snapshots' agents and the stakes, after `state_dict` has been restored."""
        if self.snapshots:
            self.pool.restore_snapshots(self.snapshots.agents())
        self.selfplay.solve_stakes()

    def take_figures(self) -> dict[str, float]:
        """How the latest iteration went on this rank. This clears its counts for the next."""
        endings, seconds = self.selfplay.endings, self.stopwatch.seconds
        total = sum(seconds.values())
        rate = self.decisions_per_iteration * self.ranks.count / total
        figures = self.policy.figures() | {"speed/decisions_per_second": rate}
        figures |= {f"time/{part}": spent / total for part, spent in seconds.items()}
        figures |= {f"pool/{name}": rate for name, rate in self.pool.take_win_rates().items()}
        if endings.any():
            shares = zip(Ending, endings / endings.sum(), strict=True)
            figures |= {f"endings/{kind}": share for kind, share in shares}
        endings[:] = 0
        seconds.clear()
        return figures

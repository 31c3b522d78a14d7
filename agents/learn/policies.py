"""The policy in training: the built-in networks, or a user's own. PPO treats both alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import fields
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gin_env.core import actions
from gin_env.core.cards import CARDS
from gin_env.game.match import Game
from gin_env.game.rules import require_full_game
from gin_env.game.view import as_views
from gin_env.observations import cards, encode
from gin_env.observations.cards_deck import (
    CARD_RANK,
    CARD_VALUE,
    DECK_WIDTH,
    HIDDEN_SHARE,
    RIVAL_HOLDS,
    UNSEEN,
)

from ..agent import Agent
from ..model.checkpoint import TensorFile, load_player, prefixed, save_checkpoint, write_tensors
from ..model.dense import Network
from ..model.layers import Groups
from ..model.policy import custom
from ..model.policy.agent import PolicyAgent
from ..model.policy.batch import input_buffers
from ..model.policy.design import CONTEXT_INPUTS, SUMMARY, Shape
from ..model.policy.inputs import BELIEFS, EXTENDS, HELD, MELDED, WANTED
from ..model.policy.network import BeliefNetwork, Player
from ..model.value.ppo_critic import Critic
from ..model.weights import FORMAT, CheckpointError
from .actors import BELIEF_STRIDE, BeliefSamples, Options, read_games
from .config import Config, ConfigError
from .optimiser import Optimiser
from .pool.pool import OPPONENT_COLUMNS, SELF, forget_each
from .selfplay import SelfPlay

Losses = dict[str, Tensor]


class MoveKinds(NamedTuple):
    """Where each kind of move lies among a policy's logits."""

    play_on: slice
    knock: slice
    leave: slice
    take: slice


class Policy(ABC):
    network: nn.Module
    inputs: tuple[np.ndarray, ...]
    """What `forward` takes, each as (steps + 1, games, ...)."""
    choices: int
    kinds: MoveKinds
    actor: Network
    """The built-in network in compiled code, with the weights that this rollout began with."""

    @abstractmethod
    def read(self, step: int, selfplay: SelfPlay) -> Options:
        """Run the policy for each game's mover, and keep its inputs for the update."""

    @abstractmethod
    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor | None]:
        """The logits, as (decisions, choices), and the value head's (decisions,) if it has one."""

    @abstractmethod
    def agent(self, network: Any = None, sample: bool = False) -> Agent:
        """An agent that plays the current weights, or those of `network`, which is a snapshot."""

    @abstractmethod
    def save(
        self, path: Path, extras: dict[str, Tensor], training: dict[str, Any], columns: Groups
    ) -> None: ...

    def side_losses(
        self, optimiser: Optimiser, minibatches: int, rng: np.random.Generator
    ) -> Iterator[Losses]:
        """The auxiliary losses for each minibatch, which are added to PPO's."""
        return repeat({})

    def figures(self) -> dict[str, float]:
        return {}


class BuiltInPolicy(Policy):
    network: Player
    choices = cards.SLOTS
    kinds = MoveKinds(
        play_on=slice(cards.KNOCK_SLOTS),
        knock=slice(cards.KNOCK_SLOTS, cards.LEAVE_SLOT),
        leave=slice(cards.LEAVE_SLOT, cards.TAKE_SLOT),
        take=slice(cards.TAKE_SLOT, cards.SLOTS),
    )

    def __init__(self, config: Config) -> None:
        self.network = Player(Shape(*(getattr(config, size.name) for size in fields(Shape))))
        self._rules, steps, games = config.rules, config.horizon + 1, config.games
        self.inputs = (*input_buffers(steps, games), np.zeros((steps, games, CONTEXT_INPUTS), "f"))
        # In pure self-play every opponent is alike, so the memory of earlier rounds is only noise.
        self._remembers = bool(config.init) or list(config.pool) != [SELF]
        self._options = Options(
            np.zeros((games, cards.SLOTS), np.float32),
            np.zeros((games, cards.SLOTS), np.int8),
            np.zeros((games, SUMMARY), np.float32),
            np.zeros((games, cards.CANDIDATES), np.float32),
        )
        shapes = (CARDS, DECK_WIDTH), (CONTEXT_INPUTS,), (CARDS, BELIEFS), (CARDS, BELIEFS)
        self._watched = BeliefSamples._make(
            np.zeros((steps, games // BELIEF_STRIDE, *shape), np.float32) for shape in shapes
        )

    def read(self, step: int, selfplay: SelfPlay) -> Options:
        if step == 0:
            self.actor = self.agent().network.copy()
        inputs = (each[step] for each in self.inputs)
        watched = BeliefSamples._make(each[step] for each in self._watched)
        games, views = selfplay.games, selfplay.views
        if not self._remembers:
            forget_each(views, np.arange(len(views)))
        rows, tables, contexts = inputs
        read_games(self.actor, games, views, step, self._options, rows, tables, contexts, watched)
        return self._options

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        logits, summaries = self.network.policy(*inputs)
        return logits.float(), self.network.policy["value_head"](summaries)[:, 0].float()

    def agent(self, network: Any = None, sample: bool = False) -> PolicyAgent:
        player = self.network if network is None else network
        return PolicyAgent(player, sample=sample, trained_on=self._rules)

    def save(
        self, path: Path, extras: dict[str, Tensor], training: dict[str, Any], columns: Groups
    ) -> None:
        save_checkpoint(path, self.network, extras, training, columns)

    def side_losses(
        self, optimiser: Optimiser, minibatches: int, rng: np.random.Generator
    ) -> Iterator[Losses]:
        watched = self._watched
        arrays = watched.deck_rows, watched.contexts, watched.truths
        order = rng.permutation(watched.contexts[:-1, :, 0].size)
        for rows in np.array_split(order, minibatches):
            batch = (optimiser.rows(each, rows) for each in arrays)
            yield {"losses/belief": belief_loss(self.network.belief, *batch)}

    def figures(self) -> dict[str, float]:
        watched = self._watched
        rows, beliefs, truths = watched.deck_rows[:4], watched.beliefs[:4], watched.truths[:4]
        unseen = rows[..., UNSEEN] > 0
        held = truths[..., HELD][unseen] > 0
        guesses: dict[str, np.ndarray] = {
            "beliefs/log_loss": beliefs[..., HELD][unseen],
            "beliefs/uniform_log_loss": rows[..., HIDDEN_SHARE][unseen] / 2,
        }
        return {
            name: float(-np.log(np.where(held, guess, 1 - guess).clip(1e-9)).mean())
            for name, guess in guesses.items()
        }


def belief_loss(
    belief: BeliefNetwork, deck_rows: Tensor, context: Tensor, targets: Tensor
) -> Tensor:
    """The log-loss of the beliefs. `deck_rows` and `targets` are (positions, 52 cards, columns)."""
    logits = belief(deck_rows, context)
    deck_rows, targets = deck_rows.flatten(0, 1), targets.flatten(0, 1)
    unseen, known = deck_rows[:, UNSEEN], deck_rows[:, RIVAL_HOLDS]
    # A card buried in the pile has a blank row, and the rival cannot want what they already hold.
    described = deck_rows[:, [CARD_RANK, CARD_VALUE]].any(1).float()
    counted = torch.empty_like(targets)
    counted[:, HELD], counted[:, MELDED] = unseen, unseen + known
    counted[:, WANTED] = counted[:, EXTENDS] = described - known
    return functional.binary_cross_entropy_with_logits(logits, targets, counted)


class CustomPolicy(Policy):
    choices = actions.ACTIONS
    kinds = MoveKinds(
        play_on=slice(actions.DISCARD, actions.KNOCK),
        knock=slice(actions.KNOCK, actions.DRAW),
        leave=slice(actions.DRAW, actions.PASS + 1, actions.PASS - actions.DRAW),
        take=slice(actions.TAKE, actions.TAKE + 1),
    )

    def __init__(self, config: Config, device: torch.device) -> None:
        self.config = config
        self.network = custom.build_network(config.network, config.network_args).to(device)
        example = _example_observations(config)
        _rehearse(self.network, torch.from_numpy(example).to(device))
        shape = (config.horizon + 1, config.games, *example.shape[1:])
        self.inputs = (np.zeros(shape, example.dtype),)
        self._no_summaries = np.zeros((config.games, SUMMARY), np.float32)

    def read(self, step: int, selfplay: SelfPlay) -> Options:
        seen = encode(selfplay.views, self.config.observation)
        self.inputs[0][step], masks = seen["observation"], seen["action_mask"]
        probabilities = custom.move_probabilities(self.network, seen["observation"], masks)
        legal = np.where(masks, np.arange(actions.ACTIONS, dtype=np.int8), cards.EMPTY)
        return Options(probabilities, legal, self._no_summaries, np.zeros_like(probabilities))

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor | None]:
        return custom.run_network(self.network.train(), *inputs)

    def agent(self, network: Any = None, sample: bool = False) -> Agent:
        player = self.network if network is None else network
        return custom.CustomAgent(player, self.config.observation, sample=sample)

    def save(
        self, path: Path, extras: dict[str, Tensor], training: dict[str, Any], columns: Groups
    ) -> None:
        config = self.config
        details = custom.custom_details(config.network, config.network_args, config.observation)
        tensors = prefixed("player", self.network.state_dict()) | extras
        write_tensors(path, FORMAT, tensors, details | {"columns": columns, "training": training})


def _example_observations(config: Config) -> np.ndarray:
    """Three openings, under the rules that give this run its longest observations."""
    rules = max(config.rules, key=lambda each: each.max_turns)
    views = [Game(rules, seed=seed).view(0) for seed in range(3)]
    return encode(as_views(views), config.observation)["observation"]


def _rehearse(network: nn.Module, batch: Tensor) -> None:
    """Play one position and learn from several, as a run will, but leave the weights alone."""
    name = type(network).__name__
    custom.run_network(network.eval(), batch[:1])
    logits, _ = custom.run_network(network, batch)
    if not logits.requires_grad:
        raise custom.NetworkError(f"the network {name} has no weights that its logits depend on")
    if logits.isnan().any():
        raise custom.NetworkError(f"the network {name} gives logits that are NaN")
    if any(each.dtype != torch.float32 for each in network.parameters()):
        raise custom.NetworkError(f"the network {name} must keep its weights as float32")
    with custom.blaming(f"the network {name} has no gradient"):
        logits.sum().backward()


def make_policy(config: Config, device: torch.device) -> Policy:
    for name in ("lookahead", "search_share"):
        if config.network and getattr(config, name):
            raise ConfigError(f"{name} is for the built-in network, so leave it out with network")
        for rules in config.rules if getattr(config, name) else ():
            require_full_game(rules, f"{name} needs the search, which")
    if config.network:
        return CustomPolicy(config, device)
    if config.network_args or not config.observation.startswith("cards"):
        raise ConfigError("observation and network_args are for your own network; set network too")
    return BuiltInPolicy(config)


def starting_from(config: Config, initial: TensorFile) -> Config:
    """`config` with the sizes of the checkpoint's networks, which are checked to fit."""
    sizes: dict[str, Any] = {}
    if width := critic_width(initial):
        sizes["critic_width"] = width
        initial.fill(Critic(width, OPPONENT_COLUMNS), "critic")
    if config.network:
        arguments, sizes["observation"] = custom.stored_settings(initial)
        sizes["network_args"] = config.network_args if arguments is None else arguments
        with torch.random.fork_rng(devices=[]):
            initial.fill(custom.build_network(config.network, sizes["network_args"]), "player")
    elif "network" in initial.details:
        raise CheckpointError(f"{initial.path} holds a user's network; name its class as network")
    else:
        sizes |= vars(load_player(initial).shape)
    if config.widen:
        widths = (name for name in sizes if name.endswith(("_width", "_depth")))
        sizes |= {name: max(sizes[name], getattr(config, name)) for name in widths}
    return config.updated(sizes)


def critic_width(file: TensorFile) -> int:
    """0 if it holds no critic, and then training begins with a new one."""
    return file.arrays.get("critic.first.bias", np.empty(0)).size

"""The policy in training: the built-in networks, or a user's own. PPO treats both alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gin_env.core import actions
from gin_env.core.cards import CARDS
from gin_env.game.match import Game
from gin_env.game.view import as_views
from gin_env.observations import cards, encode
from gin_env.observations.cards_deck import DECK_WIDTH, HIDDEN_SHARE, UNSEEN

from ...agent import Agent
from ...model.checkpoint import (
    FORMAT,
    CheckpointError,
    TensorFile,
    load_player,
    prefixed,
    save_checkpoint,
    write_tensors,
)
from ...model.policy import custom
from ...model.policy.agent import PolicyAgent
from ...model.policy.batch import input_buffers
from ...model.policy.forward import SUMMARY
from ...model.policy.inputs import BELIEFS, HELD
from ...model.policy.network import Player
from ...model.value.ppo_critic import Critic
from ...model.weights import Shape
from ..config import Config, ConfigError
from .actors import BELIEF_STRIDE, BeliefSamples, Options, read_games
from .losses import Figures, MoveKinds, belief_loss
from .minibatches import Minibatches
from .selfplay import SelfPlay


class Policy(ABC):
    network: nn.Module
    inputs: tuple[np.ndarray, ...]
    """What `forward` takes, by step and game."""
    choices: int
    kinds: MoveKinds

    @abstractmethod
    def read(self, step: int, selfplay: SelfPlay) -> Options:
        """Weigh each mover's choices, and keep the inputs. Weights change only before step 0."""

    @abstractmethod
    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor | None]:
        """A logit for each choice, and perhaps a guess at the return."""

    @abstractmethod
    def agent(self) -> Agent: ...

    @abstractmethod
    def save(self, path: Path, extras: dict[str, Tensor], training: dict[str, Any]) -> None: ...

    def side_losses(self, minibatches: Minibatches) -> Iterator[Figures]:
        """For each minibatch, what the network learns besides PPO."""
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
        self.network = Player(Shape(config.belief_width, config.card_width, config.table_width))
        steps, games = config.horizon + 1, config.games
        self.inputs = input_buffers(steps, games)
        self._options = Options(
            np.zeros((games, cards.SLOTS), np.float32),
            np.zeros((games, cards.SLOTS), np.int8),
            np.zeros((games, SUMMARY), np.float32),
        )
        watched = (steps, games // BELIEF_STRIDE, CARDS)
        self._watched = BeliefSamples._make(
            np.zeros((*watched, width), np.float32) for width in (DECK_WIDTH, BELIEFS, BELIEFS)
        )

    def read(self, step: int, selfplay: SelfPlay) -> Options:
        if step == 0:
            self._actor = self.agent().network
        rows, tables = (each[step] for each in self.inputs)
        watched = BeliefSamples._make(each[step] for each in self._watched)
        games, views = selfplay.games, selfplay.views
        read_games(self._actor, games, views, step, self._options, rows, tables, watched)
        return self._options

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        logits, summaries = self.network.policy(*inputs)
        return logits.float(), self.network.policy.value_head(summaries)[:, 0].float()

    def agent(self) -> PolicyAgent:
        return PolicyAgent(self.network)

    def save(self, path: Path, extras: dict[str, Tensor], training: dict[str, Any]) -> None:
        save_checkpoint(path, self.network, extras, training)

    def side_losses(self, minibatches: Minibatches) -> Iterator[Figures]:
        for batch in minibatches.shuffled(self._watched.deck_rows[:-1], self._watched.truths[:-1]):
            deck_rows, truths = (each.flatten(0, 1) for each in batch)
            yield {"losses/belief": belief_loss(self.network.belief, deck_rows, truths)}

    def figures(self) -> dict[str, float]:
        rows, beliefs, truths = (each[:4] for each in self._watched)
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


class CustomPolicy(Policy):
    choices = actions.ACTIONS
    kinds = MoveKinds(
        play_on=slice(actions.DISCARD, actions.KNOCK),
        knock=slice(actions.KNOCK, actions.DRAW),
        leave=slice(actions.DRAW, actions.PASS + 1, actions.PASS - actions.DRAW),
        take=slice(actions.TAKE, actions.TAKE + 1),
    )

    def __init__(self, config: Config) -> None:
        self.config = config
        self.network = custom.build_network(config.network, config.network_args)
        example = _example_observations(config)
        _rehearse(self.network, example)
        shape = (config.horizon + 1, config.games, *example.shape[1:])
        self.inputs = (np.zeros(shape, example.dtype),)
        self._no_summaries = np.zeros((config.games, SUMMARY), np.float32)

    def read(self, step: int, selfplay: SelfPlay) -> Options:
        seen = encode(selfplay.views, self.config.observation)
        self.inputs[0][step], masks = seen["observation"], seen["action_mask"]
        probabilities = custom.move_probabilities(self.network, seen["observation"], masks)
        legal = np.where(masks, np.arange(actions.ACTIONS, dtype=np.int8), cards.EMPTY)
        return Options(probabilities, legal, self._no_summaries)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor | None]:
        return custom.run_network(self.network.train(), *inputs)

    def agent(self) -> Agent:
        return custom.CustomAgent(self.network, self.config.observation)

    def save(self, path: Path, extras: dict[str, Tensor], training: dict[str, Any]) -> None:
        config = self.config
        details = custom.custom_details(config.network, config.network_args, config.observation)
        tensors = prefixed("player", self.network.state_dict()) | extras
        write_tensors(path, FORMAT, tensors, details | {"training": training})


def _example_observations(config: Config) -> np.ndarray:
    """Three openings, under the rules that give this run its longest observations."""
    rules = max(config.rules, key=lambda each: each.max_turns)
    views = [Game(rules, seed=seed).view(0) for seed in range(3)]
    return encode(as_views(views), config.observation)["observation"]


def _rehearse(network: nn.Module, observations: np.ndarray) -> None:
    """Play one position and learn from several, as a run will, but leave the weights alone."""
    name, batch = type(network).__name__, torch.from_numpy(observations)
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


def make_policy(config: Config) -> Policy:
    if config.network:
        return CustomPolicy(config)
    if config.network_args or not config.observation.startswith("cards"):
        raise ConfigError("observation and network_args are for your own network; set network too")
    return BuiltInPolicy(config)


def check_network(config: Config) -> None:
    """Refuse a network that cannot be trained, before a run has touched anything."""
    with torch.random.fork_rng(devices=[]):
        make_policy(config.updated({"horizon": 1, "minibatches": 1}))


def starting_from(config: Config, initial: TensorFile) -> Config:
    """`config` with the sizes of the checkpoint's networks, which are checked to fit."""
    if "critic.first.bias" not in initial.tensors:
        raise CheckpointError(f"{initial.path} holds no critic, so training cannot start there")
    sizes: dict[str, Any] = {"critic_width": initial.tensors["critic.first.bias"].numel()}
    if config.network:
        custom.load_custom(initial, config.network, config.init, sample=False)
        sizes["network_args"], sizes["observation"] = custom.stored_settings(initial)
    elif "network" in initial.details:
        raise CheckpointError(f"{initial.path} holds a user's network; name its class as network")
    else:
        sizes |= vars(load_player(initial).shape)
    config = config.updated(sizes)
    initial.fill(Critic(config.critic_width), "critic")
    return config

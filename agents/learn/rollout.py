"""Collecting experience: the current policy plays both seats, or one against a frozen agent."""

import numpy as np
import torch

from gin_env.core.cards import CARDS
from gin_env.core.jit import compiled
from gin_env.core.legal import is_legal
from gin_env.core.state import VIEW, Views
from gin_env.core.view import observe_movers
from gin_env.game.view import View
from gin_env.observations import cards
from gin_env.observations.cards_deck import DECK_WIDTH

from ..agent import Agent
from ..faults import MoveError, ask
from ..model.critic import CRITIC_INPUTS, Critic
from ..model.hidden import FACTS, IS_FROZEN, LUCK_FEATURES
from ..model.inference import Reading, input_buffers, read, sample_slots
from ..model.inputs import BELIEFS
from ..model.network import SUMMARY, Player
from .selfplay import Integers, Tables
from .stopwatch import Stopwatch

# A hand changes slowly, so beliefs learn from only one decision in this many.
BELIEF_STRIDE = 16
FROZEN_SEAT = 1


class Rollout:
    """Preallocated buffers, by step and game. Some hold one more step, to bootstrap from."""

    def __init__(self, steps: int, games: int) -> None:
        def floats(*shape: int) -> np.ndarray:
            return np.zeros(shape, np.float32)

        self.rows, self.table_rows = input_buffers(steps + 1, games)
        self.critic_inputs = floats(steps + 1, games, CRITIC_INPUTS)
        self.luck_features = floats(steps + 1, games, LUCK_FEATURES)
        self.allowed = np.zeros((steps, games, cards.SLOTS), np.bool_)
        self.slots = np.zeros((steps, games), np.int64)
        self.learners = np.ones((steps, games), np.bool_)
        """False where the frozen agent moved."""
        self.chances, self.rewards, self.carries, self.luck = floats(4, steps, games)
        self.values = floats(steps + 1, games)
        watched = games // BELIEF_STRIDE
        self.deck_rows = floats(steps, watched, CARDS, DECK_WIDTH)
        self.belief_targets, self.beliefs = floats(2, steps, watched, CARDS, BELIEFS)
        self._observations = floats(games, cards.SIZE)

    def collect(
        self,
        tables: Tables,
        player: Player,
        critic: Critic,
        opponent: Agent | None,
        rng: np.random.Generator,
        stopwatch: Stopwatch,
    ) -> None:
        steps, games = self.slots.shape
        everyone = np.arange(games)
        for step in range(steps):
            movers = tables.movers()
            reading = self._read(step, tables, player, stopwatch)
            tables.summaries[everyone, movers] = reading.summaries
            self._watch(step, tables, reading)
            slots = self.slots[step] = sample_slots(reading.chances, rng)
            self.chances[step] = reading.chances[everyone, slots]
            self.allowed[step] = reading.slot_actions != cards.EMPTY
            actions = reading.slot_actions[everyone, slots].astype(np.int64)
            if opponent is not None:
                self.learners[step] = movers != FROZEN_SEAT
                self.critic_inputs[step, :, IS_FROZEN] = movers == FROZEN_SEAT
                _let_play(opponent, tables, np.flatnonzero(movers == FROZEN_SEAT), actions, rng)
            tables.play(actions, self.luck_features[step], self.rewards[step], self.carries[step])
            stopwatch.lap("games")
        self._read(steps, tables, player, stopwatch)
        if opponent is not None:
            self.critic_inputs[steps, :, IS_FROZEN] = tables.movers() == FROZEN_SEAT
        self._appraise(critic)
        stopwatch.lap("inference")

    def _read(self, step: int, tables: Tables, player: Player, stopwatch: Stopwatch) -> Reading:
        inputs = self.critic_inputs[step]
        tables.describe(self._observations, inputs)
        stopwatch.lap("features")
        reading = read(player, self._observations, self.rows[step], self.table_rows[step])
        inputs[:, FACTS : FACTS + SUMMARY] = reading.summaries
        inputs[:, FACTS + SUMMARY :] = tables.summaries[np.arange(len(inputs)), 1 - tables.movers()]
        stopwatch.lap("inference")
        return reading

    def _watch(self, step: int, tables: Tables, reading: Reading) -> None:
        watched = np.arange(self.deck_rows.shape[1]) * BELIEF_STRIDE
        watched += (step + watched // BELIEF_STRIDE) % BELIEF_STRIDE
        deck_section = self._observations[watched, : cards.HAND_START]
        self.deck_rows[step] = deck_section.reshape(-1, CARDS, DECK_WIDTH)
        self.beliefs[step] = reading.beliefs[watched]
        tables.belief_targets(watched, self.belief_targets[step])

    @torch.inference_mode()
    def _appraise(self, critic: Critic) -> None:
        device = critic.head.bias.device
        values, luck = critic(
            torch.from_numpy(self.critic_inputs).to(device),
            torch.from_numpy(self.luck_features).to(device),
        )
        self.values[:], self.luck[:] = values.cpu().numpy(), luck[:-1].cpu().numpy()


def _let_play(
    opponent: Agent, tables: Tables, indices: Integers, actions: Integers, rng: np.random.Generator
) -> None:
    if len(indices):
        views = np.zeros(len(indices), VIEW)
        observe_movers(tables.games, indices, views)
        actions[indices] = chosen = ask(opponent, views, rng)
        wrong = _first_illegal(views, chosen)
        if wrong < len(views):
            objection = View(views[wrong : wrong + 1]).objection(chosen[wrong])
            raise MoveError(opponent.name, objection)


@compiled
def _first_illegal(views: Views, actions: Integers) -> int:
    for index in range(len(views)):
        if not is_legal(views[index].table, views[index].hand, actions[index]):
            return index
    return len(views)

"""A trained network as an `Agent`. It runs in compiled code, and needs no torch."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike

from gin_env.core.actions import ACTIONS
from gin_env.core.cards import CARDS
from gin_env.core.state import Views
from gin_env.game.rules import Rules
from gin_env.game.view import ViewsLike, as_views
from gin_env.observations import cards
from gin_env.storage.jsontext import printable

from ...agent import Actions, Agent, AgentError
from ..dense import Floats
from ..weights import FORMAT, CheckpointError, Weights, player_network, policy_path, read_weights
from .batch import Reading, best_moves, read_views, sample_slots
from .forward import pack_player
from .inputs import HELD, WANTED
from .observed import stakes_shown

if TYPE_CHECKING:
    from .network import Player

_NO_OBSERVATIONS = np.zeros((0, cards.SIZE_V3), np.float32)


def view_records(views: ViewsLike) -> Views:
    """The views as a contiguous array, so that each kernel is compiled for one layout only."""
    return cast(Views, np.ascontiguousarray(as_views(views)))


class PolicyAgent(Agent):
    """Plays its likeliest move, or with `sample` draws one from the policy.

    Each method gives a row for each view. A `Player`'s weights are taken as they are now.
    """

    def __init__(
        self,
        player: "Player | Weights",
        name: str = "policy",
        sample: bool = False,
        trained_on: Iterable[Rules] = (),
    ) -> None:
        """`trained_on` are the rules in a `Player`'s config. A file names its own."""
        self._source, self.name, self.sample = player, name, sample
        if isinstance(player, Weights):
            self.network = player_network(player)
        else:
            state = {key: each.numpy(force=True) for key, each in player.state_dict().items()}
            self.network = pack_player(state, trained_on)

    @cached_property
    def player(self) -> "Player":
        """The same networks in PyTorch."""
        from ..checkpoint import load_player

        return load_player(self._source) if isinstance(self._source, Weights) else self._source

    def act(self, views: ViewsLike, rng: np.random.Generator) -> Actions:
        if self.sample:
            return self._pick(self._read(view_records(views)), rng)
        records = view_records(views)
        actions = np.empty(len(records), np.int64)
        best_moves(self.network.copy(), records, actions)
        return self._checked(actions)

    def act_on_observations(
        self, observations: ArrayLike, rng: np.random.Generator | None = None
    ) -> Actions:
        """Play from the environment's `cards` encoding: one observation, or a batch of them.

        Only `cards-v3` has the memory. With an earlier version, it plays as in a first round.
        The encoding shows only part of the scoring, so give `act` the views under house rules.
        """
        batch = np.array(observations, np.float32, order="C")
        if batch.shape[-1:] not in [each.space(Rules()).shape for each in cards.ENCODINGS]:
            raise AgentError(f"{self.name} reads the cards encoding, not shape {batch.shape}")
        flat = batch.reshape(-1, batch.shape[-1])
        ids = flat[:, cards.IDS_START : cards.SLOTS_START]
        if not np.isfinite(flat).all() or not np.isin(ids, range(cards.EMPTY, CARDS)).all():
            raise AgentError(f"{self.name} needs cards observations as given, not rescaled")
        flat = np.pad(flat, [(0, 0), (0, cards.SIZE_V3 - flat.shape[1])])
        reading = self._read(stakes_shown(flat), flat)
        return self._pick(reading, rng or np.random.default_rng()).reshape(batch.shape[:-1])[()]

    def chances(self, views: ViewsLike) -> Floats | None:
        return self.probabilities(views) if self.sample else None

    def probabilities(self, views: ViewsLike) -> Floats:
        """(views, 108): the policy's probability of each action id."""
        return self.probabilities_and_values(views)[0]

    def values(self, views: ViewsLike) -> Floats:
        """(views,): this round's expected reward, in the units that the policy trained on."""
        return self.probabilities_and_values(views)[1]

    def probabilities_and_values(self, views: ViewsLike) -> tuple[Floats, Floats]:
        reading = self._read(view_records(views))
        # An empty slot's action is -1, so its zero goes to the spare last column.
        by_action = np.zeros((len(reading.values), ACTIONS + 1), np.float32)
        np.put_along_axis(by_action, reading.slot_actions, reading.probabilities, 1)
        return by_action[:, :ACTIONS].copy(), reading.values

    def beliefs(self, views: ViewsLike) -> Floats:
        """(views, 52): for each card id, the chance that the rival holds it."""
        return self.read(views).beliefs[:, :, HELD]

    def danger(self, views: ViewsLike) -> Floats:
        """(views, 52): the chance that the rival would meld a card that is in hand or unseen."""
        return self.read(views).beliefs[:, :, WANTED]

    def read(self, views: ViewsLike) -> Reading:
        return self._read(view_records(views), all_cards=True)

    def _read(
        self, views: Views, observations: Floats = _NO_OBSERVATIONS, all_cards: bool = False
    ) -> Reading:
        reading = Reading.empty(len(views))
        read_views(self.network.copy(), views, observations, all_cards, reading)
        return reading

    def _pick(self, reading: Reading, rng: np.random.Generator) -> Actions:
        probabilities = reading.probabilities
        slots = sample_slots(probabilities, rng) if self.sample else probabilities.argmax(1)
        return self._checked(reading.slot_actions[np.arange(len(slots)), slots].astype(np.int64))

    def _checked(self, actions: Actions) -> Actions:
        if cards.EMPTY in actions.tolist():
            raise AgentError(f"{self.name} was asked to move for a seat that has no move")
        return actions


def load_policy(spec: str | os.PathLike[str], sample: bool = False) -> PolicyAgent:
    """Load a level by its name, or a checkpoint by its path.

    A user's own network, `CHECKPOINT@file.py:Class`, is imported, and has the same `act`, `choose`,
    `probabilities` and `values`.
    """
    if isinstance(spec, str) and (named := _with_network(spec)):
        from ..checkpoint import open_checkpoint
        from .custom import load_custom

        return cast(PolicyAgent, load_custom(open_checkpoint(named[0]), named[1], spec, sample))
    file = read_weights(policy_path(spec), FORMAT)
    match file.details.get("network"):
        case {"class": str(target)}:
            raise CheckpointError(
                f"{spec} needs the code of its own network. If you trust that code, "
                f"name it: {spec}@{printable(target, 300)}"
            )
    return PolicyAgent(file, str(spec), sample)


def _with_network(spec: str) -> tuple[str, str] | None:
    """The two parts of `CHECKPOINT@file.py:Class`. Either path may hold an @ of its own."""

    def exists(path: str) -> bool:
        return os.path.isfile(policy_path(path))  # noqa: PTH113 (Path's own can raise)

    marks = [at for at, mark in enumerate(spec) if mark == "@" and at and exists(spec[:at])]
    return (spec[: marks[-1]], spec[marks[-1] + 1 :]) if marks and not exists(spec) else None

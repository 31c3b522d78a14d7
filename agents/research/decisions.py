"""A block of matches as a table, with a row for each of an agent's decisions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from gin_env.core.cards import BIT
from gin_env.core.state import NOBODY, Views
from gin_env.core.stepping import NO_ENDING
from gin_env.game.notation import CARD_NAMES
from gin_env.game.view import View
from gin_env.observations import encode

from ..agent import Actions, Agent
from ..arena.play.referee import Block, Referee, play_together
from ..arena.play.seating import Seating
from ..faults import ask
from ..model.policy.agent import PolicyAgent
from ..model.policy.batch import sample_slots
from ..search.agent import SearchAgent


@dataclass(frozen=True)
class DecisionsJob:
    """With one agent, it plays itself, and both seats' decisions are rows."""

    specs: tuple[str, ...]
    block: Block
    observation: str
    text: bool
    pairing = 0

    @property
    def names(self) -> tuple[str, str]:
        return self.specs[0], self.specs[-1]

    def play(self, seating: Seating, report: Callable[[float], None]) -> pa.Table:
        """The rows are by match, and then in the order of play."""
        scribe = _Scribe(self, seating.agents(self.pairing, 0, self.names, self.names))
        play_together([scribe])
        return scribe.table()


def _decide(agent: Agent, views: Views, rng: np.random.Generator) -> tuple[Actions, dict[str, Any]]:
    """The agent's moves, and whichever columns it can give besides."""
    if isinstance(agent, SearchAgent):
        actions, values = agent.moves_and_chances(views, rng)
        return actions, {"value": values[np.arange(len(views)), actions], "action_values": values}
    if isinstance(agent, PolicyAgent):
        probabilities, values = agent.probabilities_and_values(views)
        actions = sample_slots(probabilities, rng) if agent.sample else probabilities.argmax(1)
        return actions, {"probabilities": probabilities, "value": values}
    methods = {"probabilities": "probabilities", "value": "values"}  # Of a user's own network.
    given = {
        key: getattr(agent, name)(views) for key, name in methods.items() if hasattr(agent, name)
    }
    return ask(agent, views, rng), {key: each for key, each in given.items() if each is not None}


class _Scribe(Referee):
    """A referee that notes each decision, with the hidden cards as labels."""

    def __init__(self, job: DecisionsJob, agents: Sequence[Agent]) -> None:
        super().__init__(job.block, agents, job.names)
        self._job = job
        self._batches: dict[str, list[Any]] = defaultdict(list)
        self._texts: list[pa.Array] = []
        self._first_seats_points = np.zeros((len(self), job.block.rules.max_rounds), np.int16)

    def _match_seeds(self) -> list[int]:
        """A seed for each match, since on a shared deal a policy would only repeat its moves."""
        return [2 * seed + half for seed in self.block.pair_seeds() for half in range(2)]

    def _ask(self, side: int, indices: Actions, views: Views) -> Callable[[], Actions]:
        if side == 1 and len(self._job.specs) > 1:
            return super()._ask(side, indices, views)
        seats = views["seat"].copy()
        columns = encode(views, self._job.observation) | {
            "match": indices.copy(),
            "round": views["rounds"].copy(),
            "seat": seats,
            "rival_hand": self._games["hands"][indices, 1 - seats],
        }
        if self._job.text:
            texts = [View(views[at : at + 1]).to_text() for at in range(len(views))]
            self._texts.append(pa.array(texts))
        actions, given = _decide(self._agents[side], views, self._generators[side])
        for name, column in (columns | given | {"action": actions}).items():
            self._batches[name].append(column)
        return lambda: actions

    def _apply(self, side: int, indices: Actions, actions: Actions) -> None:
        super()._apply(side, indices, actions)
        reports = self._reports[: len(indices)]
        for place in (reports["ending"] != NO_ENDING).nonzero()[0]:
            index, sign = indices[place], -1 if reports["scorer"][place] else 1
            finished = self._games["rounds"][index] - 1
            self._first_seats_points[index, finished] = sign * reports["points"][place]

    def table(self) -> pa.Table:
        """Every agent gets the same columns and types, so that a folder of files reads as one."""
        order = np.argsort(np.concatenate(self._batches["match"]), kind="stable")
        places = np.split(order.argsort(), np.cumsum([*map(len, self._batches["match"])])[:-1])
        rows = {name: _scattered(self._batches.pop(name), places) for name in [*self._batches]}
        count, matches, seats = len(order), rows["match"], rows["seat"]
        winners = self._games["winner"][matches]
        points = self._first_seats_points[matches, rows["round"]] * (1 - 2 * seats)
        texts = pa.concat_arrays(self._texts).take(order) if self._texts else None
        values = rows.get("value")
        columns = {
            "match": matches + self.block.match_numbers.start,
            "round": rows["round"] + 1,
            "seat": seats,
            "text": pa.nulls(count, pa.string()) if texts is None else texts,
            "observation": _fixed_lists(rows["observation"]),
            "action_mask": _fixed_lists(rows["action_mask"]),
            "action": rows["action"].astype(np.int64),
            "probabilities": _float_lists(rows.get("probabilities"), count),
            "value": pa.nulls(count, pa.float32()) if values is None else _floats(values),
            "round_points": points,
            "won": pa.array(winners == seats, mask=winners == NOBODY),
            "rival_hand": _card_lists(rows["rival_hand"]),
            "action_values": _float_lists(rows.get("action_values"), count),
        }
        return pa.table(columns)


def _scattered(batches: list[np.ndarray], places: list[np.ndarray]) -> np.ndarray:
    """The batches' rows, each at its place, with half the copying of joining and sorting them."""
    rows = np.empty((sum(map(len, places)), *batches[0].shape[1:]), batches[0].dtype)
    for batch, place in zip(batches, places, strict=True):
        rows[place] = batch
    return rows


def _fixed_lists(rows: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(rows.ravel(), rows[0].size)


def _floats(values: np.ndarray) -> pa.Array:
    """NaN becomes null."""
    flat = values.astype(np.float32, copy=False).ravel()
    return pa.array(flat, from_pandas=bool(np.isnan(flat).any()))


def _float_lists(rows: np.ndarray | None, count: int) -> pa.Array:
    """A column of lists. Their size is not fixed, since many readers fail on a null fixed list."""
    if rows is None:
        return pa.nulls(count, pa.list_(pa.float32()))
    offsets = np.arange(count + 1, dtype=np.int32) * rows.shape[1]
    return pa.ListArray.from_arrays(offsets, _floats(rows))


def _card_lists(bitboards: np.ndarray) -> pa.Array:
    held = bitboards[:, None] & BIT != 0
    offsets = np.append(0, held.sum(1).cumsum()).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pa.array(CARD_NAMES).take(held.nonzero()[1]))

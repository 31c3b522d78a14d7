"""What the trainers of the search's two networks share: settings, a schedule, and saving."""

import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from torch import Tensor

from gin_env.core.state import Games
from gin_env.errors import GinError
from gin_env.game.rules import PRESETS, Rules
from gin_env.game.seeding import new_games
from gin_env.storage.files import write_atomically

from ...model.checkpoint import prefixed, write_tensors
from ...model.modules import Layers
from ..ppo.optimiser import Optimiser

# The champion's own blend.
RULES = [PRESETS[name] for name in ["standard"] * 12 + ["oklahoma"] * 2 + ["eaai", "straight"]]
_WARM_UP_STEPS = 100
_REPORTS = 20


@dataclass(frozen=True)
class Fit:
    steps: int
    seed: int
    learning_rate: float
    policy: str
    """The player that the network learns about."""
    init: str = ""
    """A file of the same network to go on from."""


def mixed_games(rules: Sequence[Rules], count: int, rng: np.random.Generator) -> Games:
    """An equal run of games under each of the rules."""
    streams = rng.integers(2**64, size=(len(rules), count // len(rules)), dtype=np.uint64)
    parts = [new_games(*each) for each in zip(rules, streams, strict=True)]
    return np.concatenate(parts, dtype=parts[0].dtype)  # type: ignore[return-value]


def fit(
    network: Layers,
    losses: Iterator[Mapping[str, Tensor]],
    settings: Fit,
    out: Path,
    label: str,
    details: dict[str, Any],
) -> None:
    """Lower the sum of `losses`, saving `out` at each report, with its settings beside it."""
    optimiser, started = Optimiser(network), time.process_time()
    totals: Counter[str] = Counter()
    every = max(settings.steps // _REPORTS, 1)
    for step, parts in zip(range(1, settings.steps + 1), losses, strict=False):
        sum(parts.values()).backward()  # type: ignore[union-attr]
        share = min(step / _WARM_UP_STEPS, 1.01 - step / settings.steps)
        optimiser.step(settings.learning_rate * share, 0.01)
        totals.update({name: loss.item() for name, loss in parts.items()} | {"steps": 1})
        if step % every and step < settings.steps:
            continue
        steps = totals.pop("steps")
        means = {name: total / steps for name, total in totals.items()}
        if not np.isfinite(list(means.values())).all():
            raise GinError(f"the loss stopped being finite by step {step:,}")
        spent = {"steps": step, "core_seconds": round(time.process_time() - started)}
        training = {"config": asdict(settings), "spent": spent, "losses": means}
        tensors = prefixed("network", network.state_dict())
        write_tensors(
            out, label, tensors, details | {"columns": network.design.groups, "training": training}
        )
        write_atomically(out.with_suffix(".toml"), tomli_w.dumps(asdict(settings)))
        figures = ", ".join(f"{name} {mean:.4f}" for name, mean in means.items())
        print(f"{step / settings.steps:4.0%} {figures}", file=sys.stderr, flush=True)
        totals.clear()

"""From what the user asked for to a checked plan, before anything is started or overwritten."""

import shutil
import time
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gin_env.errors import GinError
from gin_env.storage.files import write_atomically

from ..model.checkpoint import (
    POLICY_FILE,
    CheckpointError,
    TensorFile,
    load_player,
    open_checkpoint,
)
from ..model.critic import Critic
from ..registry import load
from .config import DEFAULT_MINUTES, Config, ConfigError
from .saving import read_state

RUNS = Path("runs")
STATE_FILE = "state.safetensors"
CONFIG_FILE = "config.toml"
SNAPSHOTS = "snapshots"
EVENTS = "tensorboard"
_RUN_CONTENTS = (STATE_FILE, POLICY_FILE, SNAPSHOTS, EVENTS, CONFIG_FILE)
_FREE_ON_RESUME = {"steps", "minutes", "checkpoint_minutes", "evaluations", "evaluation_matches"}


@dataclass(frozen=True)
class Request:
    out: Path | None = None
    """By default a new folder in `runs/`, or with `resume` the latest one."""
    config_file: Path | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    """These win over the file's."""
    resume: bool = False
    overwrite: bool = False
    ranks: int | None = None
    device: str = "cpu"


@dataclass(frozen=True)
class Plan:
    folder: Path
    config: Config
    state: TensorFile | None = None
    """The run to resume."""
    initial: TensorFile | None = None
    """The checkpoint to start from."""


def make_plan(request: Request, cleanup: ExitStack) -> Plan:
    """Check the request and claim its folder, which stays locked until `cleanup` closes."""
    plan = _resumed(request, cleanup) if request.resume else _fresh(request, cleanup)
    for leftover in plan.folder.glob(".*.safetensors.*.tmp"):
        leftover.unlink()
    write_atomically(plan.folder / CONFIG_FILE, plan.config.to_toml())
    return plan


def _configured(base: Config, request: Request) -> Config:
    config = base.updated_from_file(request.config_file) if request.config_file else base
    config = config.updated(request.settings)
    if config.opponent:
        load(config.opponent).close()
    return config if config.steps or config.minutes else replace(config, minutes=DEFAULT_MINUTES)


def _fresh(request: Request, cleanup: ExitStack) -> Plan:
    config, initial = _configured(Config(), request), None
    if config.init:
        initial = open_checkpoint(config.init)
        if "critic.first.bias" not in initial.tensors:
            raise CheckpointError(f"{initial.path} holds no critic, so training cannot start there")
        widths = {"critic_width": initial.tensors["critic.first.bias"].numel()}
        config = config.updated(vars(load_player(initial).shape) | widths)
        initial.fill(Critic(config.critic_width), "critic")
    folder = request.out or RUNS / time.strftime("%Y%m%d-%H%M%S")
    _lock(folder, cleanup)
    existing = [folder / name for name in _RUN_CONTENTS if (folder / name).exists()]
    if existing and not request.overwrite:
        raise GinError(
            f"{folder} already holds a run ({existing[0].name}); "
            "use --resume, --overwrite or another --out"
        )
    for path in existing:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return Plan(folder, config, initial=initial)


def _resumed(request: Request, cleanup: ExitStack) -> Plan:
    folder = request.out or _latest_run()
    if not (folder / STATE_FILE).is_file():
        raise GinError(f"nothing to resume: {folder} has no {STATE_FILE}")
    _lock(folder, cleanup)
    state = read_state(folder / STATE_FILE)
    saved = Config().updated(state.details["config"])
    config = _configured(saved, request)
    before = saved.to_json()
    for name, value in config.to_json().items():
        if value != before[name] and name not in _FREE_ON_RESUME:
            raise ConfigError(
                f"cannot resume with {name} = {value!r}: the run has {before[name]!r}. "
                "Use --init to start a new run from its weights"
            )
    return Plan(folder, config, state=state)


def _latest_run() -> Path:
    states = list(RUNS.glob(f"*/{STATE_FILE}"))
    if not states:
        raise GinError(f"nothing to resume in {RUNS}/; name the run's folder with --out")
    return max(states, key=lambda path: path.stat().st_mtime).parent


def _lock(folder: Path, cleanup: ExitStack) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        cleanup.enter_context(FileLock(folder / ".lock", timeout=0))
    except Timeout:
        raise GinError(f"another process is training in {folder}") from None
    except OSError as error:
        raise GinError(f"cannot use {folder} as the run's folder: {error.strerror}") from None

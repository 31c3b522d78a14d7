"""Turning the user's request into a checked plan, without harming any existing run."""

import os
import socket
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from gin_env.errors import GinError
from gin_env.game.rules import with_house_rules

from ...model.checkpoint import TensorFile, open_checkpoint
from ...processes import say
from ...registry import runs_code
from ..config import DEFAULT_MINUTES, Config, ConfigError
from ..learner import Learner
from ..parallel.ranks import TIMEOUT, Ranks, device_named
from ..policies import starting_from
from .folder import (
    RUNS,
    STATE_FILE,
    adopt_config,
    claim,
    new_folder,
    read_config,
    runs_newest_first,
    weights_in,
)
from .opponent import Opponent, identify, same_opponent
from .saving import Spent, digest_of, read_state, total_spent
from .sources import changed_sources, digest_sources

_FREE_ON_RESUME = {
    "checkpoint_minutes",
    "evaluations",
    "evaluation_matches",
    "snapshot_steps",
    "network",
    "loss",
}
_CHECKED_APART = {"steps", "minutes", "opponent", "opponents"}
_SET_BY_INIT = ("_width", "_depth", "network_args", "observation")


@dataclass(frozen=True)
class Request:
    out: Path | None = None
    """The run's folder. The default is a new one in `runs/`, or with `resume` the latest."""
    config_file: Path | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    """Settings from the command line, which override the file's."""
    resume: bool = False
    """If `out` holds no run yet, and a length is given, this starts one."""
    overwrite: bool = False
    ranks: int | None = None
    device: str = "cpu"
    house: Sequence[str] = ()
    """Changes like `box_bonus=25`, to each of the run's rules."""
    rank_timeout: float = TIMEOUT

    def applied_to(self, base: Config) -> Config:
        config = base.updated_from_file(self.config_file) if self.config_file else base
        config = config.updated(self.settings)
        return config.updated({"rules": [with_house_rules(r, self.house) for r in config.rules]})


@dataclass(frozen=True)
class Plan:
    folder: Path
    config: Config
    opponents: Sequence[Opponent] = ()
    """One for each of the config's agents."""
    state: TensorFile | None = None
    """The run to resume."""
    initial: TensorFile | None = None
    """The checkpoint to start from."""
    inherited: Spent = field(default_factory=Spent)
    init_digest: str = ""
    replaces: bool = False
    """The folder holds another run, which stays whole until this one's first save."""
    sources: dict[str, str] = field(default_factory=dict)
    """What `digest_sources` gave when the run began."""

    @property
    def finished(self) -> bool:
        return bool(self.state and progress_of(self.config, _spent_on(self.state)) == 1)

    def to_save(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """The arrays and details that a later plan needs from this one."""
        details: dict[str, Any] = {
            "inherited": asdict(self.inherited),
            "init": self.init_digest,
            "job": _job(),
        }
        details["sources"] = self.sources
        details["opponents"] = [{"typed": o.typed, "digest": o.digest} for o in self.opponents]
        copies = (np.frombuffer(each.checkpoint, np.uint8) for each in self.opponents)
        return {f"opponent.{place}": copy for place, copy in enumerate(copies)}, details


def progress_of(config: Config, spent: Spent) -> float:
    if config.steps:
        return min(spent.decisions / config.steps, 1)
    return min(spent.seconds / (60 * config.minutes), 1)


def make_plan(request: Request, cleanup: ExitStack) -> Plan:
    """Check the request and claim its folder, which stays locked until `cleanup` closes."""
    out = request.out and Path(os.path.expanduser(request.out))  # noqa: PTH111 (Path's can raise)
    try:
        if folder := _restarted_run(out) or _run_to_resume(request, out):
            claim(folder, cleanup)
            return _resumed(request, folder)
        return _fresh(request, out, cleanup)
    except OSError as error:
        raise GinError(f"cannot use {error.filename or out or RUNS}: {error.strerror}") from None


def _job() -> str:
    """An id for this launch of `torchrun`, which stays the same when it restarts its workers."""
    run_id = os.environ.get("TORCHELASTIC_RUN_ID")
    return f"{socket.gethostname()}/{os.getppid()}/{run_id}" if run_id else ""


def _restarted_run(out: Path | None) -> Path | None:
    """What this launch of `torchrun` saved before it restarted its workers."""
    if os.environ.get("TORCHELASTIC_RESTART_COUNT", "0") != "0":
        for folder in [out] if out else runs_newest_first():
            with suppress(GinError):
                if read_state(folder / STATE_FILE).details.get("job") == _job():
                    return folder
    return None


def _run_to_resume(request: Request, out: Path | None) -> Path | None:
    if not request.resume:
        return None
    if out is None:
        for folder in runs_newest_first():
            return folder
        raise GinError(f"nothing to resume in {RUNS}/; name the run's folder with --out")
    if (out / STATE_FILE).exists():
        return out
    asked = request.applied_to(Config())
    if not (asked.steps or asked.minutes):
        raise GinError(
            f"nothing to resume: {out} has no {STATE_FILE}. To start, give --minutes or --steps"
        )
    return None


def checked_start(request: Request) -> Plan:
    """The plan of a new run, which has no folder yet."""
    config = request.applied_to(Config())
    if not (config.steps or config.minutes):
        config = replace(config, minutes=DEFAULT_MINUTES)
    initial = open_checkpoint(config.init) if config.init else None
    config = starting_from(config, initial) if initial else config
    opponents = list(map(identify, config.agents))
    config = _rehearsed(config, opponents, request.device)
    inherited, digest = (
        (total_spent(initial), digest_of(initial.arrays)) if initial else (Spent(), "")
    )
    sources = digest_sources(config, opponents, digest)
    return Plan(RUNS, config, opponents, None, initial, inherited, digest, sources=sources)


def _fresh(request: Request, out: Path | None, cleanup: ExitStack) -> Plan:
    plan = checked_start(request)
    folder = out or new_folder()
    claim(folder, cleanup)
    existing = weights_in(folder)
    if existing and not request.overwrite:
        ways = "--resume, --overwrite" if existing[0].name == STATE_FILE else "--overwrite"
        found = existing[0].relative_to(folder)
        raise GinError(f"{folder} already holds a run ({found}); use {ways} or another --out")
    return replace(plan, folder=folder, replaces=bool(existing))


def _resumed(request: Request, folder: Path) -> Plan:
    state = read_state(folder / STATE_FILE)
    saved, init_digest = Config().updated(state.details["config"]), state.details.get("init", "")
    base = _with_code_from_listing(saved, folder)
    config = request.applied_to(base)
    for name in ("network", "loss", "opponent", "opponents"):
        if getattr(saved, name) and not getattr(config, name):
            raise ConfigError(f"the run's {name} is {getattr(saved, name)!r}; name it to resume")

    opponents = _same_opponents(state, saved, base, config)
    if saved.init and _is_same_init(config.init, saved.init, init_digest):
        imposed = {key: value for key, value in vars(saved).items() if key.endswith(_SET_BY_INIT)}
        config = replace(config, init=saved.init, **imposed)
    _check_unchanged(config, saved)
    _check_length(config, saved, _spent_on(state))
    if state.details.get("first_format"):
        adopt_config(folder, saved)
    inherited = Spent(**state.details["inherited"])
    config, sources = (
        _rehearsed(config, opponents, request.device),
        state.details.get("sources", {}),
    )
    code = {name: sources[name] for name in ("network", "loss") if name in sources}
    if changed := changed_sources(code, digest_sources(config, (), "")):
        say(f"The code of the run's {changed} has changed. It goes on with the code as it is now.")
    return Plan(folder, config, opponents, state, None, inherited, init_digest, sources=sources)


def _same_opponents(
    state: TensorFile, saved: Config, base: Config, asked: Config
) -> list[Opponent]:
    """The saved run's opponents. Specs that run code come from `base`, the run's config file."""

    def shape(config: Config) -> list[tuple[str, float]]:
        return [("" if name in config.agents else name, n) for name, n in config.pool.items()]

    if shape(asked) != shape(saved):
        name = "opponent" if asked.opponent else "opponents"
        raise ConfigError(
            f"cannot resume with {name} = {getattr(asked, name)!r}: the run has {saved.pool!r}. "
            "Use --init to start a new run from its weights"
        )
    opponents = []
    for place, (spec, named) in enumerate(zip(saved.agents, asked.agents, strict=True)):
        kept = _kept_opponent(state, place, spec)
        as_before = named == kept.typed and len(base.agents) == len(saved.agents)
        opponents.append(same_opponent(kept, base.agents[place] if as_before else named))
    return opponents


def _rehearsed(config: Config, opponents: Sequence[Opponent], device: str) -> Config:
    """Find what cannot be loaded before any rank starts, and give each opponent's spec in full."""
    alone = replace(config.smallest(), opponent="", opponents={})
    learner = Learner(alone, Ranks(device=device_named(device)))
    if config.loss:
        learner.iterate(0)
    specs = dict(zip(config.agents, (each.spec for each in opponents), strict=True))
    if len(set(specs.values())) < len(specs):
        raise ConfigError(f"an opponent is given twice in {', '.join(specs)}")
    for opponent in opponents:
        with opponent.loaded():
            pass
    shares = {specs.get(name, name): share for name, share in config.opponents.items()}
    return replace(config, opponent=specs.get(config.opponent, config.opponent), opponents=shares)


def _spent_on(state: TensorFile) -> Spent:
    return Spent(**state.details["spent"])


def _with_code_from_listing(saved: Config, folder: Path) -> Config:
    """`saved`, with every setting that runs code taken from the run's config file.

    People can read that file, so code is never run only because a binary file names it.
    """
    names = [name for name in ("network", "loss") if getattr(saved, name)]
    if any(map(runs_code, saved.agents)):
        names += ["opponent", "opponents"]
    return saved.updated({name: getattr(read_config(folder), name) for name in names})


def _kept_opponent(state: TensorFile, place: int, spec: str) -> Opponent:
    if "opponents" in state.details:
        copy = state.arrays[f"opponent.{place}"].tobytes()
        return Opponent(spec=spec, checkpoint=copy, **state.details["opponents"][place])
    if "opponent" in state.details:  # `gin-run/2` had one at most.
        copy = state.arrays["opponent"].tobytes()
        return Opponent(spec=spec, checkpoint=copy, **state.details["opponent"])
    try:  # `gin-run/1` kept only what was typed.
        return identify(spec)
    except GinError:
        return Opponent(spec, spec, digest="")


def _is_same_init(named: str, saved: str, digest: str) -> bool:
    with suppress(GinError):
        return Path(named) == Path(saved) or digest_of(open_checkpoint(named).arrays) == digest
    return False


def _check_unchanged(config: Config, saved: Config) -> None:
    before = saved.to_json()
    free = _FREE_ON_RESUME | _CHECKED_APART
    for name, value in config.to_json().items():
        if value != before[name] and (name not in free or before[name] == ""):
            raise ConfigError(
                f"cannot resume with {name} = {value!r}: the run has {before[name]!r}. "
                "Use --init to start a new run from its weights"
            )


def _check_length(config: Config, saved: Config, spent: Spent) -> None:
    if (config.steps, config.minutes) == (saved.steps, saved.minutes):
        return
    if not (config.steps or config.minutes) or progress_of(config, spent) == 1:
        asked = f"{config.steps:,} steps" if config.steps else f"{config.minutes:g} minutes"
        raise ConfigError(
            f"the run has already passed {asked}: it is at {spent.decisions:,} steps and "
            f"{spent.seconds / 60:.3g} minutes. Give a greater length, or none"
        )

"""Many runs, over settings and seeds, each measured against the same opponents.

All that a sweep knows lies in its runs' folders, so it resumes, and copies of it share the work.
"""

import json
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from gin_env import RULE_FIELDS
from gin_env.errors import GinError, quote
from gin_env.game.rules import idle_causes
from gin_env.storage.files import read_text, write_atomically
from gin_env.storage.jsontext import check_version, object_fields, parse_json

from ...arena.play.matches import plan_blocks
from ...arena.tournament import Tournament
from ...model.checkpoint import open_checkpoint
from ...model.weights import POLICY_FILE
from ...processes import Signals, say
from ...registry import split_label
from ..config import ADDED_SINCE_VERSION_2, Config
from ..parallel.launch import train
from ..runs.folder import claim
from ..runs.opponent import Opponent, identify
from ..runs.plan import Plan, Request, checked_start
from ..runs.saving import digest_of
from ..runs.sources import changed_sources

RESULTS_FILE = "results.json"
RESULTS_FORMAT = "gin-results/1"
MAX_RUNS = 10_000
_MAX_RESULTS_BYTES = 2**24

Result = dict[str, Any]
"""One run against one opponent: a result of `evaluate --json`, and what the run spent."""


@dataclass(frozen=True)
class Trial:
    label: str
    """Its settings as text. The trials that differ only in their seed have the same label."""
    folder: Path
    config: Config
    request: Request
    sources: dict[str, str] = field(default_factory=dict)
    """The current digests of its network, loss, opponents and initial weights."""

    def check_sources(self) -> None:
        """Runs that learnt from different things must not share a row."""
        if (self.folder / POLICY_FILE).exists():
            training = open_checkpoint(self.folder).details.get("training", {})
            if changed := changed_sources(training.get("sources", {}), self.sources):
                raise GinError(
                    f"its {changed} has changed since it was trained, so it is left out; "
                    f"move {self.folder} away to train it again"
                )

    def __str__(self) -> str:
        return f"{self.label}, seed {self.config.seed}"


@dataclass(frozen=True)
class Judge:
    """Measures finished runs, and keeps each result beside the run."""

    opponents: Sequence[Opponent]
    matches: int
    workers: int = 1

    def known(self, trial: Trial) -> dict[str, Result]:
        """The stored result against each opponent, if it is for these settings and weights."""
        trial.check_sources()
        stored = _read_results(trial.folder / RESULTS_FILE)
        keys = self._keys(trial) if stored else {}
        return {name: stored[key] for name, key in keys.items() if key in stored}

    def measure(self, trial: Trial, opponent: Opponent) -> Result:
        config, path = trial.config, trial.folder / RESULTS_FILE
        specs = [config.agent_spec(trial.folder / POLICY_FILE), opponent.spec]
        # Each seed has deals of its own, so that the spread over seeds includes the cards' luck.
        standings = Tournament(specs, self.matches, config.rules[0], config.seed).play(self.workers)
        spent = open_checkpoint(trial.folder).details["training"]["spent"]
        result = standings.to_json()["results"][0] | spent
        results = _read_results(path) | {self._keys(trial)[opponent.typed]: result}
        write_atomically(path, json.dumps({"format": RESULTS_FORMAT, "results": results}, indent=2))
        return result

    def _keys(self, trial: Trial) -> dict[str, str]:
        weights = open_checkpoint(trial.folder).arrays
        # A result that was stored before a setting existed still stands.
        settings, defaults = trial.config.to_json(), Config().to_json()
        unused = [name for name in ADDED_SINCE_VERSION_2 if settings[name] == defaults[name]]
        config = {name: value for name, value in settings.items() if name not in unused}
        asked = {"config": config, "matches": self.matches}
        return {o.typed: digest_of(weights, asked | {"opponent": o.digest}) for o in self.opponents}


def make_judge(specs: Sequence[str], matches: int, workers: int) -> Judge:
    """Check the matches and load each opponent, so that a mistake shows before any training."""
    plan_blocks(matches, "standard", 0)
    labelled = map(split_label, dict.fromkeys(specs))
    opponents = [replace(identify(spec), typed=label or spec) for label, spec in labelled]
    if len({opponent.typed for opponent in opponents}) < len(opponents):
        raise GinError("each opponent needs a label of its own")
    for opponent in opponents:
        with opponent.loaded():
            pass
    return Judge(opponents, matches, workers)


def plan_trials(
    common: Request,
    out: Path,
    config_files: Sequence[Path],
    grid: Mapping[str, Sequence[Any]],
    seeds: Sequence[int],
) -> list[Trial]:
    """A trial for every config file, combination of values and seed.

    They are ordered by seed, so that a sweep that is cut short still compares all the settings.
    """
    files: Sequence[Path | None] = config_files or [None]
    if math.prod(map(len, [files, seeds, *grid.values()])) > MAX_RUNS:
        raise GinError(f"a sweep may have {MAX_RUNS:,} runs at most")
    variants: dict[str, tuple[Request, Plan]] = {}
    effects: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for file, *values in product(files, *grid.values()):
        changes = dict(zip(grid, values, strict=True))
        parts = [_name_of(file, config_files)] if file else []
        label = " ".join(parts + [f"{key}={value}" for key, value in changes.items()]) or "default"
        if label in variants:
            raise GinError(f"the sweep has {quote(label, 200)} twice")
        request = _changed(replace(common, config_file=file), changes)
        variants[label] = request, checked_start(request)
        for key, value in changes.items():
            effects[key, str(value)].append(_in_effect(variants[label][1].config))
    seen: dict[tuple[str, str], str] = {}
    for (key, value), runs in effects.items():
        if (twin := seen.setdefault((key, repr(runs)), value)) != value:
            raise GinError(f"{key}={twin} and {value} would train identical runs here")
    trials = []
    for seed, (label, (request, plan)) in product(seeds, variants.items()):
        config = plan.config
        folder = out / _folder_name(label) / f"seed-{seed}"
        own = {"seed": seed} | {name: getattr(config, name) for name in ("steps", "minutes")}
        request = replace(request, out=folder, settings=request.settings | own, resume=True)
        trials.append(Trial(label, folder, config.updated(own), request, plan.sources))
    return trials


def run_trial(trial: Trial, judge: Judge, signals: Signals) -> None:
    """Train and measure whatever is still to do. An opponent that fails spares the others."""
    if len(judge.known(trial)) == len(judge.opponents):
        return
    train(trial.request, signals)
    signals.give_up_if_asked()
    failures = []
    with ExitStack() as cleanup:
        claim(trial.folder, cleanup)
        for opponent in judge.opponents:
            try:
                result = judge.known(trial).get(opponent.typed) or judge.measure(trial, opponent)
                say(f"{trial} won {result['win_rate']:.1%} against {opponent.typed}")
            except GinError as error:
                failures.append(error)
    if failures:
        raise failures[0]


def known_results(trials: Sequence[Trial], judge: Judge) -> list[tuple[Trial, str, Result]]:
    """Every stored result, in the order in which the settings and the opponents were given."""
    places = {label: place for place, label in enumerate(dict.fromkeys(t.label for t in trials))}
    found = []
    for trial in sorted(trials, key=lambda each: places[each.label]):
        with suppress(GinError):  # `run_trial` has reported it.
            found += [(trial, *each) for each in judge.known(trial).items()]
    return found


def _changed(request: Request, changes: Mapping[str, Any]) -> Request:
    """Apply one combination.

    A key is a setting, a rule, `network_args.NAME` or `opponents.NAME`.
    """
    settings, house, shares = dict(request.settings), list(request.house), {}
    for key, value in changes.items():
        table, _, name = key.partition(".")
        if key in [rule.name for rule in RULE_FIELDS]:
            house.append(f"{key}={value}")
        elif table == "opponents" and name:
            shares[name] = value
        elif table == "network_args" and name:
            earlier = settings.get(table, request.applied_to(Config()).network_args)
            settings[table] = earlier | {name: value}
        else:
            settings[key] = value
    if shares:
        pool = _pool_with(shares, replace(request, settings=settings).applied_to(Config()))
        settings = {key: value for key, value in settings.items() if key != "opponent"}
        settings["opponents"] = pool
    return replace(request, settings=settings, house=house)


def _pool_with(changes: Mapping[str, Any], config: Config) -> dict[str, float]:
    """The pool with these shares changed. A run's only opponent keeps what they leave of 1."""
    # The config checks the shares and their names. The placeholder lets them all be 0.
    shares = Config().updated({"opponents": {**changes, "": 1}}).opponents
    del shares[""]
    (only, *_), taken = config.pool, sum(shares.values())
    if config.opponents or only in shares:
        return config.opponents | shares
    if taken > 1:
        raise GinError(
            f"the shares set in opponents add up to {taken:g}, which leaves none for {only}; "
            f"keep them within 1, or set opponents.{only} too"
        )
    return {only: round(1 - taken, 12)} | shares


def _in_effect(config: Config) -> dict[str, Any]:
    """The settings that decide what a run learns, in a form that is equal for identical runs."""
    pool, total = config.pool, sum(config.pool.values())
    return config.to_json() | {
        "opponent": "",
        "opponents": sorted((name, round(share / total, 12)) for name, share in pool.items()),
        "network_args": config.network and config.network_args,
        "rules": [vars(rules) | dict.fromkeys(idle_causes(rules)) for rules in config.rules],
    }


def _name_of(file: Path, files: Sequence[Path]) -> str:
    shared = [each.stem for each in files].count(file.stem) > 1
    return f"{file.absolute().parent.name}/{file.stem}" if shared else file.stem


def _folder_name(label: str) -> str:
    plain = label.replace(" ", ",")
    safe = re.sub(r"[^\w.,=+-]|^\.", "_", plain)[:60]
    return safe if safe == plain else f"{safe}-{zlib.crc32(ascii(label).encode()):08x}"


def _read_results(path: Path) -> dict[str, Result]:
    if not path.exists():
        return {}
    try:
        text = read_text(path, _MAX_RESULTS_BYTES)
        fields = object_fields(parse_json(text, _MAX_RESULTS_BYTES), "it")
        check_version(fields, "format", RESULTS_FORMAT)
        return object_fields(fields.get("results"), "results")
    except GinError as error:
        raise GinError(f"{path}: {error}; move it away to measure the run again") from None

"""Train over several seeds or settings, and compare the runs in one table and one plot.

The same command resumes a sweep. A run that fails costs only its own result.
"""

import argparse
import json
import os
import re
import sys
import tomllib
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._training import KILLED_BY_SIGNAL, add_training_arguments, positive, request_from

if TYPE_CHECKING:
    from ..learn.sweeps.sweep import Judge, Trial

DEFAULT_OPPONENTS = ("simple", "champion")
# A token in the values of --set: valid TOML, a parenthesis, or a bare or empty word.
_TOKEN = re.compile(
    r"""\s*+(?P<toml>"[^"]*"|'[^']*'|\{[^{}]*\})|(?P<bracket>[()])"""
    r"|\s*+[^,()\[\]]+|(?<![^,])(?![^,])"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="for the runs, table and plot")
    add("--seeds", nargs="+", default=["3"], help="how many, or which: 4,7 or 10-14 (default: 3)")
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=A,B",
        help="values of a setting or a rule; repeat it to try every combination",
    )
    many: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    add("--config", type=Path, metavar="FILE.toml", help="settings, or several to compare", **many)
    add("--against", metavar="AGENT", help="who measures a run (default: simple champion)", **many)
    add("--matches", type=positive(int), default=2000, metavar="N", help="default: 2000 each")
    add("--workers", type=positive(int), metavar="N", help="processes that play those matches")
    add("--json", action="store_true", help="print JSON instead of the table")
    add_training_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from gin_env.errors import GinError

    from ..learn.parallel.launch import under_torchrun
    from ..learn.sweeps.report import check_folder
    from ..learn.sweeps.sweep import make_judge, plan_trials
    from ..processes import Stopped, count_cores, say
    from .evaluate import MAX_DEFAULT_WORKERS

    if under_torchrun():
        raise GinError("a sweep starts its own ranks, so use --ranks in place of torchrun")
    out = Path(os.path.expanduser(args.out))  # noqa: PTH111 (Path's own can raise)
    check_folder(out)
    seeds, grid = _parse_seeds(args.seeds), _parse_grid(args.set)
    workers = args.workers or min(count_cores(), MAX_DEFAULT_WORKERS)
    with redirect_stdout(sys.stderr):  # A user's print() must not land among the results.
        trials = plan_trials(request_from(args), out, args.config, grid, seeds)
        judge = make_judge(args.against or DEFAULT_OPPONENTS, args.matches, workers)
    failures: dict[str, str] = {}
    try:
        with redirect_stdout(sys.stderr):
            _run_all(trials, judge, failures)
    except Stopped as stop:
        say("Stopped. The same command goes on from here.")
        return KILLED_BY_SIGNAL + stop.number
    finally:
        _report(trials, judge, failures, out, args.json)
    for trial, reason in failures.items():
        raise GinError(f"{len(failures)} of {len(trials)} runs failed; {trial}: {reason}")
    return 0


def _run_all(trials: Sequence["Trial"], judge: "Judge", failures: dict[str, str]) -> None:
    from gin_env.errors import GinError

    from ..learn.runs.folder import BusyError
    from ..learn.sweeps.sweep import run_trial
    from ..processes import Signals, say

    with Signals().watched() as signals:
        for number, trial in enumerate(trials, 1):
            say(f"Run {number} of {len(trials)}: {trial}")
            try:
                run_trial(trial, judge, signals)
            except BusyError:
                say("Another process has this run.")
            except GinError as error:
                failures[str(trial)] = str(error)
                say(f"It failed: {error}")
            signals.give_up_if_asked()


def _report(
    trials: Sequence["Trial"], judge: "Judge", failures: dict[str, str], out: Path, as_json: bool
) -> None:
    from ..learn.sweeps.report import (
        JSON_FILE,
        PLOT_FILE,
        print_table,
        save_report,
        summarise,
        to_json,
    )
    from ..learn.sweeps.sweep import known_results
    from ..processes import say

    rows = summarise(known_results(trials, judge))
    if as_json:
        print(to_json(rows, failures))
    elif rows:
        print_table(rows)
    if rows:
        save_report(rows, failures, out)
        say(f"The plot is {out / PLOT_FILE}, and every figure is in {JSON_FILE} beside it.")


def _parse_seeds(words: Sequence[str]) -> list[int]:
    from gin_env.errors import GinError, quote

    from ..learn.sweeps.sweep import MAX_RUNS

    text = " ".join(words).strip()
    seeds: list[int] = []
    for item in text.replace(",", " ").split():
        span = re.fullmatch(r"(\d{1,18})(?:-(\d{1,18}))?", item)
        low, high = (int(span[1]), int(span[2] or span[1])) if span else (1, 0)
        these = range(low) if span and text.isdecimal() else range(low, high + 1)
        if not 0 < len(these) <= MAX_RUNS - len(seeds):
            raise GinError(f"--seeds takes a count, or seeds as in 4,7 or 10-14, not {quote(item)}")
        seeds += these
    if not seeds or len(set(seeds)) < len(seeds):
        raise GinError(f"--seeds must name each seed once, not {quote(text)}")
    return seeds


def _parse_grid(items: Sequence[str]) -> dict[str, list[Any]]:
    from gin_env.errors import GinError, quote

    grid: dict[str, list[Any]] = {}
    for item in items:
        written, equals, values = item.partition("=")
        table, dot, name = written.strip().partition(".")
        key = table.lower().replace("-", "_") + dot + name
        if not equals:
            raise GinError(f"--set takes KEY=A,B, as in ent_coef=0.01,0.03, not {quote(item)}")
        if key == "seed":
            raise GinError("give the seeds with --seeds")
        if re.search(r"\d,0\d\d\b", values):
            raise GinError(f"commas part the values in {quote(item)}, so write 1000, not 1,000")
        try:
            listed = tomllib.loads(f"values = [{_TOKEN.sub(_as_toml, values)}]")["values"]
        except (tomllib.TOMLDecodeError, RecursionError):
            raise GinError(f"check the brackets and quotes in {quote(item, 200)}") from None
        grid.setdefault(key, []).extend(listed)
    return grid


def _as_toml(token: re.Match[str]) -> str:
    """A token as TOML. The shell removes quotes, so any word but a number or boolean is text."""
    if token["toml"] or token["bracket"]:
        return token["toml"] or {"(": "[", ")": "]"}[token["bracket"]]
    word = token[0].strip()
    for kind in (int, float):
        with suppress(ValueError):
            return repr(kind(word))
    is_switch = word.lower() in ("true", "false")
    return word.lower() if is_switch else json.dumps(word, ensure_ascii=False)

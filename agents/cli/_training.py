"""The flags that `train` and `sweep` share."""

import argparse
import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..learn.runs.plan import Request

KILLED_BY_SIGNAL = 128
_SETTINGS = ("minutes", "steps", "seed", "rules", "init", "network", "loss", "search_share")
_GROUPED = re.compile(r"\d{1,3}(,\d{2,3})*,\d{3}")
_AMBIGUOUS = re.compile(r"\d+\.\d{3}")  # One, or a thousand?


def positive(kind: type[int] | type[float]) -> Callable[[str], float]:
    def parse(text: str) -> float:
        digits = text.strip()
        if kind is int and _GROUPED.fullmatch(digits):
            digits = digits.replace(",", "")
        try:
            number = math.nan if kind is int and _AMBIGUOUS.fullmatch(digits) else float(digits)
        except ValueError:
            number = math.nan
        if not 0 < number < math.inf or number != kind(number):
            wanted = "a whole number above 0" if kind is int else "a number above 0, such as 1.5"
            raise argparse.ArgumentTypeError(f"must be {wanted}, not {text!r}")
        return kind(number)

    return parse


def add_training_arguments(parser: argparse.ArgumentParser) -> None:
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=positive(float), metavar="M", help="time to train")
    length.add_argument(
        "--steps", type=positive(int), metavar="N", help="decisions, over both seats and all ranks"
    )
    add = parser.add_argument
    add("--rules", metavar="R", help="a preset, or several with commas (default: standard)")
    add(
        "--house",
        action="append",
        default=[],
        metavar="FIELD=VALUE",
        help="change a rule, as in box_bonus=25; repeatable",
    )
    add("--init", metavar="CHECKPOINT", help="start from a checkpoint, or a level such as champion")
    add(
        "--opponent",
        action="append",
        metavar="AGENT",
        help="train against an agent, self, snapshots or styles; repeat it for an even mix",
    )
    add("--network", metavar="FILE.py:CLASS", help="your own torch module, as the policy")
    add("--loss", metavar="FILE.py:FUNCTION", help="your own loss, added to the policy's")
    add(
        "--search-share",
        type=float,
        metavar="SHARE",
        help="the last part of the run, from 0 to 1, which fits a search and a coach (default: 0)",
    )
    add("--ranks", type=positive(int), metavar="N", help="processes, one a core (default: 2)")
    add("--device", default="cpu", help="where the networks run, such as cuda (default: cpu)")
    add(
        "--rank-timeout",
        type=positive(float),
        metavar="SECONDS",
        help="the longest wait for another rank (default: 300)",
    )


def request_from(args: argparse.Namespace, **particulars: Any) -> "Request":
    from ..learn.runs.plan import Request

    given = {name: value for name, value in vars(args).items() if value is not None}
    settings = {name: given[name] for name in _SETTINGS if name in given}
    if opponents := given.get("opponent"):
        settings |= {"opponents": opponents} if opponents[1:] else {"opponent": opponents[0]}
    shared = {
        key: given[key] for key in ("ranks", "device", "house", "rank_timeout") if key in given
    }
    return Request(settings=settings, **shared, **particulars)

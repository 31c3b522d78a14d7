"""From agents as they are typed, `[LABEL=]SPEC`, to the names and specs of a tournament."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import safetensors

from gin_env.errors import GinError, quote

from ..registry import NAMES, split_label, split_prefix


def names_and_specs(agents: Sequence[str]) -> tuple[list[str], list[str]]:
    names, specs = [], []
    for label, spec in map(split_label, agents):
        names.append(label or spec)
        specs.append(spec)
        if (earlier := specs[names.index(names[-1])]) != spec:
            both = f"{quote(earlier, 200)} and {quote(spec, 200)}"
            raise GinError(f"the label {quote(names[-1])} would stand for both {both}")
    return names, specs


def numbered_if_repeated(specs: Sequence[str]) -> list[str]:
    earlier = [list(specs[:place]).count(spec) for place, spec in enumerate(specs)]
    return [f"{spec} #{n + 1}" if n else spec for spec, n in zip(specs, earlier, strict=True)]


def with_folders_opened(agents: Sequence[str]) -> list[list[str]]:
    """For each agent, itself, or if it is a folder of checkpoints, each under a short label."""
    contents = [_checkpoints_in(split_label(text)[1]) for text in agents]
    several = sum(map(bool, contents)) > 1
    opened = []
    for text, found in zip(agents, contents, strict=True):
        label, spec = split_label(text)
        prefix = f"{label or spec} " if label or several else ""
        opened.append([f"{prefix}{name}={each}" for name, each in found.items()] or [text])
    return opened


def _checkpoints_in(spec: str) -> dict[str, str]:
    """The specs of a folder's checkpoints, by name. A run's folder is one agent, and gives none."""
    prefix, rest = split_prefix(spec)
    path = re.sub(r"@[^@]*:\w+$", "", rest)
    folder = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own can raise)
    if not path or path.lower() in NAMES or not os.path.isdir(folder):  # noqa: PTH112
        return {}
    files = sorted(filter(_may_be_a_policy, folder.glob("*.safetensors")))
    if folder / "policy.safetensors" in files:
        return {}
    # A snapshot is named for its count of decisions.
    names = (f"{int(file.stem):,}" if file.stem.isdecimal() else file.stem for file in files)
    specs = (f"{prefix}{file}{rest.removeprefix(path)}" for file in files)
    return dict(zip(names, specs, strict=True))


def _may_be_a_policy(path: Path) -> bool:
    """A damaged file counts as a policy, so that loading it says what is wrong."""
    with suppress(OSError, safetensors.SafetensorError), safetensors.safe_open(path, "np") as file:
        return (file.metadata() or {}).get("format", "gin-policy/").startswith("gin-policy/")
    return True

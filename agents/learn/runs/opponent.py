"""An opponent of a run, known by what it is rather than by how its path was typed."""

import hashlib
import os
import re
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from gin_env.errors import GinError

from ...agent import Agent
from ...levels import SHIPPED
from ...model.weights import FORMAT, POLICY_FILE, policy_path, read_weights
from ...processes import say
from ...registry import NAMES, load, split_prefix
from ..config import ConfigError
from .saving import digest_of

_PROGRAM = re.compile(r"\s*(py|exec):\s*(.*)", re.IGNORECASE | re.DOTALL)
_WITH_NETWORK = re.compile(r"(.+)@([^@]+:\w+)")


@dataclass(frozen=True)
class Opponent:
    typed: str
    spec: str
    """`typed` with absolute paths, so that it means the same from any folder."""
    digest: str
    """A hash of its weights, or of the files that its command names."""
    checkpoint: bytes = b""
    """The run's own copy of its file, which goes to every rank and into every save."""

    @contextmanager
    def loaded(self) -> Iterator[Agent]:
        with tempfile.TemporaryDirectory() as scratch:
            spec = self.spec
            if self.checkpoint:
                copy = Path(scratch, POLICY_FILE)
                copy.write_bytes(self.checkpoint)
                named = _WITH_NETWORK.fullmatch(spec)
                spec = f"{split_prefix(spec)[0]}{copy}" + (f"@{named[2]}" if named else "")
            with load(spec) as agent:
                yield agent


def identify(typed: str) -> Opponent:
    """Resolve a spec as the user typed it, without starting a program or importing code."""
    prefix, rest = split_prefix(typed)
    if prefix:
        inner = identify(rest)
        return Opponent(typed, prefix + inner.spec, prefix + inner.digest, inner.checkpoint)
    name = typed.strip().lower()
    if program := _PROGRAM.fullmatch(typed):
        kind, target = program[1].lower(), program[2]
        words = [_located_code(target)] if kind == "py" else list(map(_located, _words(target)))
        spec = words[0] if kind == "py" else shlex.join(words) or target
        parts = spec.rsplit(":", 1) if kind == "py" else words
        return Opponent(typed, f"{kind}:{spec}", " ".join(map(_fingerprint, parts)))
    if name in NAMES and name not in SHIPPED:
        return Opponent(typed, name, name)
    named = _WITH_NETWORK.fullmatch(typed)
    path = policy_path(named[1] if named else typed)
    if not os.path.lexists(path):
        load(typed)  # This raises the error that explains the mistake.
    digest = digest_of(read_weights(path, FORMAT).arrays)
    spec = name if name in SHIPPED else str(path.absolute())
    spec += f"@{_located_code(named[2])}" if named else ""
    return Opponent(typed, spec, digest, path.read_bytes())


def same_opponent(kept: Opponent, spec: str) -> Opponent:
    """The opponent to resume with. `spec` may reach it by another path, but not name another."""
    try:
        found = replace(identify(spec), typed=kept.typed)
    except GinError:
        if kept.checkpoint and spec == kept.spec:
            return kept
        raise
    if found.digest == kept.digest or not kept.digest:
        return found
    if kept.spec not in (spec, found.spec):
        raise ConfigError(
            f"cannot resume with opponent = {spec!r}: the run has {kept.spec!r}. "
            "Use --init to start a new run from its weights"
        )
    outcome = "its own copy of the earlier weights" if kept.checkpoint else "it as it is now"
    say(f"The opponent {kept.spec} has changed. The run goes on against {outcome}.")
    return kept if kept.checkpoint else found


def _words(command: str) -> list[str]:
    with suppress(ValueError):  # Loading it will say what is wrong.
        return shlex.split(command)
    return []


def _located(word: str) -> str:
    """A file's absolute path. A bare word, such as `python`, is never taken for a file."""
    path = os.path.expanduser(word)  # noqa: PTH111 (Path's own can raise)
    is_file = re.search(r"[./\\]", word) and os.path.lexists(path)
    return str(Path(path).absolute()) if is_file else word


def _located_code(target: str) -> str:
    module, colon, attribute = target.rpartition(":")
    is_nearby = module.isidentifier() and os.path.lexists(f"{module}.py")
    return _located(f"{module}.py" if is_nearby else module) + colon + attribute


def _fingerprint(word: str) -> str:
    with suppress(OSError):
        if Path(word).is_absolute() and Path(word).is_file():
            with Path(word).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return word

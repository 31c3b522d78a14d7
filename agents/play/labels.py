"""What a rival is called at the table, from `[LABEL=]SPEC` as it is typed."""

import os
import unicodedata
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

from gin_env.errors import GinError, quote
from gin_env.storage.jsontext import printable

from ..model.weights import POLICY_FILE
from ..registry import NAMES, SAMPLE, SEARCH, runs_code, split_label, split_prefix

LONGEST_LABEL = 50
CUSTOM = "custom"
"""The name of a program that has no label. Its spec may hold a path or a secret."""
# A record calls its players "you" and "rival" when it has no other names for them.
_RESERVED = (*NAMES, "you", "rival")
_MANNERS = {"": "", SEARCH: " with search", SAMPLE: " sampling"}
# Python counts these joiners as unprintable, but Persian words and some emoji need them.
_JOINERS = "\u200c\u200d"


def _folded(name: str) -> str:
    """Two names that fold to the same text would be taken for each other."""
    return (
        unicodedata.normalize("NFKC", name).casefold().translate(dict.fromkeys(map(ord, _JOINERS)))
    )


def label_and_spec(text: str) -> tuple[str | None, str]:
    """The label, if there is one, is fit to show and is no other player's name."""
    label, spec = split_label(text)
    label = " ".join((label or "").split())
    if not _folded(label).strip() or label.lower() == spec.strip().lower() in NAMES:
        return None, spec
    if len(label) > LONGEST_LABEL:
        raise GinError(f"the label {quote(label)} is longer than {LONGEST_LABEL} characters")
    if not _folded(label).isprintable():
        raise GinError(f"the label {quote(label)} has a character that cannot be shown")
    if _folded(label) in _RESERVED:
        raise GinError(f"the label {quote(label)} is the name of another player; choose another")
    return label, spec


def _built_in_name(spec: str) -> str | None:
    prefix, rest = split_prefix(spec)
    name = prefix + rest.strip().lower()
    return "grandmaster" if name == f"{SEARCH}champion" else name if name in NAMES else None


def _default_label(spec: str) -> str:
    """A run or a file gives its own name, and never the folders that lead to it."""
    if runs_code(spec):
        return CUSTOM
    prefix, rest = split_prefix(spec)
    path = Path(os.path.abspath(os.path.expanduser(rest)))  # noqa: PTH100, PTH111 (no symlinks)
    name = path.parent.name if path.name == POLICY_FILE else path.name.removesuffix(".safetensors")
    return (printable(name, 30) or CUSTOM) + _MANNERS[prefix]


def named_rivals(texts: Iterable[str]) -> dict[str, str]:
    """Each rival's spec by its name, in order. A default name that is taken gets a number."""
    given = list(dict.fromkeys(map(label_and_spec, texts)))
    taken = set(_RESERVED)
    for chosen in (label for label, _ in given if label):
        if _folded(chosen) in taken:
            raise GinError(f"two rivals have the label {quote(chosen)}; give each its own")
        taken.add(_folded(chosen))
    rivals = {}
    for label, spec in given:
        name = label or _built_in_name(spec)
        if not name:
            stem = _default_label(spec)
            names = chain([stem], (f"{stem} {number}" for number in count(2)))
            name = next(each for each in names if _folded(each) not in taken)
            taken.add(_folded(name))
        rivals[name] = spec
    return rivals

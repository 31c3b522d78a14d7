"""The rivals whose weights ship with the package."""

import hashlib
from pathlib import Path

LEVELS = ("easy", "medium", "hard", "champion")
"""The trained levels, weakest first. Each moves by one pass of a network, with no search."""
RIVALS = ("beginner", *LEVELS, "grandmaster")
"""What a menu offers, weakest first."""

CHAMPIONS = ("champion-1", "champion-2", "champion-3")
"""A numbered champion never changes. `champion` is the latest of them."""
SHIPPED = (*LEVELS, *CHAMPIONS)


def shipped_checkpoint(name: str) -> Path:
    package = Path(__file__).resolve().parent
    installed = package / "checkpoints"
    folder = installed if installed.is_dir() else package.parent / "checkpoints"
    return folder / f"{CHAMPIONS[-1] if name == 'champion' else name}.safetensors"


def shipped_digest() -> str:
    """A digest of every shipped policy's file, which tells whether `make derived` is due."""
    return hashlib.sha256(b"".join(shipped_checkpoint(n).read_bytes() for n in SHIPPED)).hexdigest()

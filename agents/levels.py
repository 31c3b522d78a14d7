"""The rivals whose weights ship with the package, weakest first."""

from pathlib import Path

LEVELS = ("easy", "medium", "hard", "champion")


def shipped_checkpoint(level: str) -> Path:
    package = Path(__file__).parent
    installed = package / "checkpoints"
    folder = installed if installed.is_dir() else package.parent / "checkpoints"
    return folder / f"{level}.safetensors"

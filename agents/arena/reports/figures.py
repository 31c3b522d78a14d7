"""What our Matplotlib pictures share: users' names in any script, and safe saving."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

from matplotlib import font_manager, rcParams
from matplotlib.figure import Figure

from gin_env.errors import GinError
from gin_env.storage.files import write_atomically
from gin_env.storage.jsontext import printable

_SIGNATURE = "drawn by gin-rummy-rl"
"""In a picture's metadata, which all three formats keep as plain text."""
_LARGEST_PICTURE_BYTES = 2**26


def save_figure(figure: Figure, path: Path) -> None:
    """The file's suffix chooses the format: PNG, SVG or PDF."""
    kind, image = path.suffix[1:].lower(), io.BytesIO()
    metadata = {"Software" if kind == "png" else "Creator": _SIGNATURE}
    figure.savefig(image, format=kind, dpi=150, metadata=metadata)
    write_atomically(path, image.getvalue())


def check_replaceable(path: Path) -> None:
    """Refuse a path that holds anything but a picture from `save_figure`."""
    if not os.path.exists(path):  # noqa: PTH110 (Path's own can raise)
        return
    is_small_file = path.is_file() and path.stat().st_size < _LARGEST_PICTURE_BYTES
    if not is_small_file or _SIGNATURE.encode() not in path.read_bytes():
        raise GinError(f"{path} is not a picture of ours, and would be lost; move it away first")


def legible(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names, and Matplotlib's `font.family`. What those fonts lack is spelt like `\\u5b9e`."""
    families = rcParams["font.family"]
    files = (font_manager.findfont(font_manager.FontProperties(family=[each])) for each in families)
    drawn = {code for file in files for code in font_manager.get_font(file).get_charmap()}
    texts = [printable(name, 200).replace("$", r"\$") for name in names]
    escapes = {ord(char): ascii(char)[1:-1] for char in "".join(texts) if ord(char) not in drawn}
    return [text.translate(escapes) for text in texts], families

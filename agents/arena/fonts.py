"""Users' names in a Matplotlib picture, whatever their script."""

from collections.abc import Sequence
from contextlib import suppress

from matplotlib import font_manager

from gin_env.storage.jsontext import printable

_FIRST_CHOICE = "DejaVu Sans"


def legible(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names, and the font families that draw them. What no font has is spelt like `\\u5b9e`."""
    texts = [printable(name, 200).replace("$", r"\$") for name in names]
    installed = {font.name for font in font_manager.fontManager.ttflist if font.weight == 400}
    missing, families = set("".join(texts)), []
    # Last Resort claims every character, and draws a box for each.
    for family in [_FIRST_CHOICE, *sorted(name for name in installed if "Last Resort" not in name)]:
        if not missing:
            break
        with suppress(OSError, RuntimeError, ValueError):  # Fonts get removed, and damaged.
            wanted = font_manager.FontProperties(family=[family])
            font = font_manager.get_font(font_manager.findfont(wanted, fallback_to_default=False))
            if found := {char for char in missing if font.get_char_index(ord(char))}:
                missing -= found
                families.append(family)
    escapes = {ord(char): char.encode("unicode_escape").decode() for char in missing}
    return [text.translate(escapes) for text in texts], families or [_FIRST_CHOICE]

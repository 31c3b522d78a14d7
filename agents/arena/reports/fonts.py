"""Users' names in a Matplotlib picture, whatever their script."""

from collections.abc import Sequence
from contextlib import suppress

from matplotlib import font_manager

from gin_env.storage.jsontext import printable

_FIRST_CHOICE = "DejaVu Sans"


def legible(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names, and the font families that draw them. What no font has is spelt like `\\u5b9e`."""
    texts = [printable(name, 200).replace("$", r"\$") for name in names]
    # Last Resort claims every character, and draws a box for each.
    plain = [
        font
        for font in font_manager.fontManager.ttflist
        if (font.weight, font.style) == (400, "normal") and "Last Resort" not in font.name
    ]
    missing, families = set("".join(texts)), []
    for font in sorted(plain, key=lambda font: (font.name != _FIRST_CHOICE, font.name)):
        if not missing:
            break
        with suppress(OSError, RuntimeError):  # Fonts get removed, and damaged.
            glyphs = font_manager.get_font(font.fname)
            if found := {char for char in missing if glyphs.get_char_index(ord(char))}:
                missing -= found
                families.append(font.name)
    escapes = {ord(char): char.encode("unicode_escape").decode() for char in missing}
    return [text.translate(escapes) for text in texts], families or [_FIRST_CHOICE]

"""Users' names in a Matplotlib picture, whatever their script."""

from collections.abc import Sequence

from matplotlib import font_manager, rcParams

from gin_env.storage.jsontext import printable


def legible(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names, and Matplotlib's `font.family`. What those fonts lack is spelt like `\\u5b9e`."""
    families = rcParams["font.family"]
    files = (font_manager.findfont(font_manager.FontProperties(family=[each])) for each in families)
    drawn = {code for file in files for code in font_manager.get_font(file).get_charmap()}
    texts = [printable(name, 200).replace("$", r"\$") for name in names]
    escapes = {ord(char): ascii(char)[1:-1] for char in "".join(texts) if ord(char) not in drawn}
    return [text.translate(escapes) for text in texts], families

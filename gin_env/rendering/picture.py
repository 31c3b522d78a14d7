"""A scene as an RGB picture. The suits are drawn as shapes, so no font has to be installed."""

import io
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ..game.match import Game
from ..game.view import View
from .scene import Scene

WIDTH, HEIGHT = 768, 480
_CARD_WIDTH, _CARD_HEIGHT = 60, 84
_MARGIN, _GAP = 24, 14
# Cards are drawn this much larger and then shrunk, which smooths their edges.
_ZOOM = 4
_FELT, _CHALK, _GOLD = "#1d6142", "#f2efe6", "#ffd766"
_BLACK, _RED, _BACK = "#1b1b1b", "#c62828", "#28477f"

# Each suit in a square from -1 to 1: discs as (x, y, radius), then polygons.
_STEM = [(0, 0.1), (0.35, 1), (-0.35, 1)]
_SUITS: dict[str, tuple[list[Any], list[Any]]] = {
    "c": ([(0, -0.52, 0.46), (-0.52, 0.2, 0.46), (0.52, 0.2, 0.46), (0, 0, 0.25)], [_STEM]),
    "d": ([], [[(0, -1), (0.8, 0), (0, 1), (-0.8, 0)]]),
    "h": (
        [(-0.46, -0.42, 0.5), (0.46, -0.42, 0.5)],
        [[(-0.85, -0.11), (0, -0.4), (0.85, -0.11), (0, 0.98)]],
    ),
    "s": (
        [(-0.44, 0.24, 0.46), (0.44, 0.24, 0.46)],
        [[(-0.79, -0.06), (0, 0.3), (0.79, -0.06), (0, -1)], _STEM],
    ),
}


@cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size)


def _draw_suit(pen: ImageDraw.ImageDraw, suit: str, x: int, y: int, size: int, ink: str) -> None:
    def point(across: float, down: float) -> tuple[float, float]:
        return (x + across * size) * _ZOOM, (y + down * size) * _ZOOM

    discs, polygons = _SUITS[suit]
    for across, down, radius in discs:
        pen.ellipse(
            [point(across - radius, down - radius), point(across + radius, down + radius)], ink
        )
    for corners in polygons:
        pen.polygon([point(*corner) for corner in corners], ink)


@cache
def _card(name: str | None) -> Image.Image:
    """A card's face, or for None its back."""
    width, height, inset = _CARD_WIDTH * _ZOOM, _CARD_HEIGHT * _ZOOM, 5 * _ZOOM
    image = Image.new("RGBA", (width, height))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, width - 1, height - 1), inset, "white", "gray", _ZOOM)
    if name is None:
        pen.rounded_rectangle((inset, inset, width - inset, height - inset), inset / 2, _BACK)
    else:
        rank, suit = name[0].replace("T", "10"), name[1]
        ink = _RED if suit in "dh" else _BLACK
        place, font = (11 * _ZOOM, 13 * _ZOOM), _font(16 * _ZOOM)
        pen.text(place, rank, ink, font, anchor="mm", stroke_width=1)
        _draw_suit(pen, suit, 11, 30, 6, ink)
        _draw_suit(pen, suit, 38, 59, 15, ink)
    return image.resize((_CARD_WIDTH, _CARD_HEIGHT), Image.Resampling.LANCZOS)


def _lay(table: Image.Image, cards: Iterable[str | None], x: int, y: int, step: int) -> int:
    """Lay cards from left to right, `step` apart, and return where the next group may begin."""
    for name in cards:
        table.paste(_card(name), (x, y), _card(name))
        x += step
    return x - step + _CARD_WIDTH + _GAP


def draw(scene: Scene) -> NDArray[np.uint8]:
    table = Image.new("RGB", (WIDTH, HEIGHT), _FELT)
    pen = ImageDraw.Draw(table)

    def write(text: str, x: int, y: int, ink: str = _CHALK) -> None:
        pen.text((x, y), text, ink, _font(17))

    write(scene.heading, _MARGIN, 14, _GOLD)
    for seat, y in ((1, 52), (0, 316)):
        write(scene.labels[seat], _MARGIN, y)
        x, hand = _MARGIN, scene.hands[seat]
        for meld in hand.melds:
            x = _lay(table, meld, x, y + 26, step=34)
        loose = [*hand.unmelded, *[None] * (scene.face_down if seat else 0)]
        _lay(table, loose, x, y + 26, step=_CARD_WIDTH + 4)

    write(f"stock {scene.stock}", _MARGIN, 184)
    x = _lay(table, [None] if scene.stock else [], _MARGIN, 210, step=0) + _GAP
    write("pile" if scene.pile else "pile empty", x, 184)
    room = WIDTH - _MARGIN - _CARD_WIDTH - x
    _lay(table, scene.pile, x, 210, step=min(24, room // max(len(scene.pile) - 1, 1)))
    write(scene.status, _MARGIN, 444, _GOLD)
    return np.array(table)


def as_png(shown: View | Game) -> bytes:
    if isinstance(shown, View):
        scene = Scene.seen_from(shown)
    else:
        scene = Scene.of(shown.state, 0, ("Seat 0", "Seat 1"), by_round=False)
    file = io.BytesIO()
    Image.fromarray(draw(scene)).quantize().save(file, "png", optimize=True)
    return file.getvalue()

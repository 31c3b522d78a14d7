"""The environments' render modes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import choose
from .scene import Scene

RENDER_METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else choose(mode, "render mode", RENDER_METADATA["render_modes"])


def _text(scene: Scene) -> str:
    seats = [
        f"{label}\n  " + " ".join([*(f"[{' '.join(meld)}]" for meld in hand.melds), *hand.unmelded])
        for label, hand in zip(scene.labels, scene.hands, strict=True)
    ]
    middle = f"stock {scene.stock}, pile {' '.join(scene.pile) or 'empty'}"
    return "\n".join([scene.heading, seats[1], middle, seats[0], scene.status])


def render(scene: Scene, mode: str) -> str | NDArray[np.uint8] | None:
    if mode == "rgb_array":
        from .picture import draw  # Most runs never need Pillow.

        return draw(scene)
    if mode == "ansi":
        return _text(scene)
    print(_text(scene), end="\n\n")
    return None

"""From views to arrays. A change to what an encoding writes always comes with a new version.

A new encoding is one module in this folder, which lists it in a tuple named `ENCODINGS`.
"""

import copyreg
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from ..core.actions import ACTIONS
from ..core.rules import Rules
from ..errors import GinError, quote, suggest
from ..game.view import View, ViewsLike, as_views
from .encoding import Encoding

VERSIONS: dict[str, Encoding] = {
    str(encoding): encoding
    for module in iter_modules(__path__)
    for encoding in getattr(import_module(f"{__name__}.{module.name}"), "ENCODINGS", ())
}
# A bare name means version 1 for good, so that no agent's input changes under it.
ENCODINGS = {encoding.name: encoding for encoding in VERSIONS.values() if encoding.version == 1}


def resolve_encoding(observation: str) -> Encoding:
    """Accept a name, like `planes`, or a name and a version, like `planes-v2`."""
    wanted = str(observation).strip().lower()
    if found := ENCODINGS.get(wanted) or VERSIONS.get(wanted):
        return found
    name = wanted.partition("-v")[0]
    if name not in ENCODINGS:
        raise GinError(f"unknown observation {quote(observation)}; {suggest(name, ENCODINGS)}")
    *earlier, last = (label for label, each in VERSIONS.items() if each.name == name)
    versions = " and ".join(filter(None, [", ".join(earlier), last]))
    raise GinError(f"this release has the observations {versions}, not {quote(observation)}")


copyreg.pickle(Encoding, lambda encoding: (resolve_encoding, (str(encoding),)))


@cache
def _space_for_turns(encoding: Encoding, max_turns: int) -> Box:
    return encoding.space(Rules(max_turns=max_turns))


def encode(views: ViewsLike, observation: str = "planes") -> dict[str, NDArray[Any]]:
    """What an environment shows for one `View`; for a list or a batch of views, a row for each."""
    if isinstance(views, View):
        return {key: rows[0] for key, rows in encode(views.data, observation).items()}
    batch, encoding = as_views(views), resolve_encoding(observation)
    space = _space_for_turns(encoding, int(batch["table"]["rules"]["max_turns"].max(initial=1)))
    rows = np.empty((len(batch), *space.shape), space.dtype)
    masks = np.empty((len(batch), ACTIONS), np.int8)
    encoding.write_views(batch, rows, masks)
    return {"observation": rows, "action_mask": masks}

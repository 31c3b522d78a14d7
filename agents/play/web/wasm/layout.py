"""NumPy's data as the page lays it out in the module's memory; js/engine/memory.js reads this."""

from typing import Any

import numpy as np

_ALIGNMENT = 64


def layout(dtype: np.dtype) -> Any:
    """A number type's name, or a record's size and its fields' offsets, both in bytes."""
    if dtype.fields is None:
        return dtype.name
    fields = {
        name: {"at": offset, "layout": layout(field.base), "shape": field.shape}
        for name, (field, offset, *_) in dtype.fields.items()
    }
    return {"size": dtype.itemsize, "fields": fields}


def _arrays(value: Any) -> list[np.ndarray]:
    if isinstance(value, tuple):
        return [array for member in value for array in _arrays(member)]
    return [value] if isinstance(value, np.ndarray) else []


def image(value: Any) -> tuple[dict[str, Any], bytes]:
    """Nested tuples of arrays and numbers as one block of memory: its plan, and its content.

    Arrays of zeros, such as work buffers, come last and are left out of the content.
    """
    arrays = {(array.ctypes.data, array.nbytes): array for array in _arrays(value)}
    places, block = {}, bytearray()
    for key, array in sorted(arrays.items(), key=lambda item: not item[1].view(np.uint8).any()):
        places[key] = len(block)
        block += array.tobytes() + bytes(-array.nbytes % _ALIGNMENT)

    def plan(part: Any) -> Any:
        if isinstance(part, tuple):
            names = getattr(part, "_fields", range(len(part)))
            return {"members": dict(zip(names, map(plan, part), strict=True))}
        if isinstance(part, np.ndarray):
            place = places[part.ctypes.data, part.nbytes]
            return {"at": place, "layout": layout(part.dtype), "shape": part.shape}
        return np.asarray(part).item()

    return {"size": len(block), "plan": plan(value)}, bytes(block).rstrip(b"\0")

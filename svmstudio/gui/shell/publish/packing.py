"""Makes a step's frames small: what they share is stored once, and numbers as differences."""

import base64
import zlib
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]


class Pool:
    """Each part is a line of JSON, which the page reads when a frame first needs it."""

    def __init__(self) -> None:
        self._lines: dict[bytes, int] = {}

    def add(self, part: object) -> Json:
        """Gives what stands for the part."""
        return {"$": self._lines.setdefault(msgspec.json.encode(part), len(self._lines))}

    def packed(self, last: Json) -> str:
        lines = b"\n".join([*self._lines, msgspec.json.encode(last)])
        return base64.b64encode(zlib.compress(lines)).decode()


def packed_grid(values: NDArray[Any], order: int = 1) -> Json:
    """Whole numbers, as the differences both ways that are not 0, and the gaps between those."""
    changes = np.atleast_2d(values).astype(np.int64)
    for axis in (0, 1) * order:
        changes = np.diff(changes, axis=axis, prepend=0)
    places = np.flatnonzero(changes)
    return {
        "shape": changes.shape,
        "order": order,
        "gaps": np.diff(places, prepend=0).tolist(),
        "changes": changes.ravel()[places].tolist(),
    }

"""Number columns whose values lie far from those of training, as after a change of unit."""

import math
from collections.abc import Sequence

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.errors import Notice
from svmstudio.core.phrases import SHOWN, listing, quote
from svmstudio.data.prepare import NumberInput, Scale
from svmstudio.data.table.dataset import Column
from svmstudio.storage.model.saved import SavedModel

_FEWEST_ROWS, _FEW_ROWS, _MOST_ROWS = 3, 10, 1000
# Of any distribution, at most a tenth lies 3 deviations above the mean, and 1% lies 10 above.
_DEVIATIONS, _DEVIATIONS_OF_FEW = 3, 10
_HALF_RANGES = 1.25
# A unit multiplies, where years and timestamps only move on.
_LEAST_FACTOR = 1.5


def far_columns(saved: SavedModel, columns: Sequence[Column]) -> list[Notice]:
    """Warnings about `columns`, which are the model's. An unscaled model keeps no spread."""
    count, scale = len(columns[0].values), saved.recipe.scale
    if scale == "none" or count < _FEWEST_ROWS:
        return []
    rows = np.random.default_rng(0).choice(count, min(count, _MOST_ROWS), replace=False)
    dates, found = set(saved.reading.dates), {}
    for used, column in zip(saved.inputs, (c for c in columns if c.stored is None), strict=True):
        if isinstance(used, NumberInput) and used.name not in dates:
            typical = _far_median(used, column.values[rows], scale)
            if typical is not None:
                found[used.name] = (
                    f"{quote(used.name)} is typically {typical:.3g} here, far from its mean of "
                    f"{used.fill:.3g} in training. If its unit has changed, the predictions are "
                    "wrong."
                )
    messages = list(found.values())[:SHOWN]
    if others := list(found)[SHOWN:]:
        messages.append(f"Also far from training: {listing(others)}.")
    return [Notice("far_from_training", message) for message in messages]


def _far_median(used: NumberInput, values: Floats, scale: Scale) -> float | None:
    if used.scale == 1 and used.offset == used.fill:
        return None  # A constant, whose scale is a stand-in.
    deviations = _DEVIATIONS_OF_FEW if len(values) < _FEW_ROWS else _DEVIATIONS
    reach = used.scale * (_HALF_RANGES if scale == "range" else deviations)
    # Gaps count as near, as they did in the training rows' deviation.
    beyond = max((values > used.offset + reach).sum(), (values < used.offset - reach).sum())
    if 2 * beyond <= len(values):
        return None
    typical = float(np.nanquantile(values, 0.5, method="lower"))
    is_flag = typical in (0, 1) and 0 <= used.fill <= 1
    is_near = math.isclose(typical, used.fill, rel_tol=1 - 1 / _LEAST_FACTOR)
    return None if is_flag or is_near else typical

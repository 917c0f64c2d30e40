"""Where a classifier's answer changes on the screen, and how far drawn lines are from there.

It asks only for classes at places, and shares nothing with the window's field and contours.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import binary_dilation
from scipy.spatial import KDTree

Classify = Callable[[np.ndarray], np.ndarray]
_BLOCK = 4
_BISECTIONS = 3
_LINE_SPACING = 0.5


def boundary_pixels(classify: Classify, width: int, height: int) -> np.ndarray:
    """Places where the class changes: one on each pixel's edge, to a sixteenth of a pixel.

    Single pixels are asked only in and beside the blocks whose corners disagree.
    """
    xs, ys = (np.arange(0, size + _BLOCK, _BLOCK, dtype=float) for size in (width, height))
    corners = np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1)
    coarse = classify(corners.reshape(-1, 2)).reshape(len(xs), len(ys))
    first = coarse[:-1, :-1]
    mixed = (first != coarse[1:, :-1]) | (first != coarse[:-1, 1:]) | (first != coarse[1:, 1:])
    near = binary_dilation(mixed).repeat(_BLOCK, axis=0).repeat(_BLOCK, axis=1)
    near = np.pad(near, (0, 1), mode="edge")[: width + 1, : height + 1]
    if not near.any():
        return np.empty((0, 2))
    classes = np.full(near.shape, -1)
    classes[near] = classify(np.argwhere(near).astype(float))

    starts, steps = [], []
    for across, up in ((1, 0), (0, 1)):
        here, there = classes[: width + 1 - across, : height + 1 - up], classes[across:, up:]
        starts.append(np.argwhere((here != there) & (here >= 0) & (there >= 0)))
        steps.append(np.tile([across, up], (len(starts[-1]), 1)))
    start, step = np.concatenate(starts), np.concatenate(steps) / 2
    if not len(start):
        return np.empty((0, 2))
    own, places = classes[tuple(start.T)], start + step
    for _ in range(_BISECTIONS):
        step /= 2
        places += np.where((classify(places) == own)[:, None], step, -step)
    return places


def pixel_distance(lines: Sequence[np.ndarray], truth: np.ndarray) -> float:
    """The farthest that any part of the lines is from the truth, or of the truth from them."""
    if not len(lines) or not len(truth):
        return math.inf if len(lines) or len(truth) else 0.0
    drawn = np.concatenate([_along(line) for line in lines])
    return float(max(KDTree(truth).query(drawn)[0].max(), KDTree(drawn).query(truth)[0].max()))


def _along(line: np.ndarray) -> np.ndarray:
    reach = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    stops = np.linspace(0, reach[-1], math.ceil(reach[-1] / _LINE_SPACING) + 1)
    return np.column_stack([np.interp(stops, reach, values) for values in line.T])

"""The distributions that the samples are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from svmstudio.core.arrays import blocks
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.samples import shapes as samples
from svmstudio.data.samples.shapes import SHAPES, Labels, Points, Sample
from svmstudio.data.table.dataset import Dataset

FRESH_POINTS = 20_000
_CHUNK_POINTS, _CHUNK_CELLS = 4000, 200_000
_HUGE = 1e300
_FEWEST_NODES, _MOST_NODES = 48, 2000
_MOON_LENGTH, _SPIRAL_LENGTH = 6.3, 22.0  # the latter at the pace of its outer end


@dataclass(frozen=True, eq=False)
class Truth:
    """Fresh rows. `masses` is (rows, classes) and sums to 1: a row's weight times P(class | row).

    Unless it `is_exact`, those chances are unknown, and a row's own class has all its weight.
    """

    sample: Sample
    rows: Dataset
    masses: Points
    is_exact: bool


_latest_truth: Truth | None = None


def why_no_bayes_boundary(sample: Sample) -> str | None:
    if sample.name == "outlier":
        return "The outlier is placed, not drawn at random, so this sample has no Bayes boundary."
    if sample.spread == 0:
        return "These classes never overlap: any boundary between them has the Bayes error, 0%."
    return None


@lru_cache(maxsize=8)
def priors(sample: Sample) -> Points:
    """Each class's share of the points, which is fixed and not left to chance."""
    dataset = sample.dataset()
    return np.bincount(dataset.labels, minlength=len(dataset.classes)) / max(len(dataset), 1)


def log_densities(sample: Sample, points: Points) -> Points:
    """log p(x, class), priors included, as (points, classes)."""
    if sample.name != "separable" and (reason := why_no_bayes_boundary(sample)):
        raise SVMStudioError(reason)
    with np.errstate(divide="ignore", over="ignore"):
        return np.asarray(_GIVEN_CLASS[sample.name](sample, points) + np.log(priors(sample)))


def finite_log_densities(sample: Sample, points: Points, task: Task) -> Points:
    parts = []
    for part in blocks(len(points), _CHUNK_POINTS):
        task.check()
        with np.errstate(invalid="ignore"):
            parts.append(log_densities(sample, points[part]))
    return np.nan_to_num(np.concatenate(parts), nan=-_HUGE, neginf=-_HUGE)


def truth_of(sample: Sample, task: Task) -> Truth:
    """The same each time, and in no order."""
    global _latest_truth
    if (truth := _latest_truth) and truth.sample == sample:
        return truth
    generator = np.random.default_rng([sample.seed, 2])
    points, labels = SHAPES[sample.name].draw(replace(sample, size=FRESH_POINTS), generator)
    order = generator.permutation(len(labels))
    points, labels, shares = points[order], labels[order], priors(sample)
    chances = np.eye(len(shares))[labels]
    if not why_no_bayes_boundary(sample):
        densities = finite_log_densities(sample, points, task)
        chances = np.exp(densities - np.logaddexp.reduce(densities, axis=1, keepdims=True))
    masses = (shares / np.bincount(labels))[labels, None] * chances
    rows = Dataset.from_points(points, labels, ())
    _latest_truth = truth = Truth(sample, rows, masses, sample.name != "outlier")
    return truth


def _clusters(
    points: Points, centres: Points, spread: float, shares: Points | None = None
) -> Points:
    """Mixtures of round normal clusters, whose `centres` are (classes, clusters, 2)."""
    classes, clusters, _ = centres.shape
    log_shares = -np.log(clusters) if shares is None else np.log(shares)
    # The part of −|x − c|² that tells the clusters apart is linear in x.
    slopes = centres.reshape(-1, 2) / spread**2
    offsets = (log_shares - np.square(centres).sum(axis=2) / (2 * spread**2)).reshape(-1, 1)
    found = np.empty((classes, len(points)))
    for part in blocks(len(points), max(1, _CHUNK_CELLS // (classes * clusters))):
        terms = (slopes @ points[part].T + offsets).reshape(classes, clusters, -1)
        largest = terms.max(axis=1)
        terms -= largest[:, None]
        np.maximum(terms, -50.0, out=terms)  # keeps exp out of the slow subnormal range
        found[:, part] = largest + np.log(np.exp(terms, out=terms).sum(axis=1))
    found -= np.square(points).sum(axis=1) / (2 * spread**2) + np.log(2 * np.pi * spread**2)
    return found.T


@lru_cache(maxsize=4)
def _nodes(length: float, spread: float) -> tuple[Points, Points]:
    """Gauss-Legendre nodes on (0, 1) and their weights, closer on a curve than the spread."""
    from scipy.special import roots_legendre

    count = int(np.clip(2 * length / spread, _FEWEST_NODES, _MOST_NODES))
    nodes, weights = roots_legendre(count)
    return (nodes + 1) / 2, weights / 2


def _both_curves(curve: Callable[[Points, Labels], Points], along: Points) -> Points:
    return np.stack([curve(along, np.full(len(along), label)) for label in (0, 1)])


def _moons(sample: Sample, points: Points) -> Points:
    nodes, weights = _nodes(_MOON_LENGTH, sample.spread)
    return _clusters(points, _both_curves(samples.moon_at, np.pi * nodes), sample.spread, weights)


def _spirals(sample: Sample, points: Points) -> Points:
    nodes, weights = _nodes(_SPIRAL_LENGTH, sample.spread)
    first = np.sqrt(samples.FIRST_SPIRAL_SHARE)
    reach = first + (1 - first) * nodes
    shares = weights * reach / (weights @ reach)  # The square of the reach is uniform.
    return _clusters(points, _both_curves(samples.spiral_at, reach), sample.spread, shares)


def _circles(sample: Sample, points: Points) -> Points:
    from scipy.special import i0e

    radius, variance = np.hypot(*points.T)[:, None], sample.spread**2
    around = i0e(radius * samples.RING_RADII / variance) / (2 * np.pi * variance)
    return np.asarray(np.log(around) - np.square(radius - samples.RING_RADII) / (2 * variance))


def _checkerboard(sample: Sample, points: Points) -> Points:
    from scipy.special import log_ndtr

    low, high = (samples.board_at(np.arange(4.0) + edge) for edge in samples.SQUARE_INSIDE)
    # Mirrored into the lower tail, where the normal's distribution function keeps its digits.
    away, half = np.abs(points[..., None] - (low + high) / 2), (high - low) / 2
    near, far = (log_ndtr((edge - away) / sample.spread) for edge in (half, -half))
    bands = near + np.log1p(-np.exp(far - near)) - np.log(high - low)
    squares = bands[:, 0, :, None] + bands[:, 1, None, :]
    labels = np.add.outer(range(4), range(4)) % 2
    sums = [np.logaddexp.reduce(squares[:, labels == label], axis=1) for label in (0, 1)]
    return np.asarray(np.column_stack(sums) - np.log(8))


def _separable(sample: Sample, points: Points) -> Points:
    across, along = samples.untilted(points)
    beyond = np.maximum(across[:, None] * [-1, 1] - sample.gap, 0) / samples.RAYLEIGH_SCALE
    rayleigh = np.log(beyond / samples.RAYLEIGH_SCALE) - np.square(beyond) / 2
    spread = samples.SPREAD_ALONG_GAP
    normal = -np.square(along / spread) / 2 - np.log(spread * np.sqrt(2 * np.pi))
    return np.asarray(rayleigh + normal[:, None])


def _round(centres: Callable[[Sample], Points]) -> Callable[[Sample, Points], Points]:
    return lambda sample, points: _clusters(points, centres(sample), sample.spread)


_GIVEN_CLASS: dict[str, Callable[[Sample, Points], Points]] = {
    "separable": _separable,
    "overlapping": _round(lambda _: samples.CLOUD_CENTRES[:, None]),
    "imbalanced": _round(lambda _: samples.CLOUD_CENTRES[:, None]),
    "xor": _round(lambda _: samples.XOR_CORNERS[[[0, 2], [1, 3]]]),
    "moons": _moons,
    "circles": _circles,
    "spirals": _spirals,
    "checkerboard": _checkerboard,
    "blobs": _round(lambda sample: samples.blob_centres(sample.classes)[:, None]),
    "mixture": _round(samples.mixture_centres),
}

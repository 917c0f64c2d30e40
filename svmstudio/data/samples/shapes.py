"""Generated samples. All span about ±3, so that γ = 1 is a fair start on each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.edits import CLASS_LETTERS

Points = NDArray[np.float64]
Labels = NDArray[np.intp]

CLOUD_CENTRES = np.array([[-1.0, -0.6], [1.0, 0.6]])
XOR_CORNERS = 1.4 * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
RING_RADII = np.array([2.5, 1.0])
FIRST_SPIRAL_SHARE = 0.02
SQUARE_INSIDE = (0.05, 0.95)
RAYLEIGH_SCALE, SPREAD_ALONG_GAP = 0.7, 0.9
# The normal scatter about a shape: its standard deviation with no noise, and what full noise adds.
_SPREADS = {
    "overlapping": (0.5, 1.2),
    "imbalanced": (0.5, 1.2),
    "xor": (0.25, 1.0),
    "moons": (0.0, 1.2),
    "circles": (0.0, 0.8),
    "spirals": (0.0, 0.4),
    "checkerboard": (0.0, 0.3),
    "blobs": (0.2, 1.4),
    "mixture": (0.15, 1.0),
}


@dataclass(frozen=True)
class Sample:
    """Which sample to draw. `noise` runs from 0 to 1; only blobs read `classes`."""

    name: str = "moons"
    size: int = 160
    noise: float = 0.35
    seed: int = 1
    classes: int = 3

    @property
    def spread(self) -> float:
        least, added = _SPREADS.get(self.name, (0.0, 0.0))
        return least + added * self.noise

    @property
    def gap(self) -> float:
        """Half the empty band of a separable shape. Noise narrows it but never closes it."""
        return 1.0 - 0.9 * self.noise

    def dataset(self) -> Dataset:
        points, labels = SHAPES[self.name].draw(self, np.random.default_rng(self.seed))
        classes = self.classes if self.name == "blobs" else 2
        return Dataset.from_points(points, labels, CLASS_LETTERS[:classes])

    def gave(self, dataset: Dataset) -> bool:
        """Whether these are still its points, with nothing edited but the classes' names."""
        made = self.dataset()
        then, now = (
            np.stack([each.labels, each.weights, *(column.values for column in each.columns)])
            for each in (made, dataset)
        )
        return np.array_equal(then, now) and len(made.classes) == len(dataset.classes)


def _alternate(size: int, classes: int = 2) -> Labels:
    return np.arange(size) % classes


def _jitter(rng: Generator, points: Points, spread: float) -> Points:
    return points + rng.normal(0, spread, points.shape)


def _polar(radius: Points | float, angle: Points) -> Points:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _tilted(across: Points, along: Points) -> Points:
    """Coordinates across and along a slanting line through the origin."""
    return np.column_stack([0.8 * across - 0.6 * along, 0.6 * across + 0.8 * along])


def untilted(points: Points) -> Points:
    """The rows `across` and `along` that `_tilted` turns into these points."""
    return _tilted(*np.eye(2)) @ points.T


def _separable(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    across = (2 * labels - 1) * (sample.gap + rng.rayleigh(RAYLEIGH_SCALE, sample.size))
    return _tilted(across, rng.normal(0, SPREAD_ALONG_GAP, sample.size)), labels


def _outlier(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    """Still separable, but one point forces the hard margin to be thin."""
    points, labels = _separable(sample, rng)
    points[0] = _tilted(np.array([0.85 * sample.gap]), np.array([0.8]))
    return points, labels


def _two_clouds(sample: Sample, rng: Generator, labels: Labels) -> tuple[Points, Labels]:
    return _jitter(rng, CLOUD_CENTRES[labels], sample.spread), labels


def _overlapping(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    return _two_clouds(sample, rng, _alternate(sample.size))


def _imbalanced(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    rare = np.arange(sample.size) >= sample.size - max(1, round(0.08 * sample.size))
    return _two_clouds(sample, rng, rare.astype(np.intp))


def _xor(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    points = _jitter(rng, XOR_CORNERS[_alternate(sample.size, 4)], sample.spread)
    return points, _alternate(sample.size)


def moon_at(angles: Points, labels: Labels) -> Points:
    return np.asarray((_polar(2.0, angles) - [1.0, 0.5]) * (1.0 - 2 * labels[:, None]))


def _moons(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    arcs = moon_at(rng.uniform(0, np.pi, sample.size), labels)
    return _jitter(rng, arcs, sample.spread), labels


def _circles(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    rings = _polar(RING_RADII[labels], rng.uniform(0, 2 * np.pi, sample.size))
    return _jitter(rng, rings, sample.spread), labels


def spiral_at(reach: Points, labels: Labels) -> Points:
    return _polar(3.2 * reach, np.pi * (2.5 * reach + labels))


def _spirals(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    # The square root spreads points evenly along the arms.
    reach = np.sqrt(np.linspace(FIRST_SPIRAL_SHARE, 1, sample.size))
    return _jitter(rng, spiral_at(reach, labels), sample.spread), labels


def board_at(squares: Points) -> Points:
    """From a count of squares to a coordinate."""
    return 1.5 * squares - 3


def _checkerboard(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    row, column = np.divmod(_alternate(sample.size, 16), 4)
    squares = np.column_stack([column, row]) + rng.uniform(*SQUARE_INSIDE, (sample.size, 2))
    return _jitter(rng, board_at(squares), sample.spread), (row + column) % 2


def blob_centres(classes: int) -> Points:
    return _polar(1.3 + 0.15 * classes, np.pi / 2 + 2 * np.pi * np.arange(classes) / classes)


def _blobs(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size, sample.classes)
    return _jitter(rng, blob_centres(sample.classes)[labels], sample.spread), labels


def mixture_centres(sample: Sample) -> Points:
    """Ten centres for each class (as in ESL, section 2.3.3)."""
    rng = np.random.default_rng([sample.seed, 1])
    means = np.array([[[0.6, -0.6]], [[-0.6, 0.6]]])
    return np.asarray(means + rng.normal(0, 1.1, (2, 10, 2)))


def _mixture(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    centres = mixture_centres(sample)[labels, rng.integers(10, size=sample.size)]
    return _jitter(rng, centres, sample.spread), labels


@dataclass(frozen=True)
class Shape:
    title: str
    description: str
    draw: Callable[[Sample, Generator], tuple[Points, Labels]]


SHAPES = {
    "separable": Shape("Separable", "A straight line can split the classes.", _separable),
    "overlapping": Shape("Overlapping", "Two clouds that run into each other.", _overlapping),
    "outlier": Shape("One outlier", "One stray point squeezes the hard margin.", _outlier),
    "imbalanced": Shape("Imbalanced", "Only 8% of the points are in class B.", _imbalanced),
    "xor": Shape("XOR", "Opposite corners share a class.", _xor),
    "moons": Shape("Moons", "Two interlocking half circles.", _moons),
    "circles": Shape("Circles", "One class surrounds the other.", _circles),
    "spirals": Shape("Spirals", "Two arms wound around each other.", _spirals),
    "checkerboard": Shape("Checkerboard", "Sixteen alternating squares.", _checkerboard),
    "blobs": Shape("Blobs", "Three or more classes.", _blobs),
    "mixture": Shape("Gaussian mixture", "Ten Gaussian clusters for each class.", _mixture),
}

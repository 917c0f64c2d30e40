"""Generated samples. All span about ±3, so that γ = 1 is a fair start on each."""

from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from svmstudio.data.dataset import Dataset

Points = NDArray[np.float64]
Labels = NDArray[np.intp]


@dataclass(frozen=True)
class Sample:
    """Which sample to draw. `noise` runs from 0 to 1; only blobs read `classes`."""

    name: str = "moons"
    size: int = 160
    noise: float = 0.35
    seed: int = 1
    classes: int = 3

    def dataset(self) -> Dataset:
        points, labels = SHAPES[self.name].draw(self, np.random.default_rng(self.seed))
        classes = self.classes if self.name == "blobs" else 2
        return Dataset.from_points(points, labels, ascii_uppercase[:classes])


def _alternate(size: int, classes: int = 2) -> Labels:
    return np.arange(size) % classes


def _jitter(rng: Generator, points: Points, spread: float) -> Points:
    return points + rng.normal(0, spread, points.shape)


def _polar(radius: Points | float, angle: Points) -> Points:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _tilted(across: Points, along: Points) -> Points:
    """Coordinates across and along a slanting line through the origin."""
    return np.column_stack([0.8 * across - 0.6 * along, 0.6 * across + 0.8 * along])


def _separable(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    # Noise narrows the gap but never closes it.
    distance = 1.0 - 0.9 * sample.noise + rng.rayleigh(0.7, sample.size)
    return _tilted((2 * labels - 1) * distance, rng.normal(0, 0.9, sample.size)), labels


def _outlier(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    """Still separable, but one point forces the hard margin to be thin."""
    points, labels = _separable(sample, rng)
    gap = 1.0 - 0.9 * sample.noise
    points[0] = _tilted(np.array([0.85 * gap]), np.array([0.8]))
    return points, labels


def _two_clouds(sample: Sample, rng: Generator, labels: Labels) -> tuple[Points, Labels]:
    centres = np.array([[-1.0, -0.6], [1.0, 0.6]])
    return _jitter(rng, centres[labels], 0.5 + 1.2 * sample.noise), labels


def _overlapping(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    return _two_clouds(sample, rng, _alternate(sample.size))


def _imbalanced(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    rare = np.arange(sample.size) >= sample.size - max(1, round(0.08 * sample.size))
    return _two_clouds(sample, rng, rare.astype(np.intp))


def _xor(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    corners = 1.4 * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    points = _jitter(rng, corners[_alternate(sample.size, 4)], 0.25 + sample.noise)
    return points, _alternate(sample.size)


def _moons(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    arc = _polar(2.0, rng.uniform(0, np.pi, sample.size)) - [1.0, 0.5]
    return _jitter(rng, arc * (1.0 - 2 * labels[:, None]), 1.2 * sample.noise), labels


def _circles(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    rings = _polar(np.where(labels, 1.0, 2.5), rng.uniform(0, 2 * np.pi, sample.size))
    return _jitter(rng, rings, 0.8 * sample.noise), labels


def _spirals(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    # The square root spreads points evenly along the arms.
    reach = np.sqrt(np.linspace(0.02, 1, sample.size))
    arms = _polar(3.2 * reach, np.pi * (2.5 * reach + labels))
    return _jitter(rng, arms, 0.4 * sample.noise), labels


def _checkerboard(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    row, column = np.divmod(_alternate(sample.size, 16), 4)
    points = 1.5 * (np.column_stack([column, row]) + rng.uniform(0.05, 0.95, (sample.size, 2))) - 3
    return _jitter(rng, points, 0.3 * sample.noise), (row + column) % 2


def _blobs(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size, sample.classes)
    centres = _polar(1.3 + 0.15 * sample.classes, np.pi / 2 + 2 * np.pi * labels / sample.classes)
    return _jitter(rng, centres, 0.2 + 1.4 * sample.noise), labels


def _mixture_parts(sample: Sample) -> tuple[Points, float]:
    """Ten centres for each class, and the spread about them (as in ESL, section 2.3.3)."""
    rng = np.random.default_rng([sample.seed, 1])
    means = np.array([[[0.6, -0.6]], [[-0.6, 0.6]]])
    return means + rng.normal(0, 1.1, (2, 10, 2)), 0.15 + sample.noise


def _mixture(sample: Sample, rng: Generator) -> tuple[Points, Labels]:
    labels = _alternate(sample.size)
    centres, spread = _mixture_parts(sample)
    return _jitter(rng, centres[labels, rng.integers(10, size=sample.size)], spread), labels


def mixture_log_odds(sample: Sample, points: Points) -> Points:
    """The true log-odds of class B in the Gaussian mixture. The Bayes boundary is its zero."""
    centres, spread = _mixture_parts(sample)
    squared = np.square(points[:, None, None, :] - centres).sum(axis=-1)
    log_density: Points = np.logaddexp.reduce(-squared / (2 * spread**2), axis=-1)
    return log_density[:, 1] - log_density[:, 0]


@dataclass(frozen=True)
class Shape:
    title: str
    description: str
    draw: Callable[[Sample, Generator], tuple[Points, Labels]]


SHAPES = {
    "separable": Shape("Separable", "A straight line can split the classes.", _separable),
    "overlapping": Shape("Overlapping", "Two clouds that run into each other.", _overlapping),
    "outlier": Shape("One outlier", "One stray point squeezes the hard margin.", _outlier),
    "imbalanced": Shape("Imbalanced", "Only 8 % of the points are in class B.", _imbalanced),
    "xor": Shape("XOR", "Opposite corners share a class.", _xor),
    "moons": Shape("Moons", "Two interlocking half circles.", _moons),
    "circles": Shape("Circles", "One class surrounds the other.", _circles),
    "spirals": Shape("Spirals", "Two arms wound around each other.", _spirals),
    "checkerboard": Shape("Checkerboard", "Sixteen alternating squares.", _checkerboard),
    "blobs": Shape("Blobs", "Three or more classes.", _blobs),
    "mixture": Shape("Gaussian mixture", "Ten Gaussian clusters for each class.", _mixture),
}

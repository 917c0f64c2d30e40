"""The unit of undo, and the ways in which one begins."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from svmstudio.data.dataset import Dataset
from svmstudio.data.samples import SHAPES, Sample
from svmstudio.data.table import Table
from svmstudio.errors import SVMStudioError
from svmstudio.learn.recipe import Recipe

# Scaling drawn points, or deriving γ from them, would let one drag move the whole geometry.
DRAWING_RECIPE = Recipe(scale="none", gamma=1.0)
_ENOUGH_VALUES = 20
_FIRST_CLASSES = ("A", "B")


@dataclass(frozen=True, eq=False)
class Source:
    """Where the rows came from: a sample, a table, or neither for an empty canvas."""

    title: str
    sample: Sample | None = None
    table: Table | None = None


@dataclass(frozen=True, eq=False)
class TestRows:
    """Rows that no fit and no search may see: ids held out of the dataset, or a second table."""

    __test__ = False

    title: str
    held_out: NDArray[np.intp] | None = None
    table: Dataset | None = None


@dataclass(frozen=True)
class Document:
    dataset: Dataset
    recipe: Recipe
    source: Source
    test: TestRows | None = None

    @property
    def held_out(self) -> NDArray[np.bool_]:
        """For each row of the dataset, whether it is kept for testing."""
        if self.test is None or self.test.held_out is None:
            return np.zeros(len(self.dataset), bool)
        return np.isin(self.dataset.row_ids, self.test.held_out)

    @property
    def training(self) -> Dataset:
        """The dataset to learn from. Held-out rows keep their place in it, and weigh nothing."""
        if self.test is None or self.test.held_out is None:
            return self.dataset
        return replace(self.dataset, weights=np.where(self.held_out, 0.0, self.dataset.weights))

    @property
    def is_drawing(self) -> bool:
        return self.source.table is None


def from_sample(sample: Sample, previous: Document | None = None) -> Document:
    source = Source(SHAPES[sample.name].title, sample=sample)
    return Document(sample.dataset(), _drawing_recipe(previous), source)


def empty_drawing(previous: Document | None = None) -> Document:
    dataset = Dataset.from_points(np.empty((0, 2)), np.empty(0, np.intp), _FIRST_CLASSES)
    return Document(dataset, _drawing_recipe(previous), Source("Drawing"))


def from_table(table: Table, title: str, previous: Recipe | None = None) -> Document:
    """A model on two of the table's number columns: those of `previous` if it still has them."""
    dataset = table.dataset()
    numbers = number_columns(dataset)
    if not numbers:
        raise SVMStudioError(f"{title} has no column of numbers to plot besides its label.")
    if not dataset.classes:
        # With no label yet, the user can choose its column or paint the classes on.
        dataset = replace(dataset, classes=_FIRST_CLASSES)
    recipe = Recipe(scale="standard") if previous is None else _for_new_classes(previous)
    if not recipe.features or not set(recipe.features) <= set(numbers):
        recipe = replace(recipe, features=_most_telling(dataset, numbers))
    return Document(dataset, recipe, Source(title, table=table))


def number_columns(dataset: Dataset) -> tuple[str, ...]:
    return tuple(column.name for column in dataset.columns if column.kind == "number")


def _most_telling(dataset: Dataset, names: tuple[str, ...]) -> tuple[str, ...]:
    """The two columns of whose variance the classes explain most, in the table's order."""

    def explained(values: NDArray[np.float64]) -> float:
        known = np.isfinite(values) & (dataset.labels >= 0)
        values, labels = values[known], dataset.labels[known]
        if not len(values) or values.min() == values.max():
            return -1.0
        values = values / np.abs(values).max()
        values = values - values.mean()
        between = np.bincount(labels, values) ** 2 / np.maximum(np.bincount(labels), 1)
        # A column of a few codes would stack the points on top of each other.
        variety = min(1.0, len(np.unique(values[:1000])) / _ENOUGH_VALUES)
        return variety * float(between.sum() / np.square(values).sum())

    scores = {c.name: explained(c.values) for c in dataset.columns if c.kind == "number"}
    best = sorted(names, key=scores.__getitem__, reverse=True)[:2]
    return tuple(name for name in names if name in best)


def _drawing_recipe(previous: Document | None) -> Recipe:
    """Keep the model from one drawing to the next, so that samples can be compared under it."""
    if previous is None or not previous.is_drawing:
        return DRAWING_RECIPE
    return _for_new_classes(previous.recipe)


def _for_new_classes(recipe: Recipe) -> Recipe:
    return replace(recipe, class_weight=None) if isinstance(recipe.class_weight, tuple) else recipe

"""The unit of undo, and the ways in which one begins."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from svmstudio.data.dataset import Dataset
from svmstudio.data.edits import rows_of
from svmstudio.data.samples import SHAPES, Sample
from svmstudio.data.table import Table
from svmstudio.errors import SVMStudioError
from svmstudio.learn.recipe import Recipe
from svmstudio.workspace.profile import Profile
from svmstudio.workspace.sampling import RowSample, take_sample
from svmstudio.workspace.view import Axis

# Scaling drawn points, or deriving γ from them, would let one drag move the whole geometry.
DRAWING_RECIPE = Recipe(scale="none", gamma=1.0)
_FIRST_CLASSES = ("A", "B")


@dataclass(frozen=True, eq=False)
class Source:
    """Where the rows came from: a sample, a table, or neither for an empty canvas.

    `profiles` has the columns that a model can use, in the table's order.
    """

    title: str
    sample: Sample | None = None
    table: Table | None = None
    profiles: Mapping[str, Profile] = field(
        default_factory=lambda: {name: Profile(Axis(name)) for name in ("x1", "x2")}
    )

    def has_cells_of(self, other: "Source") -> bool:
        """Whether it is the same table, perhaps with another label."""
        if self.table is None or other.table is None:
            return False
        return self.table.reading.grid is other.table.reading.grid


@dataclass(frozen=True, eq=False)
class TestRows:
    """Rows that no fit and no search may see: ids held out of the dataset, or a second table."""

    __test__ = False

    title: str
    held_out: NDArray[np.intp] | None = None
    table: Dataset | None = None


@dataclass(frozen=True)
class Document:
    """Of a large table, only the rows of `drawn` are on the canvas."""

    dataset: Dataset
    recipe: Recipe
    source: Source
    test: TestRows | None = None
    drawn: RowSample | None = None

    @property
    def held_out(self) -> NDArray[np.bool_]:
        """For each row of the dataset, whether it is kept for testing."""
        if self.test is None or self.test.held_out is None:
            return np.zeros(len(self.dataset), bool)
        return rows_of(self.dataset, self.test.held_out)

    @property
    def training(self) -> Dataset:
        """The dataset to learn from. Held-out rows keep their place in it, and weigh nothing."""
        if self.test is None or self.test.held_out is None:
            return self.dataset
        return replace(self.dataset, weights=np.where(self.held_out, 0.0, self.dataset.weights))

    @property
    def visible(self) -> "Document":
        """This Document with only the rows on the canvas."""
        if self.drawn is None:
            return self
        return replace(self, dataset=take_sample(self.dataset, self.drawn), drawn=None)

    @property
    def features(self) -> tuple[str, ...]:
        """The columns chosen for the model."""
        return self.recipe.features or tuple(self.source.profiles)

    @property
    def is_drawing(self) -> bool:
        return self.source.table is None

    def with_recipe(self, recipe: Recipe) -> "Document":
        """A control that has yet to hear of new data may still name a column of the old."""
        for name in recipe.features or ():
            if name not in self.source.profiles:
                raise SVMStudioError(f"{self.source.title} has no column named {name!r} to use.")
        return replace(self, recipe=recipe)

    def with_dataset(self, dataset: Dataset) -> "Document":
        """After an edit. A deleted row's id is forgotten, since a new row may be given it."""
        test, drawn = self.test, self.drawn
        if dataset.row_ids is not self.dataset.row_ids:
            drawn = drawn and drawn.following(self.dataset, dataset)
            if test is not None and test.held_out is not None:
                left = dataset.row_ids[rows_of(dataset, test.held_out)]
                if len(left) < len(test.held_out):
                    test = replace(test, held_out=left) if len(left) else None
        return replace(self, dataset=dataset, test=test, drawn=drawn)


def from_sample(sample: Sample, previous: Document | None = None) -> Document:
    source = Source(SHAPES[sample.name].title, sample=sample)
    return Document(sample.dataset(), _drawing_recipe(previous), source)


def empty_drawing(previous: Document | None = None) -> Document:
    dataset = Dataset.from_points(np.empty((0, 2)), np.empty(0, np.intp), _FIRST_CLASSES)
    return Document(dataset, _drawing_recipe(previous), Source("Drawing"))


def from_table(table: Table, title: str, previous: Recipe | None = None) -> Document:
    """A model on all of the table's columns, or on those of `previous` if it still has them."""
    dataset = table.dataset()
    if not dataset.classes:
        # With no label yet, the user can choose its column or paint the classes on.
        dataset = replace(dataset, classes=_FIRST_CLASSES)
    drawn = RowSample.of(dataset)
    visible = dataset if drawn is None else take_sample(dataset, drawn)
    dates = {column.name for index, column in enumerate(table.columns) if table.is_date(index)}
    profiles = {
        column.name: Profile.of(column, visible.labels, is_date=column.name in dates)
        for column in visible.columns
        if column.kind != "text"
    }
    if not profiles:
        raise SVMStudioError(f"{title} has no column of numbers or categories besides its label.")
    recipe = Recipe(scale="standard") if previous is None else _for_new_classes(previous)
    if not set(recipe.features or ()) <= set(profiles):
        recipe = replace(recipe, features=None)
    return Document(dataset, recipe, Source(title, table=table, profiles=profiles), drawn=drawn)


def _drawing_recipe(previous: Document | None) -> Recipe:
    """Keep the model from one drawing to the next, so that samples can be compared under it."""
    if previous is None or not previous.is_drawing:
        return DRAWING_RECIPE
    return _for_new_classes(previous.recipe)


def _for_new_classes(recipe: Recipe) -> Recipe:
    typed = isinstance(recipe.class_weight, tuple)
    return replace(recipe, threshold=0.0, class_weight=None if typed else recipe.class_weight)

"""The unit of undo, and the ways in which one begins."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.validation import USUAL_VALIDATION, TestRows, Validation
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.read.copies import Copies
from svmstudio.data.read.subjects import find_subjects, group_named
from svmstudio.data.read.table import Table
from svmstudio.data.samples.shapes import SHAPES, Sample
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.data.table.edits import rows_of
from svmstudio.data.timeline import Timeline
from svmstudio.learners.learner import Learner, Recipe
from svmstudio.learners.registry import LEARNERS, USUAL_LEARNER
from svmstudio.learners.scikit.own import Own
from svmstudio.session.geometry.profile import Profile
from svmstudio.session.geometry.view import Axis
from svmstudio.session.model_list import ListedModel, ModelList
from svmstudio.session.sampling import RowSample, take_sample

# Scaling drawn points, or deriving γ from them, would let one drag move the whole geometry.
DRAWING_RECIPE = Recipe(USUAL_LEARNER, scale="none").changed(gamma=1.0)
_FIRST_CLASSES = ("A", "B")


@dataclass(frozen=True, eq=False)
class Source:
    """Where the rows came from: a sample, a table, or neither for an empty canvas.

    `profiles` has the columns that a model can use, in the table's order. `subjects` is the
    group that the table seems to need.
    """

    title: str
    sample: Sample | None = None
    table: Table | None = None
    profiles: Mapping[str, Profile] = field(
        default_factory=lambda: {name: Profile(Axis(name)) for name in ("x1", "x2")}
    )
    subjects: Column | None = None

    @property
    def group_columns(self) -> dict[str, Column]:
        """The columns by which rows can be grouped, by name."""
        if self.table is None:
            return {}
        pairs = zip(self.table.columns, self.table.roles, strict=True)
        columns = {c.name: c for c, role in pairs if role != "label" and c.stored is None}
        if self.subjects:  # Copied rows are in no column of the file.
            columns.setdefault(self.subjects.name, self.subjects)
        return columns

    def group(self, name: str | None) -> Column | None:
        if self.subjects and name == self.subjects.name:
            return self.subjects
        return group_named(self.table, name) if self.table and name else None

    @property
    def time_columns(self) -> list[str]:
        """The names of those by which rows can be put in order: dates first, then numbers."""
        if (table := self.table) is None:
            return []
        dates = {column.name for at, column in enumerate(table.columns) if table.is_date(at)}
        names = [name for name, column in self.group_columns.items() if column.kind == "number"]
        return sorted(names, key=lambda name: name not in dates)

    def timeline(self, name: str) -> Timeline:
        if self.table is None:
            raise SVMStudioError(f"{self.title} has no column named {name!r} to order the rows by.")
        return Timeline.of(self.table, name)

    def has_cells_of(self, other: "Source") -> bool:
        """Whether it is the same table, perhaps with another label."""
        if self.table is None or other.table is None:
            return False
        return self.table.reading.grid is other.table.reading.grid


@dataclass(frozen=True)
class Document:
    """Of a large table, only the rows of `drawn` are on the canvas.

    `set_aside` has the classifiers that were chosen before, with their settings as they were left.
    `recipe` is the chosen model's. Documents are equal if that model and its rows are the same,
    whatever else is in `models`. Read that, and not `listed`, whose recipes may be out of date.
    """

    dataset: Dataset
    recipe: Recipe
    source: Source
    validation: Validation = USUAL_VALIDATION
    drawn: RowSample | None = None
    set_aside: Mapping[str, Learner] = field(default_factory=dict, compare=False)
    listed: ModelList | None = field(default=None, compare=False)

    @cached_property
    def models(self) -> ModelList:
        """All use the chosen model's columns, since their canvases show one plane."""
        models = self.listed or ModelList((ListedModel(0, self.recipe),))
        outdated = [
            replace(entry, recipe=self._on_its_columns(entry.recipe))
            for entry in models
            if entry.recipe.features != self.recipe.features
        ]
        return models.with_entries(*outdated, replace(models[models.chosen], recipe=self.recipe))

    @property
    def test(self) -> TestRows | None:
        return self.validation.test

    @property
    def held_out(self) -> NDArray[np.bool_]:
        return self.validation.held_out(self.dataset)

    @property
    def training(self) -> Dataset:
        return self.validation.training_rows(self.dataset)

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
    def splitting_columns(self) -> set[str]:
        """The group's or the time's, which the model is not given unasked."""
        return {each.name for each in (self.validation.group, self.validation.time) if each}

    @property
    def is_drawing(self) -> bool:
        return self.source.table is None

    @property
    def learner_kinds(self) -> dict[str, type[Learner]]:
        """The classifiers to choose from, by name, with the user's own after the usual ones."""
        known = (*(entry.recipe.learner for entry in self.models), *self.set_aside.values())
        return LEARNERS | {learner.name: type(learner) for learner in known}

    def with_recipe(self, recipe: Recipe) -> "Document":
        """A control that has yet to hear of new data may still name a column of the old."""
        for name in recipe.features or ():
            if name not in self.source.profiles:
                raise SVMStudioError(f"{self.source.title} has no column named {name!r} to use.")
        return replace(self, recipe=recipe)

    def with_models(self, models: ModelList) -> "Document":
        recipe = self._on_its_columns(models[models.chosen].recipe)
        return replace(self, recipe=recipe, listed=models)

    def for_model(self, id: int) -> "Document":
        """As if that model were the only one."""
        return replace(self, recipe=self.models[id].recipe, listed=None)

    def is_same_work(self, other: "Document") -> bool:
        return self == other and self.models == other.models

    def recipe_for(self, kind: type[Learner]) -> Recipe:
        """With which another classifier starts on these rows."""
        return self.with_learner(kind).recipe

    def side_by_side(self, recipes: Iterable[Recipe]) -> "Document":
        return self.with_models(self.models.side_by_side([*map(self._on_its_columns, recipes)]))

    def _on_its_columns(self, recipe: Recipe) -> Recipe:
        features = self.recipe.features
        return recipe if recipe.features == features else replace(recipe, features=features)

    def with_learner(self, kind: type[Learner]) -> "Document":
        """The other options carry over, but a fixed threshold is in the units of the last f."""
        before, start = self.recipe.learner, DRAWING_RECIPE.learner
        known = {start.name: start} if self.is_drawing else {}
        known |= {**self.set_aside, before.name: before}
        threshold = self.recipe.threshold if self.recipe.target else 0.0
        recipe = replace(self.recipe, learner=known.get(kind.name) or kind(), threshold=threshold)
        if issubclass(kind, Own):  # It gets the columns as the user gave them.
            recipe = replace(recipe, scale="none")
        elif isinstance(before, Own):
            recipe = replace(recipe, scale="standard")
        return replace(self, recipe=recipe, set_aside=known)

    @property
    def is_edited(self) -> bool:
        """Whether the rows differ from those of the table that was opened."""
        if self.source.table is None:
            return False
        read, now = self.source.table.dataset(), self.dataset
        pairs = [(read.labels, now.labels), (read.weights, now.weights)]
        pairs += [(a.values, b.values) for a, b in zip(read.columns, now.columns, strict=True)]
        return not all(np.array_equal(a, b, equal_nan=True) for a, b in pairs)

    def with_validation(self, **changes: Any) -> "Document":
        """A group or a time is given by its column's name, and either replaces the other."""
        document = self
        if changes.get("time"):
            changes["group"] = None
        elif changes.get("group"):
            document = document._timed_by(None)
        if "group" in changes:
            document = document._grouped_by(changes.pop("group"))
        if "time" in changes:
            document = document._timed_by(changes.pop("time"))
        return replace(document, validation=replace(document.validation, **changes))

    def _grouped_by(self, name: str | None) -> "Document":
        """The column leaves the model, as it can tell nothing about a new group."""
        source, before = self.source, self.validation.group
        group = source.group(name)
        if name is not None and name not in source.group_columns and not isinstance(group, Copies):
            raise SVMStudioError(f"{source.title} has no column named {name!r} to group by.")
        recipe = self._exchanging(before.name if before else None, name, "group")
        validation = replace(self.validation, group=group)
        if validation.parted_groups(self.dataset):
            test = validation.hold_out(self.dataset, float(self.held_out.mean()))
            validation = replace(validation, test=test)
        return replace(self, recipe=recipe, validation=validation)

    def _timed_by(self, name: str | None) -> "Document":
        """The column leaves the model, which would have to extrapolate along it."""
        before = self.validation.time
        if name == (before and before.name):
            return self
        validation = replace(self.validation, time=self.source.timeline(name) if name else None)
        if name and self.held_out.any():
            test = validation.hold_out(self.dataset, float(self.held_out.mean()))
            validation = replace(validation, test=test)
        recipe = self._exchanging(before.name if before else None, name, "time")
        return replace(self, recipe=recipe, validation=validation)

    def _exchanging(self, returns: str | None, leaves: str | None, role: str) -> Recipe:
        wanted, usable = {*self.features, returns} - {leaves}, self.source.profiles
        if not (features := tuple(each for each in usable if each in wanted)):
            raise SVMStudioError(
                f"{leaves!r} is the model's only column, so it cannot be the {role}."
            )
        return replace(self.recipe, features=None if len(features) == len(usable) else features)

    def with_dataset(self, dataset: Dataset) -> "Document":
        """After an edit. A deleted row's id is forgotten, since a new row may be given it."""
        test, drawn = self.test, self.drawn
        if dataset.row_ids is not self.dataset.row_ids:
            drawn = drawn and drawn.following(self.dataset, dataset)
            if test is not None and test.held_out is not None:
                left = dataset.row_ids[rows_of(dataset, test.held_out)]
                if len(left) < len(test.held_out):
                    test = replace(test, held_out=left) if len(left) else None
        validation = self.validation if test is self.test else replace(self.validation, test=test)
        return replace(self, dataset=dataset, validation=validation, drawn=drawn)


def from_sample(sample: Sample, previous: Document | None = None) -> Document:
    source = Source(SHAPES[sample.name].title, sample=sample)
    return _drawing(sample.dataset(), source, previous)


def empty_drawing(previous: Document | None = None) -> Document:
    dataset = Dataset.from_points(np.empty((0, 2)), np.empty(0, np.intp), _FIRST_CLASSES)
    return _drawing(dataset, Source("Drawing"), previous)


def from_table(table: Table, title: str, previous: Document | None = None) -> Document:
    """A model on the table's columns. `previous` is the same table as it was read before."""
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
        if column.is_usable
    }
    if not profiles:
        raise SVMStudioError(f"{title} has no column of numbers or categories besides its label.")
    source = Source(title, table=table, profiles=profiles, subjects=find_subjects(table))
    recipe = Recipe(USUAL_LEARNER, scale="standard").suited_to(table.holding)
    if table.holding == "sparse":  # It suits wide rows, and is by far the quickest on them.
        recipe = recipe.changed(kernel="linear")
    document = Document(dataset, recipe, source, drawn=drawn)
    group = source.subjects and source.subjects.name
    if previous is not None:
        document, before = _with_models_of(previous, document), previous.validation
        if not set(document.recipe.features or ()) <= set(profiles):
            left = tuple(name for name in document.features if name in profiles)
            document = document.with_recipe(replace(document.recipe, features=left or None))
        positive = before.positive if before.positive in dataset.classes else None
        validation = replace(before, group=None, time=None, test=None, positive=positive)
        document = replace(document, validation=validation)
        if before.time and before.time.name in source.time_columns:
            time = source.timeline(before.time.name)
            if previous.recipe.features is None and document.features != (time.name,):
                return document.with_validation(time=time.name)
            return replace(document, validation=replace(validation, time=time))
        if before.group is not previous.source.subjects:  # the user's own choice
            chosen = before.group and before.group.name
            group = chosen if chosen is None or chosen in source.group_columns else group
    return document if document.features == (group,) else document.with_validation(group=group)


def _drawing(dataset: Dataset, source: Source, previous: Document | None) -> Document:
    """Keep the settings from one drawing to the next, so that samples can be compared."""
    if previous is None or not previous.is_drawing:
        return Document(dataset, DRAWING_RECIPE, source)
    validation = replace(previous.validation, test=None)
    return _with_models_of(previous, Document(dataset, DRAWING_RECIPE, source, validation))


def _with_models_of(previous: Document, document: Document) -> Document:
    """Those that were kept unasked stay behind with their rows."""
    entries = tuple(
        replace(entry, recipe=_for_new_classes(entry.recipe))
        for entry in previous.models
        if not entry.earlier
    )
    recipe, listed = _for_new_classes(previous.recipe), replace(previous.models, entries=entries)
    return replace(document, recipe=recipe, listed=listed, set_aside=previous.set_aside)


def _for_new_classes(recipe: Recipe) -> Recipe:
    typed = isinstance(recipe.class_weight, tuple)
    return replace(recipe, threshold=0.0, class_weight=None if typed else recipe.class_weight)

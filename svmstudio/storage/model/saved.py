"""A model with all that travels with it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from svmstudio.analysis.scoring import require_model
from svmstudio.core.arrays import Floats
from svmstudio.core.errors import Notice
from svmstudio.core.lazy import lazy
from svmstudio.data.prepare import CategoryInput, NumberInput
from svmstudio.data.read.cells import missing, numerals
from svmstudio.data.read.cells.dates import SERIAL_EPOCH
from svmstudio.data.read.grid import Grid, tidy_name, unique_names
from svmstudio.data.read.table import Table
from svmstudio.data.table.question import Question
from svmstudio.learners import multiclass
from svmstudio.learners.learner import Fit, Recipe, Status
from svmstudio.learners.predictor import Predictor
from svmstudio.storage.model.irregularities import few_unreadable, irregularities
from svmstudio.storage.model.schema import Reading

STOPPED_EARLY = "This model's fit stopped early, so it is not the optimum for its settings."


@dataclass(frozen=True, eq=False)
class SavedModel:
    """`positive` is the class that precision, recall and F1 are about, if one was chosen.

    `question` made the classes from the training table's label, and makes them from a later one's.
    """

    model: Predictor
    recipe: Recipe
    label_name: str
    status: Status
    reading: Reading
    positive: str | None = None
    question: Question = field(default_factory=Question)

    @classmethod
    def of(
        cls, fit: Fit, label_name: str, table: Table | None = None, positive: str | None = None
    ) -> Self:
        """Give the `table` that the rows came from, if any: later files are then read like it."""
        model = require_model(fit)
        assert fit.recipe is not None, "a fit with a model has its recipe"
        reading = _usual_reading(model, label_name) if table is None else _reading_of(model, table)
        positive = positive if positive in model.classes else None
        question = Question() if table is None else table.options.question
        return cls(model, fit.recipe, label_name, fit.status, reading, positive, question)

    @property
    def is_svm(self) -> bool:
        """It is saved and exported in its own way. Every other model goes by its `Form`."""
        return self.recipe.learner.name == "svm"

    @property
    def is_one_vs_all(self) -> bool:
        return self.model.is_one_vs_all

    @property
    def inputs(self) -> tuple[NumberInput | CategoryInput, ...]:
        return self.model.preparation.inputs

    @property
    def judged_class(self) -> int | None:
        """The class of precision, recall and F1. None stands for the mean over more than two."""
        if self.positive is not None:
            return self.model.classes.index(self.positive)
        return 1 if len(self.model.classes) == 2 else None

    @property
    def has_categories(self) -> bool:
        return any(isinstance(used, CategoryInput) for used in self.inputs)

    @property
    def date_columns(self) -> list[str]:
        return [used.name for used in self.inputs if used.name in self.reading.dates]

    @property
    def written_dates(self) -> list[str]:
        """The date columns that the training file did not give as day numbers."""
        return [name for name in self.date_columns if name not in self.reading.serial_dates]

    @property
    def missing_numbers(self) -> list[float]:
        """Numbers such as -999 that the user declared to stand for a gap."""
        mark = self.reading.decimal or "."
        values = (numerals.parse_number(text, mark) for text in self.reading.missing)
        return [value for value in values if np.isfinite(value)]

    @lazy
    def pandas_names(self) -> dict[str, str]:
        """What pandas.read_csv calls each column of the training file. It tidies no name."""
        typed = () if self.reading.header_rows else self.reading.typed_header
        own, _ = unique_names(list(map(tidy_name, typed)))
        renamed = dict(zip(own, _as_pandas_names(typed), strict=True))
        return {used.name: renamed.get(used.name, used.name) for used in self.inputs}

    @property
    def notices(self) -> tuple[Notice, ...]:
        """To be shown wherever the model is used."""
        stopped = self.status is Status.stopped_early
        early = (Notice("stopped_early", STOPPED_EARLY),) if stopped else ()
        return (*self.recipe.learner.caveats, *early)

    def as_written(self, used: NumberInput) -> NumberInput:
        """The same input for the file's own numbers, which differ for a spreadsheet's dates."""
        shift = SERIAL_EPOCH if used.name in self.reading.serial_dates else 0
        return replace(used, fill=used.fill + shift, offset=used.offset + shift)

    def scores(self, decisions: Floats) -> Floats:
        """Outside the window the threshold is taken off f, so that the scores give the class."""
        return multiclass.scores(self.model.pairs, decisions - self.model.threshold)


def _as_pandas_names(header: tuple[str, ...]) -> list[str]:
    """The repeats of "a" become "a.1", "a.2", …, passing over names that the header has."""
    names, taken = [], set(header)
    copies: Counter[str] = Counter()
    for position, typed in enumerate(header):
        name = typed or f"Unnamed: {position}"
        while copies[typed] and typed and name in taken:
            name = f"{typed}.{copies[typed]}"
            copies[typed] += name in taken
        copies[typed] += 1
        taken.add(name)
        names.append(name)
    return names


def _spellings(model: Predictor, table: Table) -> dict[str, tuple[str, ...]]:
    """By column, how the file wrote gaps among numbers, and levels other than by their names."""
    places = {column.name: position for position, column in enumerate(table.columns)}
    found = {}
    for used in model.preparation.inputs:
        if (position := places.get(used.name)) is None:
            continue
        texts = set(table.reading.typed[position].spellings) | few_unreadable(table, position)
        if isinstance(used, CategoryInput):
            typed = set(table.reading.grid.columns[position]).difference(used.levels)
            texts |= {text for text in typed if used.slot_of(text) < len(used.levels)}
        if texts:
            found[used.name] = tuple(sorted(texts))
    return found


def _lines_above(grid: Grid) -> int:
    """Those above the header, and its own unless it is plain. A quoted cell's lines count once."""
    if not grid.header_rows:
        return grid.options.skip_lines or 0
    breaks = sum(cell.count("\n") for row in grid.header_rows for cell in row)
    return int(grid.lines[0]) - 1 - (breaks if grid.options.format == "delimited" else 0)


def _reading_of(model: Predictor, table: Table) -> Reading:
    options = table.options
    names = tuple(column.name for column in table.columns)
    grid = table.reading.grid
    header = grid.typed_header or names
    numbers = {used.name for used in model.preparation.inputs if isinstance(used, NumberInput)}
    dates = [position for position in range(len(names)) if table.is_date(position)]

    def is_serial(position: int) -> bool:
        first = int(np.isnan(table.columns[position].values).argmin())
        return numerals.is_number(table.cell(first, position))

    return Reading(
        format=options.format,
        columns=names,
        header=options.header is not False,
        weight=names[table.roles.index("weight")] if "weight" in table.roles else None,
        separator=options.separator,
        decimal=options.decimal,
        day_first=table.day_first,
        missing=options.missing or (),
        text_missing=options.text_missing or (),
        dates=tuple(names[position] for position in dates),
        serial_dates=tuple(names[position] for position in dates if is_serial(position)),
        encoding=None if options.encoding == "utf-8" else options.encoding,
        typed_header=() if header == names else header,
        spellings=_spellings(model, table),
        lines_above=_lines_above(grid),
        header_rows=grid.header_rows,
        cell_names=grid.cell_names,
        irregular=irregularities(table, [i for i, name in enumerate(names) if name in numbers]),
    )


def _usual_reading(model: Predictor, label_name: str) -> Reading:
    categories = [used for used in model.preparation.inputs if isinstance(used, CategoryInput)]
    levels = [level for used in categories for level in used.named_levels]
    meant = missing.folded([*levels, *model.classes])
    return Reading(
        format=None,
        columns=(*model.preparation.feature_names, label_name),
        header=True,
        weight=None,
        separator=None,
        decimal=None,
        day_first=None,
        missing=missing.AMONG_NUMBERS,
        text_missing=tuple(text for text in missing.AMONG_TEXT if text.casefold() not in meant),
        dates=(),
        serial_dates=(),
    )

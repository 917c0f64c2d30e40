"""The rows as a sheet: every column of the file, beside what the model makes of each row."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.validation import Validation
from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.core.tasks import Task
from svmstudio.data.read.cells.numerals import is_number, parse_number
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import NO_LABEL, Column, Dataset
from svmstudio.data.table.edits import Ids, look_up, rows_of
from svmstudio.learners import multiclass
from svmstudio.learners.learner import Fit
from svmstudio.learners.predictor import Predictor
from svmstudio.session.document import Document
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.jobs.lanes import Job

WRONG = "✗"
QUICK_ROWS = 8192
_ROUNDING = 1e-9
_PREDICTED_TIP = "What the model on the canvas says."
_WRONG_TIP = "How far a misclassified row's score is from right. Sort by it for the worst mistakes."
_ALPHA_TIP = "The row's pull on the boundary. Support vectors have α > 0."


@dataclass(frozen=True, eq=False)
class Field:
    """A column of the sheet, with a value for each listed row. `key` tells it from its namesakes.

    `in_file` is its position in the Table, whose cells are shown as typed until they are edited.
    """

    key: str
    column: Column
    tip: str
    in_file: int | None = None
    ignored: bool = False
    digits: int = 10


@dataclass(frozen=True)
class Arrangement:
    """`sorted_by` is a Field's key. `only` limits the rows to these ids."""

    sorted_by: str | None = None
    descending: bool = False
    only: Ids | None = None
    second_file: bool = False


@dataclass(frozen=True, eq=False)
class Listing:
    """`order` has the dataset's position for each line of the sheet."""

    dataset: Dataset
    table: Table | None
    fields: tuple[Field, ...]
    order: NDArray[np.intp]
    arrangement: Arrangement

    def text(self, line: int, field: Field) -> str:
        row, column = self.order[line], field.column
        value, row_id = column.values[row], int(self.dataset.row_ids[row])
        if self.table is not None and field.in_file is not None and row_id < len(self.table):
            read = self.table.columns[field.in_file].values[row_id]
            if read == value or (np.isnan(read) and np.isnan(value)):
                return self.table.cell(row_id, field.in_file)
        if np.isnan(value):
            return ""
        if field.key == "wrong":
            return f"{WRONG} {value:.2f}"
        return f"{value:.{field.digits}g}" if column.kind == "number" else column.levels[int(value)]


@dataclass(frozen=True, eq=False)
class _Said:
    """`scores` and `chances` have a column for each of the model's classes."""

    model: Predictor
    dataset: Dataset
    scores: Floats
    chances: Floats | None


class Lister:
    """Builds Listings on a worker, so that neither sorting nor predicting holds up the window."""

    def __init__(self, slot: ModelSlot, on_listing: Callable[[Listing], None]) -> None:
        self._slot, self._events, self._on_listing = slot, slot.events, on_listing
        self._lane = self._events.new_lane("listing")
        self._predicted: _Said | None = None  # the worker's alone

    def request(self, arrangement: Arrangement) -> None:
        document, outcome = self._slot.document, self._slot.outcome
        fit = outcome.fit if outcome and outcome.document.source is document.source else None
        model = fit.model if fit else None
        second = document.test.table if document.test and arrangement.second_file else None
        dataset = document.dataset if second is None else second

        def work(job: Job) -> None:
            def deliver(said: _Said | None) -> None:
                verdicts = _verdicts(dataset, said, document.validation)
                if second is None:
                    table, fields = document.source.table, _own_fields(document, fit, verdicts)
                else:
                    table, fields = None, _fields(second, None, verdicts)
                order = _order(dataset, fields, arrangement)
                job.deliver(self._on_listing, Listing(dataset, table, fields, order, arrangement))

            known = self._predicted
            if known and known.model is model and known.dataset is dataset:
                deliver(known)
            elif model is None:
                deliver(None)
            else:
                if len(dataset) > QUICK_ROWS:  # Predicting may take a while.
                    deliver(None)
                    job.begin_refining()
                self._predicted = _predict(model, dataset, job)
                deliver(self._predicted)

        self._lane.submit(work, self._events.report)

    def cancel(self) -> None:
        self._lane.cancel()


def _predict(model: Predictor, dataset: Dataset, task: Task) -> _Said | None:
    scores = np.empty((len(dataset), len(model.classes)))
    chances = np.empty(scores.shape) if model.has_probabilities else None
    try:
        points = model.preparation.rows_of(dataset.columns)
        for part, decisions in model.decide_in_blocks(points, task):
            own = multiclass.scores(model.pairs, decisions)
            scores[part] = np.column_stack([-own, own]) if own.ndim == 1 else own
            if chances is not None:
                chances[part] = model.couple(decisions)
    except SVMStudioError:  # The fit's own notices say why, as for a kernel that overflows.
        return None
    return _Said(model, dataset, scores, chances)


def _mark(key: str, name: str, sign: str, rows: NDArray[np.bool_], tip: str) -> Field:
    return Field(key, Column(name, np.where(rows, 0.0, np.nan), "category", (sign,)), tip)


def _verdicts(dataset: Dataset, said: _Said | None, validation: Validation) -> list[Field]:
    """Their columns are there while the answers are awaited, so that a sort by one holds."""
    predicted, score, miss = np.full((3, len(dataset)), np.nan)
    classes, chances = dataset.classes, None
    if said is not None:
        classes, chances, scores = said.model.classes, said.chances, said.scores
        leads = scores + said.model.threshold * np.array([1, -1]) if len(classes) == 2 else scores
        predicted, score = leads.argmax(axis=1), scores[:, validation.positive_in(classes)]
        places = [classes.index(name) if name in classes else NO_LABEL for name in dataset.classes]
        own = np.array([*places, NO_LABEL])[dataset.labels]
        # A class that the model never saw is behind by as much as the last of its own.
        behind = np.where(own == NO_LABEL, leads.min(axis=1), leads[np.arange(len(own)), own])
        gap = (leads.max(axis=1) - behind) / (2 if len(classes) == 2 else 1)
        miss = np.where((own != predicted) & (dataset.labels != NO_LABEL), gap, np.nan)
    positive = validation.positive_in(classes)
    name = quote(classes[positive]) if len(classes) > 1 else "the positive class"
    fields = [
        Field(
            "predicted",
            Column("Predicted", predicted.astype(float), "category", classes),
            _PREDICTED_TIP,
        ),
        Field("wrong", Column("Wrong by", miss), _WRONG_TIP, digits=3),
        Field("score", Column("Score", score), f"The higher, the more like {name}.", digits=4),
    ]
    if chances is not None:
        column = Column("Probability", chances[:, positive])
        fields.append(Field("probability", column, f"The probability of {name}.", digits=3))
    return fields


def _own_fields(document: Document, fit: Fit | None, of_model: list[Field]) -> tuple[Field, ...]:
    dataset, held_out = document.dataset, document.held_out
    trained = ~held_out & (dataset.labels != NO_LABEL)
    if fit and (margin := fit.margin):
        slack = np.where(margin.slack < _ROUNDING, 0.0, margin.slack)
        for key, name, values, tip in (
            ("alpha", "α", margin.alpha, _ALPHA_TIP),
            ("slack", "Slack", slack, "How far the row is on the wrong side of its margin."),
        ):
            listed = np.where(
                trained, look_up(fit.row_ids, values, dataset.row_ids, np.nan), np.nan
            )
            of_model.append(Field(key, Column(name, listed), tip, digits=3))
    if held_out.any():
        of_model.append(_mark("test", "Test", "test", held_out, "Rows that no fit may see."))
    if (dataset.weights != 1).any():
        of_model.append(Field("weight", Column("Weight", dataset.weights), "The row's weight."))
    return _fields(dataset, document.source.table, of_model)


def _fields(dataset: Dataset, table: Table | None, of_model: list[Field]) -> tuple[Field, ...]:
    labels = np.where(dataset.labels == NO_LABEL, np.nan, dataset.labels)
    label = Column(dataset.label_name, labels, "category", dataset.classes)
    features = {c.name: Field(f"column {c.name}", c, c.name) for c in dataset.columns}
    labelled = Field("label", label, "The label."), *of_model
    if table is None:
        features = {name: each for name, each in features.items() if each.column.stored is None}
        numbers = Column("Row", (dataset.row_ids + 1).astype(float))
        return Field("row", numbers, "The row's number."), *labelled, *features.values()
    in_file = np.arange(len(table))
    lines = Column("Line", look_up(in_file, table.lines.astype(float), dataset.row_ids, np.nan))
    fields = [Field("row", lines, "The row's line in the file."), *labelled]
    for place, (column, role) in enumerate(zip(table.columns, table.roles, strict=True)):
        if column.name in features:
            fields.append(replace(features[column.name], in_file=place))
        elif role == "ignored":
            values = look_up(in_file, column.values, dataset.row_ids, np.nan)
            listed = replace(column, values=values)
            tip = f"{column.name} is not used by the model."
            fields.append(Field(f"column {column.name}", listed, tip, place, ignored=True))
    return tuple(fields)


def _order(dataset: Dataset, fields: tuple[Field, ...], how: Arrangement) -> NDArray[np.intp]:
    """Missing cells come last either way, and equal ones keep the order of the file."""
    rows = np.arange(len(dataset))
    if how.only is not None:
        rows = rows[rows_of(dataset, how.only)]
    field = next((field for field in fields if field.key == how.sorted_by), None)
    if field is None:
        return rows
    keys, levels = field.column.values[rows], field.column.levels
    if levels and field.key.startswith("column "):  # Classes are in their own order already.
        ranks = _ranks(field.column)
        keys = np.append(ranks, np.nan)[np.nan_to_num(keys, nan=len(levels)).astype(np.intp)]
    return rows[np.argsort(-keys if how.descending else keys, kind="stable")]


def _ranks(column: Column) -> NDArray[np.intp]:
    """Each level's place in the alphabet, or by size where categories spell numbers."""
    if column.kind == "category" and all(map(is_number, column.levels)):
        keys = np.array([parse_number(text, ".") for text in column.levels])
    else:
        keys = np.array([text[:40].casefold() for text in column.levels])
    return np.argsort(np.argsort(keys))

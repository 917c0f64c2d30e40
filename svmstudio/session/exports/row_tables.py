"""The rows as CSV: as they stand after edits, or with what the fit makes of each."""

from collections.abc import Iterable, Iterator

import numpy as np

from svmstudio.analysis.scoring import require_model
from svmstudio.core.errors import Notice
from svmstudio.core.phrases import listing
from svmstudio.data.table.dataset import NO_LABEL, Column
from svmstudio.learners.learner import Fit
from svmstudio.session.document import Document
from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.geometry.view import Axis
from svmstudio.storage.csv_text import csv_pieces

_Columns = dict[str, Iterable[object]]


def points_csv(document: Document) -> Iterator[bytes]:
    document.dataset.require_columns("A CSV of the points")
    return _csv(_own(document), _marks(document))


def points_remarks(document: Document) -> list[Notice]:
    """The reader would take the added columns for features, or for the label."""
    if not (names := list(_marks(document))):
        return []
    message = (
        f"If you open this file, set the role of {listing(names)} under File ▸ Import options, "
        "or the model will take that for data."
    )
    return [Notice("added_columns", message, "info")]


def results_csv(document: Document, fit: Fit) -> Iterator[bytes]:
    """Rows that were not fitted have empty cells. `fit` must be this Document's, on all rows."""
    model, training = require_model(fit), document.training
    fitted = (training.labels != NO_LABEL) & (training.weights > 0)
    added: _Columns = {"row": (training.row_ids + 1).tolist(), **_marks(document)}
    if margin := fit.margin:
        largest = "largest_" * (len(model.pairs) > 1)
        support = np.select([margin.bound, margin.free], ["bound", "free"], "no")
        added[f"{largest}alpha"] = np.where(fitted, margin.alpha, np.nan).tolist()
        added[f"{largest}slack"] = np.where(fitted, margin.slack, np.nan).tolist()
        added["support_vector"] = np.where(fitted, support, "").tolist()
    wrong = np.where(fit.misclassified, "yes", "no")
    added["misclassified"] = np.where(fitted, wrong, "").tolist()
    return _csv(_own(document), added)


def _own(document: Document) -> list[tuple[str, Iterable[object]]]:
    dataset, profiles = document.dataset, document.source.profiles
    names = (*dataset.classes, "")
    columns = [
        (c.name, _cells(c, profiles[c.name].axis if c.name in profiles else Axis("", c.levels)))
        for c in dataset.columns
        if c.stored is None
    ]
    return [*columns, (dataset.label_name, [names[label] for label in dataset.labels])]


def _cells(column: Column, axis: Axis) -> Iterable[object]:
    if not (axis.levels or axis.is_date):
        return map(float, column.values)
    return ("" if np.isnan(value) else cell_text(axis, value) for value in column.values)


def _marks(document: Document) -> _Columns:
    marks: _Columns = {}
    if (document.dataset.weights != 1).any():
        marks["weight"] = document.dataset.weights.tolist()
    if document.held_out.any():
        marks["test_row"] = np.where(document.held_out, "yes", "no").tolist()
    return marks


def _csv(own: list[tuple[str, Iterable[object]]], added: _Columns) -> Iterator[bytes]:
    names = [f"{name} (input)" if name in added else name for name, _ in own]
    yield from csv_pieces([[*names, *added]])
    yield from csv_pieces(zip(*(cells for _, cells in own), *added.values(), strict=True))

"""A search's cells as rows, for JSON and CSV."""

import csv
import io
import math
from itertools import product
from typing import Any

from svmstudio.analysis.search.axis import is_number, tried_settings
from svmstudio.analysis.search.result import Cell, SearchResult


def cell_row(cell: Cell, result: SearchResult) -> dict[str, Any]:
    """A value that does not apply is None."""
    figures = {
        "score": cell.score,
        "standard_error": cell.error,
        "train_score": cell.training_score,
    }
    return {
        **dict.fromkeys(tried_settings(result.study.recipe.learner)),
        **cell.setting.values,
        **{name: None if math.isnan(value) else value for name, value in figures.items()},
        "support_vectors": cell.support_count,
        "converged": cell.converged,
        "within_one_se": cell.setting in result.near_best,
        "dropped": cell.dropped,
        "part_score": cell.part_score,
    }


def as_csv(result: SearchResult) -> str:
    """It holds none of the table's text, so nothing in it can act as a spreadsheet's formula."""
    rows = [cell_row(cell, result) for cell in result.cells]
    for row, axis in product(rows, result.first.axes):
        if not is_number(row[axis.name]):
            row[axis.name] = axis.text(row[axis.name])
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([*(row.keys() for row in rows[:1]), *(row.values() for row in rows)])
    return text.getvalue()

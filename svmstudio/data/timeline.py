"""The order of rows in time, for learning from the past and testing on what follows."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import Fix, Notice, SVMStudioError
from svmstudio.core.phrases import count_of, places, quote
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import NO_LABEL, Column

_LEAST_PERIOD = 0.05


@dataclass(frozen=True)
class Timeline:
    """A column of dates or numbers, of the table as it was read."""

    column: Column
    is_date: bool = False

    @classmethod
    def of(cls, table: Table, name: str) -> Self:
        """Raises SVMStudioError unless the column gives every labelled row a time."""
        names = [column.name for column in table.columns]
        if name not in names:
            raise SVMStudioError(f"There is no column named {quote(name)} to order the rows by.")
        position = names.index(name)
        column = table.columns[position]
        if table.roles[position] == "label":
            raise SVMStudioError(f"The label, {quote(name)}, cannot also be the time.")
        if column.kind != "number":
            raise SVMStudioError(
                f"Time order needs a column of dates or numbers, and {quote(name)} holds text."
            )
        counted = table.kept & (table.labels != NO_LABEL) & (table.weights > 0)
        if len(lines := table.lines[counted & np.isnan(column.values)]):
            raise SVMStudioError(
                f"{quote(name)} gives no time for {count_of(len(lines), 'row')}, on "
                f"{places(lines.tolist())}. Time order needs one in every row: fill them in, or "
                "keep only the rows that have one."
            )
        return cls(column, table.is_date(position))

    @property
    def name(self) -> str:
        return self.column.name

    def times(self, ids: Indices) -> Floats:
        """A row that was added by hand has no time. It comes first, and so is never tested."""
        values = self.column.at(ids)
        return np.where(np.isnan(values), -math.inf, values)

    def order(self, ids: Indices) -> Indices:
        """Positions from the earliest row to the latest. Equal times keep the file's order."""
        return np.lexsort((ids, self.times(ids)))

    def last_period(self, ids: Indices) -> tuple[float, str] | None:
        """The share and title of the rows with the last number, such as a year, if many."""
        times = self.times(ids)
        if self.is_date or not len(ids):
            return None
        share = float(np.mean(times == times.max()))
        return (share, f"{self.name} {times.max():.10g}") if _LEAST_PERIOD <= share <= 0.5 else None

    def latest(self, ids: Indices, share: float) -> Indices:
        """Ascending positions of this share of the rows, as in an unshuffled `train_test_split`."""
        count = math.ceil(round(share * len(ids), 9))
        if not 0 < count < len(ids):
            raise SVMStudioError(
                f"{count_of(len(ids), 'row')} cannot be split so that the latest {share:.0%} are "
                "held out. Change the share, or use cross-validation."
            )
        return np.sort(self.order(ids)[-count:])


def time_notices(table: Table, time: Timeline | None) -> list[Notice]:
    """The doubts about the time's cells, or the offer of time order if the table has dates."""
    if time is not None:
        typed = next(each for each in table.reading.typed if each.column.name == time.name)
        return [notice for notice in typed.notices if notice not in table.notices]
    dated = (
        column.name
        for position, column in enumerate(table.columns)
        if table.is_date(position)
        and table.roles[position] != "label"
        and np.fmin.reduce(column.values) < np.fmax.reduce(column.values)
    )
    if (name := next(dated, None)) is None:
        return []
    message = (
        f"{quote(name)} holds dates. If the model is to predict later rows, shuffled folds flatter "
        "it, as it learns from the future."
    )
    fix = Fix("Test in time order", validation={"time": name})
    return [Notice("dates_shuffled", message, "info", fix)]

"""A file as it was read, with every guess open to inspection."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from svmstudio.core.arrays import Floats, Indices, Mask
from svmstudio.core.errors import Notice, Refusal
from svmstudio.core.phrases import count_of
from svmstudio.data.read.cells.date_order import date_order_for
from svmstudio.data.read.cells.interpret import Reading
from svmstudio.data.read.options import ReadOptions, Role
from svmstudio.data.read.roles.classes import Classes, make_classes
from svmstudio.data.read.roles.conditions import rows_meeting
from svmstudio.data.read.roles.guess import NOT_CLASSES, assign_roles
from svmstudio.data.read.roles.labels import read_weights, small_weights
from svmstudio.data.table.dataset import NO_LABEL, Column, Dataset
from svmstudio.data.table.question import Question
from svmstudio.data.table.stored_rows import Holding

_COLUMNS_NAMED_FOR_ONE_CAUSE = 5


@dataclass(frozen=True, eq=False)
class Table:
    """All of a file's columns, each with its role.

    `options` has the guesses filled in: change one and read the file again to correct it.
    A row's id is its position. `labels` are positions in `classes`, or NO_LABEL.
    `reading` has the cells and their kinds, which the same table with another label shares.
    Only the rows that its Question has `kept` reach the Dataset. `class_sizes` counts the dropped
    classes too, and is not saved.
    """

    columns: tuple[Column, ...]
    roles: tuple[Role, ...]
    labels: Indices
    classes: tuple[str, ...]
    weights: Floats
    options: ReadOptions
    notices: tuple[Notice, ...]
    reading: Reading = field(repr=False)
    kept: Mask = field(repr=False)
    class_sizes: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def assemble(cls, reading: Reading, *, label_is_known: bool = False) -> Self:
        question = reading.options.question
        kept, where, on_rows = rows_meeting(reading, question.where, strict=not label_is_known)
        roles, notices = assign_roles(reading, kept, label_is_known=label_is_known)
        columns = tuple(typed.column for typed in reading.typed)
        made = Classes(np.full(len(kept), NO_LABEL), (), kept, {}, Question(where), [])
        target = None
        if "label" in roles:
            position, question = roles.index("label"), replace(question, where=where)
            target = columns[position].name
            made = make_classes(reading, position, question, kept, for_training=not label_is_known)
        weights = np.ones(len(kept))
        if "weight" in roles:
            weights = read_weights(reading, roles.index("weight"), made.kept)
            on_rows += small_weights(columns[roles.index("weight")].name, weights)
        tested = {condition.column for condition in where}
        pairs = zip(reading.typed, roles, strict=True)
        used = [typed for typed, role in pairs if role == "feature" or typed.column.name in tested]
        of_columns = _capped(notice for typed in used for notice in typed.notices)
        options = replace(
            reading.options,
            target=target,
            question=made.question,
            kinds={column.name: column.kind for column in columns},
            roles={c.name: role for c, role in zip(columns, roles, strict=True) if role != "label"},
        )
        every_notice = (*reading.notices, *of_columns, *notices, *on_rows, *made.notices)
        return cls(
            columns, roles, made.labels, made.names, weights, options, every_notice, reading,
            made.kept, made.sizes,
        )  # fmt: skip

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def holding(self) -> Holding:
        return self.columns[-1].holding

    @property
    def sheets(self) -> tuple[str, ...]:
        """A workbook's sheets. Other files have none."""
        return self.reading.grid.sheets

    @property
    def lines(self) -> Indices:
        """The line of the file, or the row of the sheet, on which each row starts."""
        return self.reading.grid.lines

    @property
    def day_first(self) -> bool | None:
        """The order that later files and rows are held to, if the columns in use have one."""
        pairs = zip(self.columns, self.roles, strict=True)
        used = {column.name for column, role in pairs if role == "feature"}
        return date_order_for(self.reading, used | {c.column for c in self.options.question.where})

    @property
    def doubtful(self) -> bool:
        """Whether the user should see the guesses before the table is used."""
        return any(notice.level != "info" for notice in self.notices)

    @property
    def missing_cells(self) -> int:
        """Cells that are empty or spell a missing value."""
        gaps = sum(int(np.count_nonzero(np.isnan(column.values))) for column in self.columns)
        return gaps - self.unreadable_cells

    @property
    def unreadable_cells(self) -> int:
        """Cells among numbers or dates that hold something else."""
        return sum(typed.unreadable for typed in self.reading.typed)

    def cell(self, row: int, column: int) -> str:
        """One cell as typed."""
        return self.reading.grid.columns[column].at(row)

    def is_date(self, column: int) -> bool:
        return self.reading.typed[column].is_date

    def with_label(self, name: str) -> Self:
        """The same table with another label. The old one gets the role that suits it."""
        table = self.with_roles(self.reading.options.with_role([name], "label"))
        for notice in table.notices:
            if notice.code == NOT_CLASSES:
                raise Refusal(notice.message, notice.fix)
        return table

    def with_roles(self, options: ReadOptions) -> Self:
        """The same cells under the `target`, `roles` and `question` of `options`."""
        asked = replace(
            self.reading.options,
            target=options.target,
            roles=options.roles,
            question=options.question,
        )
        return self.assemble(replace(self.reading, options=asked))

    def dataset(self) -> Dataset:
        """The feature columns. With no label column, no row has a label."""
        pairs = zip(self.columns, self.roles, strict=True)
        dataset = Dataset(
            columns=tuple(column for column, role in pairs if role == "feature"),
            labels=self.labels,
            classes=self.classes,
            weights=self.weights,
            row_ids=np.arange(len(self)),
            label_name=self.options.target or "class",
        )
        return dataset if self.kept.all() else dataset.take(self.kept)


class TooManyClasses(Refusal):
    """The only likely label cannot be one. `table` has no label, and lets another be chosen."""

    def __init__(self, notice: Notice, table: Table) -> None:
        super().__init__(notice.message, notice.fix)
        self.table = table


def _capped(notices: Iterable[Notice]) -> list[Notice]:
    """A fault in a thousand columns must not make a thousand notices."""
    counts: Counter[str] = Counter()
    kept = []
    for notice in notices:
        counts[notice.code] += 1
        if counts[notice.code] <= _COLUMNS_NAMED_FOR_ONE_CAUSE:
            kept.append(notice)
    for code, count in counts.items():
        if (more := count - _COLUMNS_NAMED_FOR_ONE_CAUSE) > 0:
            last = max(index for index, notice in enumerate(kept) if notice.code == code)
            message = f"{kept[last].message} Likewise in {count_of(more, 'more column')}."
            kept[last] = replace(kept[last], message=message)
    return kept

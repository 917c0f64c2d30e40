"""From columns to the matrix that a model sees: imputing, one-hot encoding and scaling."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, listing
from svmstudio.data.read.cells.numerals import parse_number
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.data.table.spelling import Known

Scale = Literal["standard", "range", "none"]

# A category is rare when it is below both of these.
RARE_ROWS = 5
RARE_SHARE = 0.01
MAX_LEVELS = 100
MAX_OUTPUT_CELLS = 250_000_000
_TRUTHS = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class NumberInput:
    """Output `position` is (value - offset) / scale, with `fill` for a missing value."""

    name: str
    position: int
    fill: float
    offset: float
    scale: float

    @property
    def output_names(self) -> tuple[str, ...]:
        return (self.name,)

    def write(self, column: Column, matrix: Floats) -> None:
        missing = np.isnan(column.values)
        if column.kind != "number" and not missing.all():
            raise SVMStudioError(f"Column {self.name!r} must hold numbers, but it holds text.")
        filled = np.where(missing, self.fill, column.values)
        matrix[:, self.position] = (filled - self.offset) / self.scale


@dataclass(frozen=True)
class CategoryInput:
    """One 0/1 output for each of `levels` (None is a missing cell), from `position` on.

    If `pooled`, one more output takes every other category. Otherwise they are all zeros.
    Without `any_spelling`, a category must be spelt exactly as its level is.
    """

    name: str
    position: int
    levels: tuple[str | None, ...]
    pooled: bool
    any_spelling: bool = True

    @property
    def output_names(self) -> tuple[str, ...]:
        names = [f"{self.name}={'(missing)' if level is None else level}" for level in self.levels]
        return (*names, f"{self.name}=(other)") if self.pooled else tuple(names)

    @property
    def named_levels(self) -> list[str]:
        return [level for level in self.levels if level is not None]

    @cached_property
    def levels_by_value(self) -> dict[float, str]:
        """By what pandas makes of them: 1234 of 01234, and True, which is 1, of TRUE."""
        found: dict[float, str] = {}
        for level in self.named_levels:
            value = _TRUTHS.get(level.casefold(), parse_number(level, "."))
            if not math.isnan(value):
                found.setdefault(value, level)
        return found

    def slot_of(self, category: str | None) -> int:
        """Its position in `levels` however it is spelt, or else one past the last."""
        if category not in self._slots and category is not None and self.any_spelling:
            category = self._known.find(category) or category
        return self._slots.get(category, len(self.levels))

    def write(self, column: Column, matrix: Floats) -> None:
        if column.kind == "number" and not np.isnan(column.values).all():
            raise SVMStudioError(f"Column {self.name!r} must hold categories, not numbers.")
        codes, levels = column.codes(), column.levels
        # A block of rows has few of a long file's categories.
        present = np.flatnonzero(np.bincount(codes))
        slots = [self.slot_of(levels[code] if code < len(levels) else None) for code in present]
        row_slots = np.array(slots, np.intp)[present.searchsorted(codes)]
        rows = np.flatnonzero(row_slots < len(self.levels) + self.pooled)
        matrix[rows, self.position + row_slots[rows]] = 1.0

    @cached_property
    def _slots(self) -> dict[str | None, int]:
        return {level: slot for slot, level in enumerate(self.levels)}

    @cached_property
    def _known(self) -> Known:
        return Known(self.named_levels)


@dataclass(frozen=True)
class PreparedRows:
    """A matrix that is never held whole: `make` gives the rows of each slice that is taken."""

    count: int
    make: Callable[[slice], Floats]

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, part: slice) -> Floats:
        with np.errstate(over="ignore"):  # The model names a row that overflows.
            return self.make(part)


@dataclass(frozen=True)
class Preparation:
    """What was learnt from the training rows about each column that the model uses."""

    inputs: tuple[NumberInput | CategoryInput, ...]
    notices: tuple[Notice, ...] = ()

    @classmethod
    def learn(cls, dataset: Dataset, features: tuple[str, ...] | None, scale: Scale) -> Self:
        """Learn from every row of `dataset`. A weight counts as that many copies of its row."""
        columns = dataset.columns if features is None else pick_columns(dataset.columns, features)
        inputs: list[NumberInput | CategoryInput] = []
        constant, rare, text = [], [], []
        position = 0
        for column in columns:
            learnt: NumberInput | CategoryInput | None
            if column.kind == "text":
                text.append(column.name)
                continue
            if column.kind == "number":
                # Unscaled constants stay: a polynomial kernel sees them, and drawn points
                # may all lie on one line.
                keep = features is not None or scale == "none"
                learnt = _learn_number(column, dataset.weights, position, scale, keep)
            else:
                learnt = _learn_category(column, dataset.weights, position)
            if learnt is None:
                constant.append(column.name)
            elif isinstance(learnt, CategoryInput) and not learnt.levels:
                rare.append(column.name)
            else:
                inputs.append(learnt)
                position += len(learnt.output_names)
        return cls(tuple(inputs), _notices(inputs, columns, constant, rare, text))

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(used.name for used in self.inputs)

    @property
    def output_names(self) -> tuple[str, ...]:
        return tuple(name for used in self.inputs for name in used.output_names)

    @property
    def width(self) -> int:
        return self.inputs[-1].position + len(self.inputs[-1].output_names) if self.inputs else 0

    def number(self, name: str) -> NumberInput | None:
        """The position and affine map of a number column, or None if it is not used as one."""
        for used in self.inputs:
            if used.name == name and isinstance(used, NumberInput):
                return used
        return None

    def apply(self, columns: Sequence[Column]) -> Floats:
        """The C-contiguous (rows, width) matrix of these columns, which are matched by name."""
        matched = pick_columns(columns, self.feature_names)
        rows = len(columns[0].values) if columns else 0
        if rows * self.width > MAX_OUTPUT_CELLS:
            raise SVMStudioError(
                f"With an output for each category, the {rows:,} rows have {self.width:,} columns, "
                "too many to hold in memory. Leave out the columns with the most categories."
            )
        matrix = np.zeros((rows, self.width))
        for used, column in zip(self.inputs, matched, strict=True):
            used.write(column, matrix)
        return matrix

    def rows_of(self, columns: Sequence[Column]) -> PreparedRows:
        """What `apply` gives, for a model to take a block at a time."""
        matched = pick_columns(columns, self.feature_names)
        return PreparedRows(
            len(columns[0].values) if columns else 0,
            lambda part: self.apply([column.take(part) for column in matched]),
        )


def pick_columns(columns: Sequence[Column], names: Sequence[str]) -> tuple[Column, ...]:
    by_name = {column.name: column for column in columns}
    if absent := [name for name in names if name not in by_name]:
        raise SVMStudioError(f"There is no column named {listing(absent)}.")
    return tuple(by_name[name] for name in dict.fromkeys(names))


def _learn_number(
    column: Column, weights: Floats, position: int, scale: Scale, keep_constant: bool
) -> NumberInput | None:
    if not (keep_constant or np.count_nonzero(column.values)):
        return None  # Most columns of a wide LIBSVM file end here, and quickly.
    present = ~np.isnan(column.values) & (weights > 0)
    values, known_weights = column.values[present], weights[present]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    middle, half_range = low / 2 + high / 2, high / 2 - low / 2
    if half_range == 0:
        offset = 0.0 if scale == "none" else low
        return NumberInput(column.name, position, low, offset, 1.0) if keep_constant else None
    # Moments are taken on [-1, 1], where a huge offset costs no digits and nothing overflows.
    unit = (values - middle) / half_range
    unit_mean = float((unit * known_weights).sum() / known_weights.sum())
    mean = middle + half_range * unit_mean
    if scale == "none":
        return NumberInput(column.name, position, mean, 0.0, 1.0)
    if scale == "range":
        return NumberInput(column.name, position, mean, middle, half_range)
    # Imputed rows lie at the mean: they add weight but no spread.
    unit_variance = float(((unit - unit_mean) ** 2 * known_weights).sum() / weights.sum())
    return NumberInput(column.name, position, mean, mean, half_range * unit_variance**0.5 or 1.0)


def _learn_category(column: Column, weights: Floats, position: int) -> CategoryInput | None:
    totals = np.bincount(column.codes(), weights, minlength=len(column.levels) + 1)
    seen = np.flatnonzero(totals)
    if len(seen) < 2:
        return None
    common = seen[(totals[seen] >= RARE_ROWS) | (totals[seen] >= RARE_SHARE * totals.sum())]
    kept = np.sort(common[np.argsort(-totals[common], kind="stable")[:MAX_LEVELS]])
    if len(kept) == len(seen) - 1:
        kept = seen  # A pool of one would only lose its name.
    levels = (*column.levels, None)
    pooled = len(kept) < len(seen)
    return CategoryInput(column.name, position, tuple(levels[code] for code in kept), pooled)


def _notices(
    inputs: Sequence[NumberInput | CategoryInput],
    columns: Sequence[Column],
    constant: Sequence[str],
    rare: Sequence[str],
    text: Sequence[str],
) -> tuple[Notice, ...]:
    numbers = {used.name for used in inputs if isinstance(used, NumberInput)}
    gaps = {c.name: int(np.isnan(c.values).sum()) for c in columns if c.name in numbers}
    remarks = (
        ("constant_columns", "Left out, with no variation to learn from", constant),
        (
            "rare_columns",
            f"Left out, as each category has under {RARE_ROWS} rows and under {RARE_SHARE:.0%}",
            rare,
        ),
        ("text_columns", "Left out as free text", text),
        (
            "imputed",
            f"The column's mean stands in for {count_of(sum(gaps.values()), 'missing number')} in",
            [name for name, count in gaps.items() if count],
        ),
        (
            "rare_categories",
            "Rare categories are pooled in",
            [used.name for used in inputs if isinstance(used, CategoryInput) and used.pooled],
        ),
    )
    return tuple(
        Notice(code, f"{remark}: {listing(names)}.", "info")
        for code, remark, names in remarks
        if names
    )

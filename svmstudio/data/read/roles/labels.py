"""The label and weight columns, read for their roles."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from svmstudio.core.arrays import Floats, Indices, Mask
from svmstudio.core.errors import Notice, Refusal, SVMStudioError
from svmstudio.core.phrases import count_of, listing, places, quote
from svmstudio.core.tasks import Task
from svmstudio.data.read import limits
from svmstudio.data.read.cells import missing, numerals
from svmstudio.data.read.cells.interpret import Reading
from svmstudio.data.read.cells.levels import factorize
from svmstudio.data.read.roles.guess import too_many_classes
from svmstudio.data.read.roles.quantities import offer_to_cut
from svmstudio.data.table.dataset import NO_LABEL, sort_classes

_SMALL_WEIGHT = 0.05


def read_labels(reading: Reading, position: int) -> tuple[Indices, tuple[str, ...], list[Notice]]:
    """Each row's position in the classes, the classes as typed, and what is worth saying."""
    column = reading.typed[position].column
    notices = []
    if column.kind == "number":
        if len(np.unique(column.values)) > limits.MAX_CLASSES + 1:
            raise Refusal(too_many_classes(column.name), offer_to_cut(reading.typed[position]))
        absent = missing.folded(reading.options.missing or ())
        absent -= missing.folded(missing.WORDS) - {""}
        codes, texts, _ = factorize(reading.grid.columns[position], absent, Task())
        names = _one_name_a_number(texts, codes, column.values)
        if merged := [text for text, name in zip(texts, names, strict=True) if text != name]:
            message = f"Labels that are the same number are one class: {listing(merged)} joined."
            notices.append(Notice("merged_labels", message, "info"))
        notices += [n for n in reading.typed[position].notices if n.code == "placeholder"]
        words = [text for text in texts if not numerals.is_number(text)]
        if 0 < len(words) < len(texts):
            message = f"The labels are numbers, except {listing(words)}, kept as typed."
            notices.append(Notice("odd_labels", message))
    else:
        codes, names = column.values, list(column.levels)
    if len(set(names)) > limits.MAX_CLASSES:
        raise Refusal(too_many_classes(column.name), offer_to_cut(reading.typed[position]))
    classes = sort_classes(set(names))
    recode = np.array([*map(classes.index, names), NO_LABEL], dtype=np.intp)
    labels = recode[np.nan_to_num(codes, nan=len(names)).astype(np.intp)]
    return labels, classes, notices


def unlabelled_rows(labels: Indices, lines: Indices, kept: Mask) -> list[Notice]:
    if len(rows := np.flatnonzero(kept & (labels == NO_LABEL))):
        message = (
            f"{count_of(len(rows), 'row')} with no label, on {places(lines[rows].tolist())}, "
            "will be set aside."
        )
        suspect = _heads_runs_of_gaps(labels)
        if suspect:
            message += (
                " Each label stands above empty cells, as merged cells are saved. If it is meant "
                "for them too, fill it down, or open the workbook that has the merged cells."
            )
        level: Literal["info", "warning"] = "warning" if suspect else "info"
        return [Notice("rows_without_label", message, level, rows=tuple(rows.tolist()))]
    return []


def _heads_runs_of_gaps(labels: Indices) -> bool:
    given = labels[labels != NO_LABEL]
    return bool(labels[0] != NO_LABEL and 2 * len(given) < len(labels) and np.diff(given).all())


def _one_name_a_number(texts: Sequence[str], codes: Floats, values: Floats) -> list[str]:
    """1, +1 and 1.0 all take the shortest of their spellings."""
    labelled = ~np.isnan(codes)
    numbers = np.full(len(texts), math.nan)
    numbers[codes[labelled].astype(np.intp)] = values[labelled]
    # Beyond 2**53, different codes can be the same float.
    keys = [n if abs(n) < 2**53 else text for text, n in zip(texts, numbers.tolist(), strict=True)]
    shortest: dict[object, str] = {}
    for text, key in sorted(zip(texts, keys, strict=True), key=lambda pair: len(pair[0])):
        shortest.setdefault(key, text)
    return [shortest[key] for key in keys]


def read_weights(reading: Reading, position: int, kept: Mask) -> Floats:
    column = reading.typed[position].column
    if column.kind != "number":
        raise SVMStudioError(f"{quote(column.name)} cannot be the weight: it is not numbers.")
    if len(rows := np.flatnonzero(kept & ~(column.values >= 0))):
        where = places(reading.grid.lines[rows].tolist())
        raise SVMStudioError(f"The weight {quote(column.name)} is missing or negative on {where}.")
    return column.values if kept.all() else np.where(kept, column.values, 0.0)


def small_weights(name: str, weights: Floats) -> list[Notice]:
    """Shares that add up to 1 leave next to nothing for a model to fit."""
    if not weights.any() or (mean := weights[weights > 0].mean()) >= _SMALL_WEIGHT:
        return []
    message = (
        f"The weights in {quote(name)} average {mean:.2g}. A weight counts as that many copies of "
        f"its row, so this is like a C {1 / mean:,.0f} times as small. Scale them to average 1."
    )
    return [Notice("small_weights", message)]

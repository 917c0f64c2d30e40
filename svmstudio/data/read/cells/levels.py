"""The distinct texts of a column, and each cell's position among them."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Task
from svmstudio.data.read.grid import JOINER, Cells
from svmstudio.data.table.dataset import Column, Kind, sort_classes

YES_OR_NO = {"yes", "no", "true", "false", "y", "n", "t", "f"}
_MOST_CATEGORIES = 1000


def factorize(
    cells: Cells, absent: frozenset[str], task: Task
) -> tuple[Floats, tuple[str, ...], frozenset[str]]:
    """Each cell's position among the distinct texts, those texts, and the missing spellings."""
    levels: dict[str, float] = {}
    spellings = set()
    parts = []
    for piece in cells.pieces:
        task.check()
        # The same accented letter can be stored in two ways.
        texts = unicodedata.normalize("NFC", piece).split(JOINER)
        codes = dict.fromkeys(texts, math.nan)
        for text in codes:
            if text.casefold() in absent:
                spellings.add(text)
            else:
                codes[text] = levels.setdefault(text, len(levels))
        parts.append(np.fromiter(map(codes.__getitem__, texts), np.float64, len(texts)))
    return np.concatenate(parts), tuple(levels), frozenset(spellings - {""})


def category_or_text(levels: Sequence[str], count: int) -> Kind:
    distinct = len(levels)
    if distinct > _MOST_CATEGORIES or (distinct > 20 and 2 * distinct > count):
        return "text"
    sentences = sum(level.count(" ") >= 4 for level in islice(levels, 20))
    if distinct == count >= 8 or (2 * distinct > count and 2 * sentences > distinct):
        return "text"
    return "category"


def renamed_levels(column: Column, new_names: Mapping[str, str]) -> Column:
    """The levels are sorted, so that the order of the rows has no say in that of the inputs."""
    names = [new_names.get(level, level) for level in column.levels]
    levels = sort_classes(set(names))
    position = {level: index for index, level in enumerate(levels)}
    recode = np.array([*(position[name] for name in names), math.nan])
    return replace(column, values=recode[column.codes()], levels=levels)

"""Joining the spellings of one category or class within a training table."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from svmstudio.core.errors import Notice
from svmstudio.core.phrases import listing
from svmstudio.data.read.cells.interpret import Reading
from svmstudio.data.read.cells.levels import renamed_levels
from svmstudio.data.table.dataset import Column
from svmstudio.data.table.spelling import plain

_GENOTYPE = re.compile(r"(?:([a-z])/?\1)+", re.IGNORECASE)
# Yes or no, true or false, male or female, in the languages that tables are mostly typed in.
_INITIALS = frozenset("ynjsotfmw")


def join_spellings(reading: Reading) -> Reading:
    """Oak, OAK and "oak." become whichever is commonest.

    Not for later files: their cells are matched one by one with what the model knows.
    """
    if reading.options.format == "arff":
        return reading  # Its header lists the values that are meant to differ.
    typed = list(reading.typed)
    joined: dict[str, str] = {}
    changed, kept = [], []
    for position, column in enumerate(one.column for one in reading.typed):
        if column.kind != "category" or not (usual := _usual_spellings(column)):
            continue
        if _case_has_meaning(column, usual):
            kept.append(column.name)
        else:
            typed[position] = replace(typed[position], column=renamed_levels(column, usual))
            changed.append(column.name)
            joined |= usual
    notices = list(reading.notices)
    if changed:
        message = (
            f"In {listing(changed)}, values that differ only in letter case, spacing or a final "
            f"full stop take their commonest spelling. That changes {listing(list(joined))}."
        )
        notices.append(Notice("joined_spellings", message, "info"))
    if kept:
        message = (
            f"In {listing(kept)}, letter case is taken to matter, as in an alphabet or a "
            "genotype: 'a' and 'A' stay apart."
        )
        notices.append(Notice("similar_categories", message))
    return replace(reading, typed=tuple(typed), notices=tuple(notices))


def _counts(column: Column) -> dict[str, int]:
    codes = column.present().astype(np.intp)
    counts = np.bincount(codes, minlength=len(column.levels))
    return dict(zip(column.levels, counts.tolist(), strict=True))


def _usual_spellings(column: Column) -> dict[str, str]:
    """For each level that has a commoner spelling, that spelling."""
    groups = defaultdict(list)
    for level in column.levels:
        groups[plain(level)].append(level)
    if len(groups) == len(column.levels):
        return {}
    counts = _counts(column)
    usual: dict[str, str] = {}
    for group in groups.values():
        # Of equally common ones the shortest, then the plainest, then that in small letters.
        best = max(group, key=lambda level: (counts[level], -len(level), level.isascii(), level))
        usual |= {level: best for level in group if level != best}
    return usual


def _case_has_meaning(column: Column, usual: Mapping[str, str]) -> bool:
    levels = column.levels
    folded = set(map(plain, levels))
    if all(map(_GENOTYPE.fullmatch, levels)):
        return any(not level.isupper() and not level.islower() for level in levels)
    if any(len(level) > 1 for level in levels) or (len(folded) > 1 and folded <= _INITIALS):
        return False
    # A slip of the shift key is rare. In an alphabet both cases are about as common.
    counts = _counts(column)
    rarer, commoner = (sum(counts[level] for level in side) for side in (usual, usual.values()))
    return 2 * rarer > commoner and 2 * len(usual) >= len(folded - set("0123456789"))

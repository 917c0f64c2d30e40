"""Guessing what each column is for: the label, a feature, a weight, or nothing."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from svmstudio.core.arrays import Mask
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import listing, quote
from svmstudio.data.read import limits, names
from svmstudio.data.read.cells.interpret import Reading
from svmstudio.data.read.cells.levels import YES_OR_NO
from svmstudio.data.read.grid import ColumnFinder
from svmstudio.data.read.options import Role
from svmstudio.data.read.roles.identifiers import id_verdict
from svmstudio.data.read.roles.quantities import can_be_cut, offer_to_cut, why_not_classes
from svmstudio.data.table.dataset import Column

# The codes of notices
TOO_MANY_CLASSES, NOT_CLASSES = "too_many_classes", "label_is_not_classes"
_MOST_NUMBERED_CLASSES = 30
_FORMULA = re.compile(r"=[\w$(].*[-+*/^(]")
_FLAGS = {"0", "1", "-1", *YES_OR_NO}
_DOUBTFUL_REASONS = ("possible_id_columns", "formula_columns")
_REASONS = {
    "id_columns": "Left out as row names or IDs",
    "possible_id_columns": "Left out because the values look like IDs",
    "date_columns": "Left out as dates (as a feature, a date counts days since 1970)",
    "text_columns": "Left out as free text",
    "formula_columns": "Left out as formulas that no spreadsheet has calculated",
    "constant_columns": "Left out, with the same value in every row",
    "empty_columns": "Left out as empty",
}


def assign_roles(
    reading: Reading, kept: Mask, *, label_is_known: bool
) -> tuple[tuple[Role, ...], list[Notice]]:
    """A known label is a training table's: the few rows of a test file are not judged anew."""
    columns = [typed.column for typed in reading.typed]
    finder = ColumnFinder([column.name for column in columns])
    roles = _given_roles(reading, finder)
    notices = []
    label = next((position for position in roles if roles[position] == "label"), None)
    is_cut = bool(reading.options.question.cuts)
    if label is not None and not (label_is_known or is_cut):
        # Too many classes are refused when the labels are read.
        few = _class_count(columns[label]) <= limits.MAX_CLASSES
        if few and (refusal := why_not_classes(columns[label])):
            notices.append(
                Notice(NOT_CLASSES, refusal, "error", offer_to_cut(reading.typed[label]))
            )
            del roles[label]
    reasons = {i: _reason_to_ignore(reading, i) for i in range(len(columns)) if i not in roles}
    for position, kind in finder.by_position(reading.options.kinds).items():
        if kind == "category" and reasons.get(position) == "possible_id_columns":
            reasons[position] = None  # The user has said what its values are.
    for position in reasons:
        if "weight" not in roles.values() and names.names_a_weight(columns[position].name):
            roles[position] = "weight"
            message = f"{quote(columns[position].name)} gives each row's weight."
            notices.append(Notice("weight_guessed", message, "info"))
    if label is None:
        free = [position for position in reasons if position not in roles]
        label, label_notices = (_guess_quantity if is_cut else _guess_label)(reading, free, reasons)
        notices += label_notices
        if label is not None:
            roles[label] = "label"
    reasons = {position: reason for position, reason in reasons.items() if position not in roles}
    if "feature" not in roles.values() and all(reasons.values()):
        # x = 1, 2, 3, … is no row number when it is all there is.
        for position, reason in reasons.items():
            if reason in ("possible_id_columns", "date_columns", "constant_columns"):
                reasons[position] = None
    if not kept.all():
        for position, reason in reasons.items():
            if not reason and len(np.unique(columns[position].values[kept])) == 1:
                reasons[position] = "constant_columns"
    left_out = defaultdict(list)
    for position, reason in reasons.items():
        roles[position] = "ignored" if reason else "feature"
        if reason:
            left_out[reason].append(columns[position].name)
    for reason, ignored in left_out.items():
        message = f"{_REASONS[reason]}: {listing(ignored)}."
        doubtful = reason in _DOUBTFUL_REASONS
        notices.append(Notice(reason, message, "warning" if doubtful else "info"))
    if "feature" not in roles.values():
        hint = " Only one column was found: check the separator." if len(columns) == 1 else ""
        notices.append(Notice("no_features", f"No column can serve as a feature.{hint}", "error"))
    return tuple(roles[position] for position in range(len(columns))), notices


def _given_roles(reading: Reading, finder: ColumnFinder) -> dict[int, Role]:
    """The roles that the user chose, and then those that the file declares."""
    options, every_name = reading.options, [typed.column.name for typed in reading.typed]
    roles = finder.by_position(options.roles)
    for role in ("label", "weight"):
        if len(taken := [every_name[i] for i in roles if roles[i] == role]) > 1:
            raise SVMStudioError(f"Only one column can be the {role}, not {listing(taken)}.")
    if "label" not in roles.values() and options.target is not None:
        roles[finder.require(options.target)] = "label"
    if options.labels is not None:
        if "label" not in roles.values():
            roles.setdefault(len(every_name) - 1, "label")
        if options.labels.key is not None and (key := finder.get(options.labels.key)) is not None:
            roles.setdefault(key, "ignored")
    if reading.grid.stored is not None and roles.get(len(every_name) - 1) in ("label", "weight"):
        raise SVMStudioError(
            f"{quote(every_name[-1])} stands for all of a row's values: it is no label or weight."
        )
    for position, declared in finder.by_position(reading.grid.roles).items():
        if declared == "ignored" or declared not in roles.values():
            roles.setdefault(position, declared)
    return roles


def _reason_to_ignore(reading: Reading, position: int) -> str | None:
    if reading.options.format == "libsvm":
        return None  # Every index is meant as a feature.
    typed = reading.typed[position]
    column, values = typed.column, typed.column.present()
    if len(values) == 0:
        return "empty_columns"
    if typed.is_date:
        return "date_columns"
    if column.kind != "number" and all(map(_FORMULA.match, column.levels)):
        return "formula_columns"
    heading, has_header = reading.grid.header[position], bool(reading.options.header)
    if reason := id_verdict(column, heading, first=position == 0, has_header=has_header):
        return reason
    if column.kind == "text":
        return "text_columns"
    # One category, or none, still tells rows apart.
    complete = column.kind == "number" or len(values) == len(column.values)
    if complete and len(column.values) > 1 and values.min() == values.max():
        return "constant_columns"
    return None


def _class_count(column: Column) -> int:
    if column.kind != "number":
        return len(column.levels)
    # Most number columns show at once that they are not classes.
    start = column.values[: 5 * limits.MAX_CLASSES]
    count = len(np.unique(start[~np.isnan(start)]))
    return count if count > limits.MAX_CLASSES else len(np.unique(column.present()))


def _could_be_label(column: Column) -> bool:
    count, values = _class_count(column), column.present()
    if not 2 <= count <= min(limits.MAX_CLASSES, max(2, 0.7 * len(values))):
        return False
    if column.kind != "number":
        return True
    whole = bool((values == values.round()).all())
    return count <= (min(_MOST_NUMBERED_CLASSES, max(3, len(values) / 3)) if whole else 2)


def _guess_quantity(
    reading: Reading, free: Sequence[int], reasons: dict[int, str | None]
) -> tuple[int | None, list[Notice]]:
    """The column to cut: one that is named as labels are, or else the last."""
    columns = {i: reading.typed[i].column for i in free if can_be_cut(reading.typed[i])}
    named = [i for i in columns if names.label_rank(columns[i].name) is not None]
    last = [i for i in free[-1:] if i in columns and not reasons[i] and why_not_classes(columns[i])]
    if not (found := named or last):
        return None, [Notice("no_label", "No column looks like the one to cut.", "error")]
    message = f"{quote(columns[found[-1]].name)} was taken for the label."
    return found[-1], [Notice("label_guessed", message, "info" if len(named) == 1 else "warning")]


def _guess_label(
    reading: Reading, free: Sequence[int], reasons: dict[int, str | None]
) -> tuple[int | None, list[Notice]]:
    columns = {position: reading.typed[position].column for position in free}
    ranks = {i: rank for i in free if (rank := names.label_rank(columns[i].name)) is not None}
    named = [i for i in ranks if ranks[i] == 0 and reasons[i] != "empty_columns"]
    usable = [position for position in free if not reasons[position]]
    if named and _class_count(columns[named[-1]]) > limits.MAX_CLASSES:
        has_rival = any(_could_be_label(columns[position]) for position in usable)
        code = "no_label" if has_rival else TOO_MANY_CLASSES
        fix = offer_to_cut(reading.typed[named[-1]])
        return None, [Notice(code, too_many_classes(columns[named[-1]].name), "error", fix)]
    if named and (refusal := why_not_classes(columns[named[-1]])):
        return None, [Notice("no_label", refusal, "error", offer_to_cut(reading.typed[named[-1]]))]
    if not named and (empty := [i for i in ranks if ranks[i] == 0]):
        causes = [n.message for n in reading.notices if n.code == "uncalculated_formulas"]
        message = " ".join([f"The label column {quote(columns[empty[0]].name)} is empty.", *causes])
        return None, [Notice("no_label", message, "error")]
    likely = [i for i in usable if i in ranks and _could_be_label(columns[i])]
    named = named or [i for i in likely if ranks[i] == 1]
    if named:
        choice, rivals = named[-1], named[:-1]
        if not rivals:
            return choice, []
    elif (found := _label_by_place(columns, usable, likely)) is not None:
        choice, rivals = found
        if choice not in likely:
            rivals = sorted({*rivals, *_equally_likely(columns, usable, choice)})
    else:
        return None, [_why_no_label(reading, free, reasons)]
    message = f"{quote(columns[choice].name)} was taken for the label."
    if rivals:
        message += f" Other candidates: {listing([columns[i].name for i in rivals])}."
    at_an_end = bool(usable) and choice in (usable[0], free[-1])
    clear = at_an_end and not rivals
    return choice, [Notice("label_guessed", message, "info" if clear else "warning")]


def _label_by_place(
    columns: dict[int, Column], usable: list[int], likely: list[int]
) -> tuple[int, list[int]] | None:
    """The best candidate and its rivals. Labels are mostly last, else first."""
    ends = [i for i in dict.fromkeys(usable[-1:] + usable[:1]) if _could_be_label(columns[i])]
    if len(ends) == 2:
        last, first = (columns[position] for position in ends)
        categories = [i for i in usable if columns[i].kind == "category"]
        if 10 * len(last.present()) < 9 * len(first.present()):
            ends.reverse()
        elif _class_count(last) > 2 and last.kind == "number":
            if categories == ends[1:] and _class_count(first) >= _class_count(last):
                del ends[0]
            elif categories == ends[1:] or (first.kind == "number" and _class_count(first) == 2):
                ends.reverse()
        elif categories == ends[:1] or _class_count(first) > 3 * _class_count(last):
            ends.pop()
    candidates = list(dict.fromkeys([i for i in ends if i in likely] + likely[::-1] + ends))
    if not candidates:
        inner = [position for position in reversed(usable) if _could_be_label(columns[position])]
        candidates = sorted(
            inner, key=lambda i: (columns[i].kind == "number", _class_count(columns[i]))
        )
    if not candidates:  # A handful of rows, or rows of one class.
        texts = [i for i, column in columns.items() if column.kind == "category"]
        texts = [i for i in texts if _class_count(columns[i]) <= limits.MAX_CLASSES]
        candidates = texts[::-1] or [
            i for i in list(columns)[1:][-1:] if _class_count(columns[i]) == 1
        ]
    return (candidates[0], candidates[1:]) if candidates else None


def _equally_likely(columns: dict[int, Column], usable: list[int], choice: int) -> list[int]:
    """The columns that nothing but their place tells from the one taken for the label."""
    chosen = columns[choice]
    classes = _few_values(chosen)

    def is_rival(column: Column) -> bool:
        if names.label_rank(column.name) == 1 and choice != usable[-1]:
            return True  # An "outcome" that is a quantity: the table may have no classes at all.
        if column.kind != chosen.kind:
            return column.kind == "category" and _could_be_label(column)
        own = _few_values(column)
        return len(own) == len(classes) == 2 and (own == classes or own | classes <= _FLAGS)

    return [i for i in usable if i != choice and is_rival(columns[i])]


def _few_values(column: Column) -> set[str]:
    if _class_count(column) > _MOST_NUMBERED_CLASSES:
        return set()
    if column.kind == "number":
        return {f"{value:g}" for value in np.unique(column.present())}
    return {level.casefold() for level in column.levels}


def _why_no_label(reading: Reading, free: Sequence[int], reasons: dict[int, str | None]) -> Notice:
    message, fix = "No column looks like a label: choose one.", None
    if free and _class_count(last := reading.typed[free[-1]].column) > limits.MAX_CLASSES:
        values, fix = last.present(), offer_to_cut(reading.typed[free[-1]])
        # Measurements, dates and IDs were never meant as classes: such a table has no label yet.
        if reasons[free[-1]] in (None, "text_columns") and (values == values.round()).all():
            return Notice(TOO_MANY_CLASSES, too_many_classes(last.name), "error", fix)
        message += (
            f" The last, {quote(last.name)}, would give more than {limits.MAX_CLASSES} classes."
        )
    elif free and why_not_classes(last) and last.kind == "number":
        message += f" The last, {quote(last.name)}, holds a quantity, not classes."
        fix = offer_to_cut(reading.typed[free[-1]])
    return Notice("no_label", message, "error", fix)


def too_many_classes(name: str) -> str:
    return (
        f"{quote(name)} has more than {limits.MAX_CLASSES} different values, too many to be "
        "classes. Choose another column as the label."
    )

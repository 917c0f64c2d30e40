"""A DataFrame or an array as a Table, with what it takes to hand its columns back as they came."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import count_of, listing
from svmstudio.core.tasks import Task
from svmstudio.data.read.cells.date_order import share_date_order
from svmstudio.data.read.cells.interpret import interpret
from svmstudio.data.read.grid import JOINER, Grid, tidy_name, unique_names
from svmstudio.data.read.grid_builder import GridBuilder
from svmstudio.data.read.options import ReadOptions, Role
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import Kind


@dataclass(frozen=True)
class GivenColumn:
    """Its key and type in the user's data, and the value there of each of its categories."""

    key: object
    dtype: Any
    values: Mapping[str, object]


@dataclass(frozen=True, eq=False)
class Given:
    """`columns` go by their names in the Table, and leave out the label."""

    is_frame: bool
    columns: Mapping[str, GivenColumn]
    labels: Mapping[str, object]


def read_frame(data: Any, target: Any) -> tuple[Table, Given]:
    """`target` is a column's name, a label for each row, or None to have the column guessed."""
    is_frame = hasattr(data, "columns")
    keys, columns = _of_frame(data) if is_frame else _of_array(data)
    label = None
    if np.isscalar(target):
        if target not in keys or not is_frame:
            known = f"The columns are {listing([*map(str, keys)])}."
            hint = known if is_frame else "With an array, give a label for each row."
            raise SVMStudioError(f"There is no column {target!r}. {hint}")
        label = keys.index(target)
    elif target is not None:
        label = len(keys)
        keys.append(getattr(target, "name", None) or "class")
        columns.append(_labels(target, len(columns[0])))
    names = unique_names([tidy_name(str(key)) for key in keys])[0]
    cells = [_cells(column) for column in columns]
    kinds = {
        name: kind for name, *of in zip(names, columns, cells, strict=True) if (kind := _kind(*of))
    }
    # An array has no names by which to tell an ID from a measurement.
    roles: dict[str, Role] = (
        {} if is_frame or label is None else dict.fromkeys(names[:-1], "feature")
    )
    table = _table(names, cells, kinds, roles, label)
    given = {
        read.name: GivenColumn(key, column.dtype, _by_level(read.levels, read.values, own))
        for key, column, own, read, role in zip(
            keys, columns, cells, table.columns, table.roles, strict=True
        )
        if role != "label"
    }
    labels = _by_level(table.classes, table.labels, cells[table.roles.index("label")])
    return table, Given(hasattr(data, "iloc"), given, labels)


def read_columns(features: Mapping[str, Any], label: str, labels: Any) -> Table:
    """Arrays of measurements by name, and an array of classes. Nothing is left to be guessed."""
    names, cells = (*features, label), [*map(_cells, (*features.values(), labels))]
    kinds: dict[str, Kind] = dict.fromkeys(features, "number")
    roles: dict[str, Role] = dict.fromkeys(features, "feature")
    return _table(names, cells, kinds | {label: "category"}, roles, len(features))


def _table(
    names: tuple[str, ...],
    cells: list[list[Any]],
    kinds: dict[str, Kind],
    roles: dict[str, Role],
    label: int | None,
) -> Table:
    builder = GridBuilder(len(names))
    for line, row in enumerate(zip(*cells, strict=True), 1):
        builder.add(line, ["" if c is None else str(c).replace(JOINER, " ") for c in row])
    target = None if label is None else names[label]
    options = ReadOptions(decimal=".", missing=(), text_missing=(), target=target, roles=roles)
    grid = Grid(names, *builder.finish(), options, kinds=kinds)
    table = Table.assemble(share_date_order(interpret(grid, Task(), lambda done: None), Task()))
    if errors := [notice.message for notice in table.notices if notice.level == "error"]:
        raise SVMStudioError(errors[0])
    if "label" not in table.roles:
        raise SVMStudioError("No column looks like the label. Give its name as `target`.")
    return table


def _of_frame(frame: Any) -> tuple[list[Any], list[Any]]:
    keys = list(frame.columns)
    if not keys:
        raise SVMStudioError("The table has no columns.")
    if len(set(keys)) < len(keys):
        raise SVMStudioError("Two columns of the table have the same name.")
    return keys, [frame[key] for key in keys]


def _of_array(data: Any) -> tuple[list[Any], list[Any]]:
    if hasattr(data, "toarray"):
        raise SVMStudioError("A sparse matrix cannot be shown. Give X.toarray().")
    array = data if isinstance(data, np.ndarray) else np.array(data, object)
    if array.ndim != 2 or not array.shape[1]:
        raise SVMStudioError(
            "The data must be a DataFrame, or an array of rows and columns, not "
            f"{type(data).__name__} of shape {array.shape}."
        )
    return [f"x{i + 1}" for i in range(array.shape[1])], list(np.asarray(array).T)


def _labels(target: Any, rows: int) -> Any:
    labels = target if hasattr(target, "isna") and target.ndim == 1 else np.array(target, object)
    if labels.shape not in ((rows,), (rows, 1)):
        raise SVMStudioError(
            f"The data has {count_of(rows, 'row')}, but the labels have the shape {labels.shape}."
        )
    return labels if labels.ndim == 1 else labels[:, 0]


def _cells(column: Any) -> list[Any]:
    """As Python's own values, with None for each way in which one can be missing."""
    if hasattr(column, "isna"):
        return [
            None if gap else cell for cell, gap in zip(column.tolist(), column.isna(), strict=True)
        ]
    return [cell if cell == cell else None for cell in np.asarray(column).tolist()]


def _kind(column: Any, cells: list[Any]) -> Kind | None:
    """Text is left to be guessed, as in a file."""
    types = set(map(type, cells)) - {type(None)}
    if str(column.dtype) == "category" or types == {bool}:
        return "category"
    return "number" if all(issubclass(each, numbers.Real) for each in types) else None


def _by_level(levels: tuple[str, ...], codes: Any, cells: list[Any]) -> dict[str, object]:
    if not levels:
        return {}
    found, rows = np.unique(codes, return_index=True)
    return {
        levels[int(code)]: cells[row] for code, row in zip(found, rows, strict=True) if code >= 0
    }

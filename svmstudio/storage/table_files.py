"""Writing a table as CSV, or as Parquet if the file's name ends so."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.tasks import Task
from svmstudio.data.read.cells.interpret import interpret
from svmstudio.data.read.cells.kinds import Typed
from svmstudio.data.read.formats import parquet
from svmstudio.data.read.grid import JOINER, Cells, Grid, unique_names
from svmstudio.data.read.source import Source
from svmstudio.storage.atomic import write_atomically
from svmstudio.storage.csv_text import csv_pieces

PARQUET = ".parquet"


def is_parquet(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (PARQUET, ".pq")


def require_writer(path: Path | None) -> None:
    """Call it before long work, which a missing library would waste."""
    if path is not None and is_parquet(path):
        parquet.require_pyarrow()


def write_rows(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """The first row has the names."""
    if not is_parquet(path):
        return write_atomically(path, csv_pieces(rows))
    parquet.require_pyarrow()
    import pyarrow as pa

    columns = {name: cells for name, *cells in zip(*rows, strict=True)}
    return write_atomically(path, _encoded([pa.table(columns)]))


def parquet_of(grid: Grid, file: Path, added: Mapping[str, Any]) -> bytes:
    """The grid's rows with more columns, whose names win in a clash.

    If its `file` is Parquet, that file's own columns are copied with their types.
    """
    import pyarrow as pa

    more = pa.table(added)
    if grid.options.format == "parquet" and file.is_file():
        if grid.options.labels:
            more = more.add_column(0, grid.header[-1], _texts(grid.columns[-1]))
        return _encoded(_copied(file, grid.lines - 1, more))
    typed = interpret(grid, Task(), lambda done: None).typed
    own = pa.table([*map(_array, grid.columns, typed)], unique_names(grid.header)[0])
    return _encoded([_beside(own, more)])


def class_array(classes: Sequence[str], labels: Indices) -> Any:
    """As whole numbers or truth values if the classes are spelt as those, else as text."""
    import pyarrow as pa

    names = pa.array(classes)
    for kind in ("int64", "bool"):
        with suppress(pa.ArrowInvalid):
            if tuple(map(str, names.cast(kind).to_pylist())) == tuple(classes):
                return names.cast(kind).take(labels)
    return names.take(labels)


def _copied(file: Path, rows: Indices, more: Any) -> Iterator[Any]:
    import pyarrow as pa

    start = 0
    with parquet.opened(Source.of_path(file, Task())) as source:
        for batch in source.iter_batches(use_threads=False):
            first, stop = np.searchsorted(rows, [start, start + len(batch)])
            own = pa.Table.from_batches([batch.take(rows[first:stop] - start)])
            yield _beside(own, more.slice(first, stop - first))
            start += len(batch)


def _beside(own: Any, more: Any) -> Any:
    added = set(more.column_names)
    if added.intersection(own.column_names):
        names = [f"{name} (input)" if name in added else name for name in own.column_names]
        own = own.rename_columns(names).replace_schema_metadata()
    for field, column in zip(more.schema, more.columns, strict=True):
        own = own.append_column(field, column)
    return own


def _array(cells: Cells, typed: Typed) -> Any:
    """Numbers as numbers, if that loses nothing. Anything else stays as it was typed."""
    import pyarrow as pa
    import pyarrow.compute as pc

    values, texts = typed.column.values, _texts(cells)
    if typed.column.kind != "number" or typed.is_date or typed.unreadable:
        return texts
    present = pc.if_else(np.isnan(values), None, texts)
    if not pc.all(pc.match_substring_regex(present, r"^-?[0-9]+$")).as_py():
        return pa.array(values, mask=np.isnan(values))
    with suppress(pa.ArrowInvalid):
        return present.cast("int64")
    return texts


def _texts(cells: Cells) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    texts = pc.split_pattern(pa.array(cells.pieces, pa.large_string()), JOINER).flatten()
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _encoded(tables: Iterable[Any]) -> bytes:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    parts, sink = iter(tables), pa.BufferOutputStream()
    first = next(parts)
    with ParquetWriter(sink, first.schema) as writer:
        for table in chain([first], parts):
            writer.write_table(table)
    return bytes(sink.getvalue())

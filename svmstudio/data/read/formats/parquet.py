"""Parquet, by pyarrow. Its values become cells that spell them exactly, and keep their kinds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from svmstudio.core.errors import Notice, SVMStudioError, how_to_get
from svmstudio.core.phrases import listing, reason_of
from svmstudio.data.read import limits
from svmstudio.data.read.grid import JOINER, PIECE_ROWS, Cells, Grid, tidy_name
from svmstudio.data.read.options import ReadOptions, Role
from svmstudio.data.read.source import Source
from svmstudio.data.table.dataset import Kind

# The first field of the first page follows the name, which a text might begin with too.
MAGIC = b"PAR1\x15"
_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


def require_pyarrow() -> None:
    if find_spec("pyarrow") is None:
        raise SVMStudioError(f"Parquet needs pyarrow. {how_to_get('parquet')}")


@contextmanager
def opened(source: Source, **settings: Any) -> Iterator[Any]:
    """The ParquetFile, if it is within the limits. A fault in it is raised as SVMStudioError."""
    require_pyarrow()
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with source.open() as stream:
        try:
            file = ParquetFile(stream, pre_buffer=False, **settings)
            about = file.metadata
            limits.check_shape(about.num_rows, about.num_columns)
            groups = map(about.row_group, range(about.num_row_groups))
            limits.check_bytes(sum(group.total_byte_size for group in groups))
            yield file
        except SVMStudioError:
            raise
        except (pa.ArrowException, OSError, ValueError) as error:
            raise SVMStudioError(
                f"The file cannot be read as Parquet: {reason_of(error)}."
            ) from None


def read_parquet(source: Source, options: ReadOptions, progress: Callable[[float], None]) -> Grid:
    with opened(source) as file:
        rows, declared = file.metadata.num_rows, file.schema_arrow
        paths = list(dict.fromkeys(c.path for c in file.schema if not c.max_repetition_level))
        texts = [c.path for c in file.schema if _is_text(c) and not c.max_repetition_level]
        fields = _flat(declared.empty_table()).schema
        categories = _categories(declared)
    if not rows:
        raise SVMStudioError("The table has no rows of data.")
    pieces: dict[int, list[str]] = {}
    names: list[str] = []
    done = size = 0
    # Text that is stored once for all its cells is measured before it is spelt out.
    with opened(source, read_dictionary=texts) as file:
        coded = [path for path in texts if _reads_as_codes(file, path, progress)]
    with opened(source, read_dictionary=coded) as file:
        for part in _parts(file, paths):
            names, done = part.column_names, done + len(part)
            limits.check_shape(done, len(names))
            for position, column in enumerate(part.columns):
                if _is_readable(column.type):
                    progress(min(done / rows, 1.0))
                    pieces.setdefault(position, []).append(piece := _piece(column.chunk(0)))
                    limits.check_bytes(size := size + len(piece))
    if not pieces:
        raise SVMStudioError("The file has no column of single values, such as numbers or text.")
    read = [names[position] for position in pieces]
    types = dict(zip(fields.names, fields.types, strict=True))
    kinds = {name: "category" if name in categories else _kind(types.get(name)) for name in read}
    roles: dict[str, Role] = {n: "ignored" for n in read if n.startswith("__index_level_")}
    return Grid(
        tuple(map(tidy_name, read)),
        tuple(Cells(tuple(own)) for own in pieces.values()),
        np.arange(1, done + 1),
        replace(options, format="parquet", header=True, skip_lines=None, decimal="."),
        _notices(declared, types, set(read)),
        {tidy_name(name): kind for name, kind in kinds.items() if kind},
        roles=roles,
        typed_header=tuple(read),
    )


def _is_text(column: Any) -> bool:
    return column.physical_type == "BYTE_ARRAY" and column.converted_type in ("UTF8", "NONE")


def _reads_as_codes(file: Any, path: str, progress: Callable[[float], None]) -> bool:
    """Not if it is stored by differences. Asking for a damaged column's encodings would abort."""
    try:
        for _ in file.iter_batches(PIECE_ROWS, columns=[path], use_threads=False):
            progress(0.0)  # so that it can be cancelled
    except OSError as error:
        if "Not yet implemented" not in str(error):
            raise
        return False
    return True


def _categories(schema: Any) -> set[str]:
    """Only pandas' own note tells of categories that are numbers."""
    try:
        columns = schema.pandas_metadata["columns"]
        return {each["field_name"] for each in columns if each["pandas_type"] == "categorical"}
    except (TypeError, LookupError, ValueError):
        return set()


def _parts(file: Any, paths: list[str]) -> Iterator[Any]:
    import pyarrow as pa

    for batch in file.iter_batches(PIECE_ROWS, columns=paths, use_threads=False):
        if len(batch):
            batch.validate(full=True)
            yield _flat(pa.Table.from_batches([batch]))


def _flat(table: Any) -> Any:
    """Each field of a struct is a column, named as in `address.town`."""
    from pyarrow import types

    while any(map(types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _is_readable(held: Any) -> bool:
    import pyarrow as pa

    return not (pa.types.is_nested(held) or isinstance(held, pa.BaseExtensionType))


def _kind(held: Any) -> Kind | None:
    """Text and dates are left to be guessed, as in any file."""
    from pyarrow import types

    if held is None:
        return None
    if types.is_dictionary(held) or types.is_boolean(held):
        return "category"
    tests = types.is_integer, types.is_floating, types.is_decimal, types.is_duration
    return "number" if any(test(held) for test in tests) else None


def _piece(array: Any) -> str:
    """The array as a piece of `Cells`, with an empty cell for a null or a NaN."""
    import pyarrow as pa
    import pyarrow.compute as pc

    held = array.type
    if pa.types.is_duration(held):
        array = pc.divide(array.cast("int64").cast("double", safe=False), _PER_SECOND[held.unit])
    elif pa.types.is_floating(held):
        array = array.cast("double")
        array = pc.if_else(pc.is_nan(array), None, array)
    elif pa.types.is_timestamp(held):
        moments = array.cast(pa.timestamp(held.unit)).cast("string")  # in UTC
        array = pc.replace_substring_regex(moments, r"( 00:00:00(\.0+)?|\.0+)$", "")
    elif pa.types.is_boolean(held):
        array = pc.if_else(array, "True", "False")
    elif not (_kind(held) == "number" or pa.types.is_temporal(held) or pa.types.is_null(held)):
        return _texts(array.dictionary_encode())
    cells = pa.ListArray.from_arrays([0, len(array)], array.cast("string").fill_null(""))
    return str(pc.binary_join(cells, JOINER)[0].as_py())


def _texts(coded: Any) -> str:
    used = coded.indices.dictionary_encode(null_encoding="encode")
    texts = [
        value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value or "")
        for value in coded.dictionary.take(used.dictionary).to_pylist()
    ]
    tidy = [text.replace(JOINER, "").strip() for text in texts]
    cells = [tidy[place] for place in used.indices.to_numpy().tolist()]
    limits.check_bytes(sum(map(len, cells)))
    return JOINER.join(cells)


def _notices(declared: Any, types: dict[str, Any], read: set[str]) -> tuple[Notice, ...]:
    from pyarrow.types import is_duration, is_struct

    notices = []
    if left_out := [name for name in types if name not in read]:
        message = f"Not used, as each cell is a list or an object: {listing(left_out)}."
        notices.append(Notice("nested_columns", message))
    if structs := [field.name for field in declared if is_struct(field.type)]:
        message = f"Each field of {listing(structs)} is a column of its own."
        notices.append(Notice("struct_columns", message, "info"))
    if spans := [name for name, held in types.items() if is_duration(held)]:
        notices.append(Notice("durations", f"Read in seconds: {listing(spans)}.", "info"))
    return tuple(notices)

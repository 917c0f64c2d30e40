"""The lines of a training script that shape the question. User text enters them only by `repr`."""

from itertools import compress

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.read.cells.dates import SERIAL_EPOCH
from svmstudio.data.read.files import read_label_file
from svmstudio.data.read.label_file import column_of, label_position, row_span
from svmstudio.data.read.options import WHITESPACE, LabelFile
from svmstudio.data.read.roles.conditions import meets, value_of
from svmstudio.data.read.table import Table
from svmstudio.data.table.question import Condition, cut_names
from svmstudio.storage.exports.training_file import AMONG_THE_ROWS, pandas_spellings
from svmstudio.storage.model.irregularities import WORDING, irregularities
from svmstudio.storage.model.saved import SavedModel


def labels_and_rows(saved: SavedModel, table: Table | None) -> list[str]:
    """For a DataFrame `table` of text: its labels from a second file, and its conditions."""
    if table is None:
        if saved.question.where:
            raise SVMStudioError("A script needs the table in order to choose its rows.")
        return []
    lines = _second_file(saved, table, table.options.labels) if table.options.labels else []
    return lines + [f"table = table[{_test(saved, table, c)}]" for c in saved.question.where]


def classes(saved: SavedModel, table: Table | None) -> list[str]:
    """The cut and the merges. The script then keeps only the model's classes."""
    question, label, lines = saved.question, f"table[{saved.label_name!r}]", []
    if question.cuts and question.cuts != "median":
        edges = ", ".join(['-float("inf")', *map(repr, question.cuts), 'float("inf")'])
        lines += [
            f"quantity = {_numbers(saved, table, saved.label_name)}",
            f"edges, classes = [{edges}], {list(cut_names(question.cuts))!r}",
            f"{label} = pd.cut(quantity, edges, labels=classes).astype(object)",
        ]
    if question.merged:
        lines.append(f"{label} = {label}.replace({dict(question.merged)!r})")
    return lines


def _position(table: Table, name: str) -> int:
    return [column.name for column in table.columns].index(name)


def _require_plain(table: Table, name: str) -> None:
    faults = set(irregularities(table, [_position(table, name)])) - set(irregularities(table, []))
    if faults := faults - {"unreadable_cells"}:
        raise SVMStudioError(
            f"pandas would read {name!r} otherwise: it has {WORDING[min(faults)]}."
        )


def _numbers(saved: SavedModel, table: Table | None, name: str) -> str:
    if table is not None:
        _require_plain(table, name)
    cells = f"table[{name!r}]" + '.str.replace(",", ".")' * (saved.reading.decimal == ",")
    # Python's own float, since pandas may round a value that is on a cut to the other side.
    numbers = f'{cells}.where(pd.to_numeric({cells}, errors="coerce").notna(), "nan").map(float)'
    gaps = saved.missing_numbers
    return numbers + f'.replace({gaps!r}, float("nan"))' * bool(gaps)


def _test(saved: SavedModel, table: Table, condition: Condition) -> str:
    name, position = condition.column, _position(table, condition.column)
    typed, operator = table.reading.typed[position], condition.operator
    if typed.column.kind != "number" or not condition.value:
        cells, met = (
            table.reading.grid.columns[position],
            meets(typed, condition, table.options, strict=False),
        )
        inside, outside = (sorted(set(compress(cells, rows))) for rows in (met, ~met))
        respelt = pandas_spellings({*inside, *outside}, table.options.format)
        for texts in (inside, outside):
            own = set(texts)
            texts += sorted(text for text, cell in respelt.items() if cell in own)
        shorter = min(inside, outside, key=len)
        return f"{'~' * (shorter is outside)}table[{name!r}].isin({shorter!r})"
    value = value_of(typed, condition, table.options)
    if not typed.is_date:
        values = _numbers(saved, table, name)
    elif typed.is_serial:
        values = f"({_numbers(saved, table, name)} - {SERIAL_EPOCH})"
    else:
        _require_plain(table, name)
        moments = f'pd.to_datetime(table[{name!r}], format="ISO8601", utc=True, errors="coerce")'
        values = f'(({moments} - pd.Timestamp(0, tz="UTC")).dt.total_seconds() / 86400)'
    values += ".floordiv(1)" * (typed.is_date and ":" not in condition.value)
    if operator == "!=":  # which a missing cell does not meet
        return f"({values} - {value!r}).abs() > 0"
    return f"{values} {'==' if operator == '=' else operator} {value!r}"


def _second_file(saved: SavedModel, table: Table, labels: LabelFile) -> list[str]:
    source = read_label_file(labels, len(table), Task())
    options, name = source.options, table.columns[-1].name
    is_plain = options.format in ("delimited", "excel") and not source.cell_names
    is_plain &= row_span(source) == len(source.lines)
    settings: dict[str, object] = {"header": None, "skiprows": int(source.lines[0]) - 1}
    settings |= {"nrows": len(source.lines), "dtype": "string", "keep_default_na": False}
    if options.format == "excel":
        function = "read_excel"
        settings |= {"sheet_name": options.sheet, "engine": "calamine"}
    else:
        function, separator = "read_csv", options.separator or ","
        settings |= {"sep": r"\s+" if separator == WHITESPACE else separator}
        settings |= {"encoding": options.encoding, "skipinitialspace": True}
    column = f"labels[{label_position(source, labels)}]"
    if labels.key is None:
        is_plain &= AMONG_THE_ROWS.isdisjoint(saved.reading.irregular)
        joined = column
    else:
        own, theirs = (column_of(grid, labels.key, "") for grid in (table.reading.grid, source))
        keys = list(source.columns[theirs])
        is_plain &= "" not in keys and set(table.reading.grid.columns[own]) <= set(keys)
        joined = f"table[{table.columns[own].name!r}].map({column}.set_axis(labels[{theirs}]))"
    if not is_plain:
        raise SVMStudioError("pandas would match the file of labels to the rows otherwise.")
    return [
        f"labels = pd.{function}(",
        f"    {labels.path!r},",
        *(f"    {key}={value!r}," for key, value in settings.items()),
        ').fillna("").apply(lambda cells: cells.str.strip())',
        f"table[{name!r}] = {joined}",
    ]

"""What an export needs, or cannot do, to take the training file as it is on disk."""

from collections.abc import Collection

from svmstudio.data.read.options import WHITESPACE
from svmstudio.data.table.spelling import NUMBER
from svmstudio.storage.model.irregularities import WORDING
from svmstudio.storage.model.schema import Reading

_FORMATS = {
    "excel": "a workbook",
    "parquet": "Parquet",
    "arff": "ARFF",
    "libsvm": "in LIBSVM's format",
}
# Skipping lines and naming the columns deals with these.
ABOVE_THE_ROWS = frozenset(("title_lines", "header_rows", "units_row", "header_mismatch"))
AMONG_THE_ROWS = frozenset(("comment_lines", "text_lines", "repeated_header"))


def obstacles(reading: Reading, handled: Collection[str]) -> str:
    """The file's irregularities, other than those `handled`, in words. Empty if there is none."""
    left = (code for code in reading.irregular if code not in handled)
    return ", ".join(dict.fromkeys(WORDING.get(code, "faults that were mended") for code in left))


def remarks_for_script(reading: Reading) -> list[str]:
    if reading.format in _FORMATS:
        return [f"As a script it reads CSV, and the training file is {_FORMATS[reading.format]}."]
    handled = AMONG_THE_ROWS | ({"title_lines"} if reading.header else set())
    handled |= ABOVE_THE_ROWS if reading.header_rows else set()
    if found := obstacles(reading, handled):
        return [
            f"As a script it cannot take the training file as it is, which has {found}. "
            "Use svmstudio predict for such files."
        ]
    return []


def remarks_for_pandas(reading: Reading) -> list[str]:
    """For the exports that leave reading to the user."""
    if reading.format not in ("delimited", "excel"):
        return []
    handled = (ABOVE_THE_ROWS if reading.header_rows else {"title_lines"}) | {"formatted_dates"}
    if found := obstacles(reading, handled):
        return [
            f"It cannot take the training file as pandas reads it, which has {found}. "
            "Tidy such files first, or use svmstudio predict."
        ]
    settings = pandas_settings(reading)
    if reading.format == "delimited" and reading.decimal == ",":
        settings["decimal"] = ","
    if not settings:
        return []
    function = "read_excel" if reading.format == "excel" else "read_csv"
    written = ", ".join(f"{name}={value!r}" for name, value in settings.items())
    return [f"Read a file like the training file with pandas.{function}(path, {written})."]


def pandas_spellings(cells: Collection[str], file_format: str | None) -> dict[str, str]:
    """How pandas may spell a stored truth value or number otherwise, and the cell that is meant."""
    if file_format == "excel":
        return {cell.title(): cell for cell in ("TRUE", "FALSE") if cell in cells}
    numbers = filter(NUMBER.fullmatch, cells) if file_format == "parquet" else ()
    respelt = {repr(float(cell)): cell for cell in numbers if "," not in cell}
    return {text: cell for text, cell in respelt.items() if text not in cells}


def pandas_settings(reading: Reading) -> dict[str, object]:
    """How the file departs from pandas' defaults, but for its decimal mark."""
    settings: dict[str, object] = {}
    if reading.separator not in (None, ","):
        settings["sep"] = r"\s+" if reading.separator == WHITESPACE else reading.separator
    if reading.encoding:
        settings["encoding"] = reading.encoding
    if reading.lines_above:
        settings["skiprows"] = reading.lines_above
    if reading.header_rows or not reading.header:
        settings |= {"header": None, "names": list(reading.cell_names or reading.columns)}
    return settings

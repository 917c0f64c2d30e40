"""What an export needs, or cannot do, to take the training file as it is on disk."""

from collections.abc import Collection

from svmstudio.data.table.spelling import NUMBER
from svmstudio.storage.exports.exported import first_few
from svmstudio.storage.model.irregularities import WORDING
from svmstudio.storage.model.pandas_reading import lossless_reading, pandas_losses, reading_call
from svmstudio.storage.model.saved import SavedModel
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
    if (call := reading_call(reading)).endswith("(path)"):
        return []
    return [f"Read a file like the training file with {call}."]


def remarks_on_categories(saved: SavedModel, takes_nan: bool) -> list[str]:
    """What pandas loses of them. An export that `takes_nan` can tell NaN from an empty cell."""
    remarks = []
    for loss in pandas_losses(saved).values():
        remarks += [loss.on_nan(loss.meaning_of_nan if takes_nan else None)] if loss.lost else []
        remarks += [loss.on_merged()] if loss.merged else []
    return [*first_few(remarks), lossless_reading(saved)] if remarks else []


def pandas_spellings(cells: Collection[str], file_format: str | None) -> dict[str, str]:
    """How pandas may spell a stored truth value or number otherwise, and the cell that is meant."""
    if file_format == "excel":
        return {cell.title(): cell for cell in ("TRUE", "FALSE") if cell in cells}
    numbers = filter(NUMBER.fullmatch, cells) if file_format == "parquet" else ()
    respelt = {repr(float(cell)): cell for cell in numbers if "," not in cell}
    return {text: cell for text, cell in respelt.items() if text not in cells}

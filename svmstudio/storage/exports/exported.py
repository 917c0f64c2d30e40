"""What each format's writer hands back, and the remarks that they share."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from svmstudio.core.errors import how_to_get
from svmstudio.core.phrases import SHOWN, listing
from svmstudio.storage.model.saved import SavedModel


@dataclass(frozen=True)
class Exported:
    """Files that were loaded back and have yet to be written, and what the user should know."""

    files: dict[Path, bytes]
    verdict: str
    remarks: tuple[str, ...] = ()


def missing_packages(what: str, *packages: str) -> str | None:
    if absent := [name for name in packages if find_spec(name) is None]:
        return f"{what} needs {' and '.join(absent)}. {how_to_get('export')}"
    return None


def first_few(remarks: list[str]) -> list[str]:
    """Of remarks on columns, of which a wide table could have thousands."""
    return remarks[:SHOWN] + ["The same goes for more columns."] * (len(remarks) > SHOWN)


def remarks_on_dates(saved: SavedModel) -> list[str]:
    """For a format that takes them as numbers."""
    remarks = []
    if saved.written_dates:
        remarks.append(f"Give {listing(saved.written_dates)} as days since 1970-01-01.")
    if serial := [column for column in saved.date_columns if column not in saved.written_dates]:
        remarks.append(f"Give {listing(serial)} as a spreadsheet's day numbers, as in training.")
    return remarks

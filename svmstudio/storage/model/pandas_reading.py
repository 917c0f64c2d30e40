"""What pandas loses of a model's categories when it reads a file, and how to read it instead."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from svmstudio.core.phrases import listing, quote
from svmstudio.data.prepare import CategoryInput, NumberInput
from svmstudio.data.read.cells import missing
from svmstudio.data.read.options import WHITESPACE
from svmstudio.storage.model.irregularities import PLAIN_NUMBER
from svmstudio.storage.model.saved import SavedModel
from svmstudio.storage.model.schema import Reading

GAPS_TO_PANDAS = frozenset((
    "NA", "N/A", "n/a", "None", "NULL", "null", "NaN", "nan", "-NaN", "-nan", "<NA>",
    "#N/A", "#NA", "#N/A N/A", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN",
))  # fmt: skip
_WHOLE_NUMBER = re.compile(r"[+-]?\d+")


@dataclass(frozen=True)
class PandasLoss:
    """The levels of a column that pandas reads as NaN, and those that it reads as one value."""

    used: CategoryInput
    lost: tuple[str, ...]
    merged: dict[float, list[str]]

    @property
    def meaning_of_nan(self) -> str | None:
        """The one level that pandas reads as NaN, unless gaps are a level too."""
        return self.lost[0] if len(self.lost) == 1 and None not in self.used.levels else None

    @property
    def nan_is_in_doubt(self) -> bool:
        # A pool may hold the few gaps that training had.
        return bool(self.lost) and (self.meaning_of_nan is None or self.used.pooled)

    def on_nan(self, taken_for: str | None) -> str:
        fate = "a gap" if taken_for is None else "that category, even where it was a gap"
        return (
            f"pandas reads {listing(self.lost)} in {quote(self.used.name)} as NaN, "
            f"which is taken for {fate}."
        )

    def on_merged(self) -> str:
        alike = next(iter(self.merged.values()))
        return f"pandas can read {listing(alike)} in {quote(self.used.name)} as the same value."


def pandas_loss(used: CategoryInput, reading: Reading) -> PandasLoss:
    gaps = missing.folded(reading.text_missing)
    respelt = (text for text in reading.spellings.get(used.name, ()) if text.casefold() not in gaps)
    slots = {used.slot_of(t) for t in (*used.named_levels, *respelt) if t in GAPS_TO_PANDAS}
    lost = (level for slot, level in enumerate(used.levels) if slot in slots and level is not None)
    return PandasLoss(used, tuple(lost), _merged_levels(used, reading))


def pandas_losses(saved: SavedModel) -> dict[str, PandasLoss]:
    """By name, the columns that lose anything."""
    categories = (used for used in saved.inputs if isinstance(used, CategoryInput))
    losses = (pandas_loss(used, saved.reading) for used in categories)
    return {loss.used.name: loss for loss in losses if loss.lost or loss.merged}


def lossless_reading(saved: SavedModel) -> str:
    """The advice that keeps every category.

    It reads twice: pandas can drop its spellings of a gap only for all columns at once.
    """
    names = [saved.pandas_names[name] for name in pandas_losses(saved)]
    gaps = dict(_gaps_unknown_to_pandas(saved))
    usual = reading_call(saved.reading, **({"na_values": gaps} if gaps else {}))
    as_text = reading_call(saved.reading, dtype=str, keep_default_na=False)
    return f"To keep them apart, read with: frame = {usual}; frame[{names}] = {as_text}[{names}]"


def reading_call(reading: Reading, **more: object) -> str:
    """The call that reads a file like the training file, or else a plain CSV file."""
    settings = pandas_settings(reading) if reading.format in ("delimited", "excel") else {}
    if reading.format == "delimited" and reading.decimal == ",":
        settings["decimal"] = ","
    written = (
        f", {name}={value.__name__ if isinstance(value, type) else repr(value)}"
        for name, value in (settings | more).items()
    )
    return f"pandas.read_{'excel' if reading.format == 'excel' else 'csv'}(path{''.join(written)})"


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


def _merged_levels(used: CategoryInput, reading: Reading) -> dict[float, list[str]]:
    texts = {level: level.replace(reading.decimal or ".", ".") for level in used.named_levels}
    # Long codes keep their digits, unless a gap or a fraction makes floats of the column.
    exact = None not in used.levels and all(map(_WHOLE_NUMBER.fullmatch, texts.values()))
    groups: defaultdict[tuple[float, Hashable], list[str]] = defaultdict(list)
    for level, text in texts.items():
        if text.casefold() in ("true", "false"):
            groups[float(text.casefold() == "true"), "truth"].append(level)
        elif PLAIN_NUMBER.fullmatch(text):
            groups[float(text), Decimal(text) if exact else "number"].append(level)
    return {value: levels for (value, _), levels in groups.items() if len(levels) > 1}


def _gaps_unknown_to_pandas(saved: SavedModel) -> Iterator[tuple[str, list[str]]]:
    for used in saved.inputs:
        seen = saved.reading.spellings.get(used.name, ()) if isinstance(used, NumberInput) else ()
        if unknown := [text for text in seen if text not in GAPS_TO_PANDAS]:
            yield saved.pandas_names[used.name], unknown

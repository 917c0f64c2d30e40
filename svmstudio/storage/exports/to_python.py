"""One readable Python file that needs only NumPy. The user's text enters it only by `repr`."""

from pathlib import Path
from typing import Any

import numpy as np

from svmstudio.core.arrays import rows_in_a_block
from svmstudio.core.phrases import listing
from svmstudio.data.prepare import CategoryInput, NumberInput
from svmstudio.data.read.cells import missing
from svmstudio.data.read.cells.dates import SERIAL_EPOCH
from svmstudio.data.table import spelling
from svmstudio.storage import csv_text
from svmstudio.storage.exports import python_parts
from svmstudio.storage.exports.exported import Exported
from svmstudio.storage.exports.forms import in_python as in_forms
from svmstudio.storage.exports.forms.limits import why_not_plain
from svmstudio.storage.exports.roundtrip_check import RoundtripCheck
from svmstudio.storage.exports.svm import in_python as in_svm
from svmstudio.storage.exports.training_file import remarks_for_script, remarks_on_categories
from svmstudio.storage.model.pandas_reading import GAPS_TO_PANDAS, pandas_loss
from svmstudio.storage.model.saved import SavedModel

_MOST_ROWS_AT_ONCE = 5000


def why_not(saved: SavedModel) -> str | None:
    return None if saved.is_svm else why_not_plain(saved.model)


def build(roundtrip: RoundtripCheck, path: Path) -> Exported:
    saved = roundtrip.saved
    source = source_of(saved)
    module: dict[str, Any] = {"__name__": "exported"}
    exec(compile(source, path.name, "exec"), module)
    cells = dict(zip(saved.model.preparation.feature_names, roundtrip.cells(), strict=True))
    parts = ({name: values[part] for name, values in cells.items()} for part in roundtrip.parts())
    runs = [(module["predict"](rows), module["decision_function"](rows)) for rows in parts]
    labels, scores = map(np.concatenate, zip(*runs, strict=True))
    chances = module["predict_proba"](cells) if saved.model.has_probabilities else None
    verdict = roundtrip.verdict(labels.tolist(), scores, chances=chances)
    written = saved.written_dates
    remarks = (f"Give {listing(written)} as dates such as 2024-12-31.",) if written else ()
    told = (
        *remarks,
        *remarks_for_script(saved.reading),
        *remarks_on_categories(saved, takes_nan=True),
    )
    return Exported({path: source.encode()}, verdict, told)


def source_of(saved: SavedModel) -> str:
    model = saved.model
    functions, learnt, values_a_row = (in_svm if saved.is_svm else in_forms).parts(model)
    parts = [
        python_parts.HEAD + "\n" + _settings(saved, values_a_row),
        python_parts.PREDICTING,
        *([python_parts.PROBABILITIES] if model.has_probabilities else []),
        *functions,
        python_parts.COMMAND,
        learnt,
        python_parts.FOOT,
    ]
    return "\n\n\n".join(part.strip("\n") for part in parts) + "\n"


def _settings(saved: SavedModel, values_a_row: int) -> str:
    model, reading = saved.model, saved.reading
    names = list(model.preparation.feature_names)
    unlabelled = [name for name in reading.columns if name != saved.label_name]
    layouts = [list(reading.columns), unlabelled, names, *filter(None, [list(reading.cell_names)])]
    lines = [
        *(f"# {notice.message}" for notice in saved.notices),
        f"STATUS = {str(saved.status)!r}",
        f"CLASSES = {list(model.classes)!r}",
        f"FEATURE_NAMES = {names!r}",
        "# The same, as pandas reads them from the training file.",
        f"PANDAS_NAMES = {list(saved.pandas_names.values())!r}",
        f"TRAINING_COLUMNS = {list(reading.columns)!r}",
        f"DECISION_VALUES = {len(model.pairs)}",
        f"ONE_AGAINST_ALL = {saved.is_one_vs_all}",
        f"HAS_PROBABILITIES = {model.has_probabilities}",
        f"THRESHOLD = {float(model.threshold)!r}",
        "COLUMNS = [",
        *(f"    {_column(used, saved)!r}," for used in saved.inputs),
        "]",
        f"MISSING_NUMBERS = {sorted(missing.folded(reading.missing))!r}",
        f"MISSING_TEXT = {sorted(missing.folded(reading.text_missing))!r}",
        f"GAPS_TO_PANDAS = {sorted(GAPS_TO_PANDAS)!r}",
        f"PLACEHOLDERS = {saved.missing_numbers!r}  # numbers that stand for a gap",
        f"DECIMAL = {reading.decimal or '.'!r}",
        f"SEPARATOR = {reading.separator or ','!r}",
        f"LINES_ABOVE = {reading.lines_above}",
        "# A header that is more than a row of names, and the names that it stands for.",
        f"HEADER_ROWS = {[list(filter(None, row)) for row in reading.header_rows]!r}",
        f"CELL_NAMES = {list(reading.cell_names or reading.columns)!r}",
        f"ENCODING = {reading.encoding!r}",
        f"NUMBER = {spelling.NUMBER.pattern!r}",
        "# The columns that a file with no header may have.",
        f"HEADERLESS = {[] if reading.header else layouts!r}",
        f"FORMULA = {csv_text.FORMULA.pattern!r}",
        f"SIGNED = {csv_text.SIGNED_NUMBER.pattern!r}",
        f"ROWS_AT_ONCE = {min(rows_in_a_block(values_a_row), _MOST_ROWS_AT_ONCE)}",
    ]
    return "\n".join(lines)


def _column(used: NumberInput | CategoryInput, saved: SavedModel) -> dict[str, object]:
    if isinstance(used, CategoryInput):
        rules: dict[str, object] = {"pooled": used.pooled, "any_spelling": used.any_spelling}
        if level := pandas_loss(used, saved.reading).meaning_of_nan:
            rules["nan"] = level
        return {"name": used.name, "levels": list(used.levels), **rules}
    column: dict[str, object] = {"name": used.name}
    column |= {key: float(getattr(used, key)) for key in ("fill", "offset", "scale")}
    if gaps := saved.reading.spellings.get(used.name):
        column["gaps"] = sorted(text.casefold() for text in gaps)
    if used.name in saved.reading.dates:
        column["date"] = SERIAL_EPOCH if used.name in saved.reading.serial_dates else 0
    return column

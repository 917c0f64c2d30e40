"""A model's preparation in stock scikit-learn parts, from cells as pandas reads them.

Each part is fitted on a stand-in row, and then given the values that the model learnt.
"""

from itertools import groupby, starmap
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder

from svmstudio.data.prepare import CategoryInput, NumberInput
from svmstudio.storage.exports.cell_spellings import levels_by_value, slots_by_spelling
from svmstudio.storage.model.pandas_reading import pandas_loss
from svmstudio.storage.model.saved import SavedModel


def preparation_of(saved: SavedModel) -> Any:
    def kind(position: int) -> tuple[str, ...] | int:
        used = saved.inputs[position]
        return _text_gaps(used, saved) if isinstance(used, NumberInput) else position

    runs = [list(run) for _, run in groupby(range(len(saved.inputs)), kind)]
    parts = [
        (f"{'category' if isinstance(kind(run[0]), int) else 'numbers'}{count}", "passthrough", run)
        for count, run in enumerate(runs)
    ]
    stand_in = np.zeros((1, len(saved.inputs)))
    transformer = ColumnTransformer(parts, sparse_threshold=0).fit(stand_in)
    # With names, a DataFrame's columns are matched in any order; arrays go by position.
    names = np.array([saved.pandas_names[used.name] for used in saved.inputs], object)
    transformer.feature_names_in_ = names
    fitted = []
    for name, _, run in parts:
        numbers = [used for i in run if isinstance(used := saved.inputs[i], NumberInput)]
        first = saved.inputs[run[0]]
        steps = (
            _encoder(first, saved) if isinstance(first, CategoryInput) else _scaler(numbers, saved)
        )
        steps[0].feature_names_in_ = names[run]
        fitted.append((name, make_pipeline(*steps), run))
    transformer.transformers, transformer.transformers_ = fitted, fitted
    transformer.output_indices_ |= {
        name: slice(saved.inputs[run[0]].position, _end_of(saved.inputs[run[-1]]))
        for name, _, run in parts
    }
    return transformer


def _end_of(used: NumberInput | CategoryInput) -> int:
    return used.position + len(used.output_names)


def _text_gaps(used: NumberInput, saved: SavedModel) -> tuple[str, ...]:
    """Such as "?", for which pandas leaves the whole column as text."""
    seen = saved.reading.spellings.get(used.name, ())
    # After a comma and a space, pandas finds not even its own spellings.
    return tuple(padded for text in seen for padded in (text, f" {text}"))


def _replacing(cell: object, text: str, width: int = 1) -> Any:
    step = SimpleImputer(
        missing_values=cell, strategy="constant", fill_value=text, keep_empty_features=True
    )
    return step.fit(np.full((1, width), text, object))


def _scaler(numbers: list[NumberInput], saved: SavedModel) -> list[Any]:
    numbers = list(map(saved.as_written, numbers))
    width, gaps = len(numbers), _text_gaps(numbers[0], saved)
    steps = [_replacing(cell, "nan", width) for cell in ((np.nan, *gaps) if gaps else ())]
    for gap in (np.nan, *saved.missing_numbers):
        steps.append(SimpleImputer(missing_values=gap).fit(np.outer([0, 1], np.ones(width))))
        steps[-1].statistics_ = np.array([used.fill for used in numbers])
    scaler = StandardScaler().fit(np.zeros((1, width)))
    scaler.mean_ = np.array([used.offset for used in numbers])
    scaler.scale_ = np.array([used.scale for used in numbers])
    scaler.var_ = scaler.scale_**2
    return [*steps, scaler]


def _encoder(used: CategoryInput, saved: SavedModel) -> list[Any]:
    slots = slots_by_spelling(used, saved)
    nan = pandas_loss(used, saved.reading).meaning_of_nan or ""
    as_text = [(np.nan, nan), (None, ""), *levels_by_value(used).items()]
    # Of the stock encoders only this one can give several cells the same number.
    lookup = TargetEncoder(target_type="continuous").fit(np.array([[""]] * 2, object), [0.0, 1.0])
    lookup.categories_ = [np.array(list(slots))]
    lookup.encodings_ = [np.array(list(slots.values()), float)]
    lookup.target_mean_ = float(len(used.levels))
    outputs = np.arange(len(used.output_names), dtype=float)
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(outputs[:, None])
    return [*starmap(_replacing, as_text), lookup, one_hot]

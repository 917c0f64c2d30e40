"""A short scikit-learn script that fits a model again. The user's text enters it only by `repr`."""

import math
from collections.abc import Sequence
from inspect import signature
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.prepare import CategoryInput, NumberInput
from svmstudio.data.read.cells import missing
from svmstudio.data.read.roles.labels import read_labels
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import NO_LABEL
from svmstudio.data.table.question import Question
from svmstudio.learners.forms.form import ByShares
from svmstudio.learners.scikit.base import ScikitLearner
from svmstudio.storage.exports import script_question, training_file
from svmstudio.storage.exports.script_selection import Inputs, candidates, selection
from svmstudio.storage.exports.svm import in_script as in_svm
from svmstudio.storage.model.pandas_reading import pandas_settings
from svmstudio.storage.model.saved import SavedModel

_SCALERS = {"standard": "StandardScaler()", "range": "MinMaxScaler((-1, 1))", "none": None}
_MODULES = {
    "base": ("clone",),
    "calibration": ("CalibratedClassifierCV",),
    "compose": ("make_column_transformer",),
    "datasets": ("load_svmlight_file",),
    "impute": ("SimpleImputer",),
    "model_selection": ("StratifiedKFold",),
    "pipeline": ("make_pipeline",),
    "preprocessing": ("MinMaxScaler", "OneHotEncoder", "StandardScaler"),
    "utils": ("compute_sample_weight",),
}
# The script keeps only rows that have one of the classes.
_UNLABELLED = {"text_lines", "repeated_header"}


def why_no_script(saved: SavedModel) -> str | None:
    learner, weights = saved.recipe.learner, saved.recipe.class_weight
    if not (saved.is_svm or isinstance(learner, ScikitLearner)):
        return f"{learner.title} is not one of scikit-learn's classifiers."
    if saved.is_svm and (reason := in_svm.why_not(saved)):
        return reason
    mended = training_file.obstacles(saved.reading, training_file.ABOVE_THE_ROWS | _UNLABELLED)
    obstacles = (
        (
            weights is not None and _weighing(saved, _estimator(saved)) is None,
            f"In scikit-learn, {learner.title.lower()} cannot weigh classes.",
        ),
        (
            isinstance(weights, tuple) and not all(weight for _, weight in weights),
            "scikit-learn keeps a class of weight 0.",
        ),
        (saved.reading.weight is not None, "scikit-learn's preparation ignores row weights."),
        (bool(saved.date_columns), "scikit-learn cannot use dates."),
        (saved.reading.format == "arff", "pandas cannot read ARFF."),
        (bool(mended), f"pandas would read the file otherwise: it has {mended}."),
    )
    return next((reason for holds, reason in obstacles if holds), None)


def sklearn_script(saved: SavedModel, path: str | Path, table: Table | None = None) -> str:
    """`table` is the file as it was read; without it, the file is plain CSV with a header.

    Raises SVMStudioError with the reason that `why_no_script` gives.
    """
    if reason := why_no_script(saved):
        raise SVMStudioError(reason)
    estimator, classes = _estimator(saved), list(saved.model.classes)
    weighing, imports = _weighing(saved, estimator), list[str]()
    inputs = candidates(saved, table)
    scoring, choosing = selection(saved, inputs)
    imports += ["from sklearn.feature_selection import SelectKBest, f_classif"] * len(choosing)
    lines = [*_reading(saved, inputs, str(path), table), *_pooling(inputs)]
    lines += _weights(saved, weighing)
    # The classes' order decides ties and random starts. Only an SVM's fit is the same in any.
    if is_numbered := classes != sorted(classes) and not saved.is_svm:
        lines.append(f"y = y.map({classes!r}.index)  # scikit-learn would sort them as text")
    more = {
        "class_weight": {"class_weight": '"balanced"'},
        "priors": {"priors": "pd.Series(weights, y.index).groupby(y).sum() / weights.sum()"},
    }
    by_row = f", {type(estimator).__name__.lower()}__sample_weight=weights"
    lines += [
        *scoring,
        "",
        "model = make_pipeline(",
        "    make_column_transformer(",
        *(f"        {part}," for part in _preparation(saved, inputs, table)),
        "    ),",
        *choosing,
        f"    {_code(estimator, imports, **more.get(weighing or '', {}))},",
        f").fit(X, y{by_row * (weighing == 'sample_weight')})",
        f"predicted = {_rule(saved, estimator, [0, 1] if is_numbered else classes)}",
        *_probabilities(saved),
    ]
    body = "\n".join([*lines, 'print("training accuracy", (predicted == y).mean())'])
    imports += [
        f"from sklearn.{module} import {', '.join(used)}"
        for module, names in _MODULES.items()
        if (used := [name for name in names if f"{name}(" in body])
    ]
    numpy = ["import numpy as np"] * (saved.is_svm and saved.model.has_probabilities)
    arrow = ["import pyarrow.parquet as pq"] * (saved.reading.format == "parquet")
    return "\n".join([*numpy, "import pandas as pd", *arrow, *sorted(imports), "", body, ""])


def _estimator(saved: SavedModel) -> Any:
    learner = saved.recipe.learner
    return learner.estimator() if isinstance(learner, ScikitLearner) else in_svm.estimator(saved)


def _code(value: Any, imports: list[str], **more: str) -> str:
    """An estimator with the settings that are not its defaults, or one of those settings."""
    if not hasattr(value, "get_params"):
        plain = value.item() if isinstance(value, np.generic) else value
        return 'float("inf")' if plain == math.inf else repr(plain)
    kind = type(value)
    imports.append(f"from {kind.__module__.partition('._')[0]} import {kind.__name__}")
    usual = signature(kind).parameters
    own = {
        k: _code(v, imports) for k, v in value.get_params(False).items() if v != usual[k].default
    }
    return f"{kind.__name__}({', '.join(f'{key}={text}' for key, text in (own | more).items())})"


def _weighing(saved: SavedModel, estimator: Any) -> str | None:
    """The argument that carries the classes' weights, if there are any and it has one."""
    if (weights := saved.recipe.class_weight) is None:
        return None
    # Typed weights go by row, because class_weight mistakes a name such as "-1" for a number.
    if weights == "balanced" and hasattr(estimator, "class_weight"):
        return "class_weight"
    if "sample_weight" in signature(estimator.fit).parameters:
        return "sample_weight"
    return "priors" if hasattr(estimator, "priors") else None


def _weights(saved: SavedModel, weighing: str | None) -> list[str]:
    if isinstance(weights := saved.recipe.class_weight, tuple):
        return [f"weights = y.map({dict(weights)!r}).fillna(1.0)"]
    by_row = weighing in ("sample_weight", "priors")
    return ['weights = compute_sample_weight("balanced", y)'] * by_row


def _probabilities(saved: SavedModel) -> list[str]:
    if not saved.model.has_probabilities:
        return []
    steps = in_svm.calibration(saved) if saved.is_svm else ["chances = model.predict_proba(X)"]
    return [
        f"classes = {list(saved.model.classes)!r}",
        *steps,
        "probabilities = pd.DataFrame(chances, X.index, classes)",
    ]


def _rule(saved: SavedModel, estimator: Any, labels: Sequence[Any]) -> str:
    model = saved.model
    if not model.threshold:
        return "model.predict(X)"
    if isinstance(model, ByShares) and model.has_probabilities:
        f = "model.predict_proba(X) @ [-1, 1]"
    elif hasattr(estimator, "decision_function"):
        # scikit-learn sorts classes as text, so its positive class may be the other one.
        f = f"{'-' * (labels[0] > labels[1])}model.decision_function(X)"
    else:
        f = "model.predict_log_proba(X) @ [-1, 1]"
    named = {False: labels[0], True: labels[1]}
    return f"pd.Series({f} > {float(model.threshold)!r}, X.index).map({named!r})"


def _reading(saved: SavedModel, inputs: Inputs, path: str, table: Table | None) -> list[str]:
    reading, label = saved.reading, saved.label_name
    if reading.format == "libsvm":
        if saved.question != Question():
            raise SVMStudioError("A script cannot cut, merge or choose a LIBSVM file's rows.")
        lowest = 0 if "x0" in reading.columns else 1
        spelt = {float(name): name for name in saved.model.classes}
        return [
            f"rows, labels = load_svmlight_file({path!r}, zero_based={lowest == 0})",
            f'X = pd.DataFrame(rows.toarray()).rename(columns=lambda i: f"x{{i + {lowest}}}")',
            f"y = pd.Series(labels).map({spelt!r})",
        ]
    numbers = [used.name for used in inputs if isinstance(used, NumberInput)]
    texts = [used.name for used in inputs if isinstance(used, CategoryInput)]
    cells = '.replace(",", ".", regex=True)' if reading.decimal == "," else ""
    spellings = reading.text_missing
    if table is not None:
        spellings = tuple(text for typed in table.reading.typed for text in typed.spellings)
    gaps = sorted(missing.folded(spellings) & missing.folded(reading.text_missing))
    of_categories = [
        f"gaps = {gaps!r}",
        "for name in categories:",
        '    X[name] = table[name].mask(table[name].str.lower().isin(gaps), "")',
    ]
    return [
        *_cells_as_text(saved, path, table),
        *script_question.labels_and_rows(saved, table),
        *(
            f"table[{name!r}] = table[{name!r}].replace({usual!r})"
            for name in (*texts, label)
            if table is not None and (usual := _usual_spellings(table, name))
        ),
        *script_question.classes(saved, table),
        f"table = table[table[{label!r}].isin({list(saved.model.classes)!r})]",
        f"numbers, categories = {numbers!r}, {texts!r}",
        f'X = table[numbers]{cells}.apply(pd.to_numeric, errors="coerce").astype(float)',
        *([f"X = X.mask(X.isin({saved.missing_numbers!r}))"] if saved.missing_numbers else []),
        *(of_categories if texts else []),
        f"y = table[{label!r}].astype(object)",
    ]


def _cells_as_text(saved: SavedModel, path: str, table: Table | None) -> list[str]:
    tidy = '.fillna("").apply(lambda cells: cells.str.strip())'
    reading = saved.reading
    if reading.format == "parquet":
        names = reading.columns[:-1] if table and table.options.labels else reading.columns
        return [
            f"table = pq.read_table({path!r}).rename_columns({list(names)!r})",
            "table = table.to_pandas(ignore_metadata=True, integer_object_nulls=True)",
            f'table = table.astype("string"){tidy}',
        ]
    settings = {"dtype": "string", "keep_default_na": False} | _pandas_settings(saved, table)
    return [
        f"table = pd.{'read_excel' if reading.format == 'excel' else 'read_csv'}(",
        f"    {path!r},",
        *(f"    {name}={value!r}," for name, value in settings.items()),
        f"){tidy}",
    ]


def _pandas_settings(saved: SavedModel, table: Table | None) -> dict[str, object]:
    if table is None:
        return {}
    reading = saved.reading
    # Always by position: pandas keeps the spaces and repeats in a header that the reader mends.
    own = reading.columns[:-1] if table.options.labels else reading.columns
    names = list(reading.cell_names or own)
    settings = {"header": 0} | pandas_settings(reading) | {"names": names}
    if reading.format == "excel":
        return settings | {"sheet_name": table.options.sheet, "engine": "calamine"}
    return settings | {"index_col": False, "skipinitialspace": True}


def _usual_spellings(table: Table, name: str) -> dict[str, str]:
    """For the cells of a column that the reader took for another spelling, that spelling."""
    position = [column.name for column in table.columns].index(name)
    column, cells = table.columns[position], table.reading.grid.columns[position]
    codes, names = np.nan_to_num(column.values, nan=NO_LABEL), column.levels
    if table.roles[position] == "label":
        if table.options.question.cuts:
            return {}
        labels, names, _ = read_labels(table.reading, position)
        codes = labels.astype(float)
    meant = dict(zip(cells, codes.astype(np.intp).tolist(), strict=True))
    respelt = training_file.pandas_spellings(meant, table.options.format)
    meant = {text: meant[cell] for text, cell in respelt.items()} | meant
    return {
        cell: names[code]
        for cell, code in meant.items()
        if code != NO_LABEL and cell != names[code]
    }


def _categories(used: CategoryInput) -> list[str]:
    levels, pool = [level or "" for level in used.levels], "(other)"
    while pool in levels:
        pool += "_"
    return [*levels, pool] if used.pooled else levels


def _pooling(inputs: Inputs) -> list[str]:
    lines = []
    for used in inputs:
        if isinstance(used, CategoryInput) and used.pooled:
            column, (*levels, pool) = f"X[{used.name!r}]", _categories(used)
            lines.append(f"{column} = {column}.where({column}.isin({levels!r}), {pool!r})")
    return lines


def _preparation(saved: SavedModel, inputs: Inputs, table: Table | None) -> list[str]:
    """In the model's order of columns and categories, on which random choices depend."""
    gaps = table is None or any(np.isnan(c.values).any() for c in table.columns)
    steps = list(filter(None, ["SimpleImputer()" * gaps, _SCALERS[saved.recipe.scale]]))
    scaling = f"make_pipeline({', '.join(steps)})" if gaps else (*steps, '"passthrough"')[0]
    parts = []
    for _, alike in groupby(inputs, type):
        run = list(alike)
        names = repr([used.name for used in run])
        if levels := [_categories(used) for used in run if isinstance(used, CategoryInput)]:
            settings = f'categories={levels!r}, handle_unknown="ignore", sparse_output=False'
            parts.append(f"(OneHotEncoder({settings}), {names})")
        else:
            is_all = len(run) == len(inputs) and saved.reading.format != "libsvm"
            parts.append(f"({scaling}, {'numbers' if is_all else names})")
    return parts

"""A Pipeline of stock scikit-learn parts, which are given the fitted attributes of the model.

Some of those are private to scikit-learn, which the comparison after loading guards against.
"""

import io
import warnings
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.storage.exports.exported import (
    Exported,
    first_few,
    missing_packages,
    remarks_on_dates,
)
from svmstudio.storage.exports.forms.limits import estimator_remarks, why_no_estimator
from svmstudio.storage.exports.roundtrip_check import RoundtripCheck
from svmstudio.storage.exports.svm.expansion import why_not_svc
from svmstudio.storage.exports.training_file import remarks_for_pandas, remarks_on_categories
from svmstudio.storage.model.saved import SavedModel


def why_not(saved: SavedModel) -> str | None:
    return (why_not_svc if saved.is_svm else why_no_estimator)(saved.model)


def build(roundtrip: RoundtripCheck, path: Path) -> Exported:
    import joblib
    import sklearn

    saved, suffix = roundtrip.saved, path.suffix.lower()
    if suffix not in (".skops", ".joblib"):
        raise SVMStudioError(
            f"End the file's name in .skops or .joblib, to choose between them: {path}"
        )
    pipeline = _pipeline(saved)
    remarks = [f"Load it with scikit-learn {sklearn.__version__}.", *estimator_remarks(saved.model)]
    if suffix == ".skops":
        if reason := missing_packages("A .skops file (unlike a .joblib file)", "skops"):
            raise SVMStudioError(reason)
        from skops import io as skops

        content = skops.dumps(pipeline, compression=ZIP_DEFLATED)
        untrusted = skops.get_untrusted_types(data=content)
        loaded = skops.loads(content, trusted=untrusted)
        remarks += [f"skops.io.load needs trusted={untrusted}."] if untrusted else []
    else:
        joblib.dump(pipeline, buffer := io.BytesIO())
        content = buffer.getvalue()
        loaded = joblib.load(io.BytesIO(content))
    # Some other classifiers have no decision values, and their probabilities say as much.
    methods = {"scores": loaded.decision_function} if saved.is_svm else {}
    if saved.model.has_probabilities:
        methods["chances"] = loaded.predict_proba
    table = roundtrip.table()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X does not have valid feature names")
        runs = [
            [method(table[part]) for method in (loaded.predict, *methods.values())]
            for part in roundtrip.parts()
        ]
    labels, *values = map(np.concatenate, zip(*runs, strict=True))
    verdict = roundtrip.verdict(labels.tolist(), **dict(zip(methods, values, strict=True)))
    remarks += [*_on_names(saved), *remarks_on_dates(saved), *remarks_for_pandas(saved.reading)]
    remarks += remarks_on_categories(saved, takes_nan=True)
    return Exported({path: content}, verdict, tuple(remarks))


def _on_names(saved: SavedModel) -> list[str]:
    remarks = [
        f"It takes {quote(own)} by the name that pandas reads, {quote(theirs)}."
        for own, theirs in saved.pandas_names.items()
        if own != theirs
    ]
    return first_few(remarks)


def _pipeline(saved: SavedModel) -> Any:
    from sklearn.pipeline import Pipeline

    from svmstudio.storage.exports.forms import in_sklearn as in_forms
    from svmstudio.storage.exports.sklearn_steps import preparation_of
    from svmstudio.storage.exports.svm import in_sklearn as in_svm

    steps = (in_svm if saved.is_svm else in_forms).steps(saved.model, saved.recipe.learner)
    pipeline = Pipeline([("prepare", preparation_of(saved)), *steps])
    if saved.notices:
        pipeline.warning_ = " ".join(notice.message for notice in saved.notices)
    return pipeline

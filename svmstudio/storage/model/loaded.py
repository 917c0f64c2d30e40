"""The public face of a model file."""

import warnings
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.prepare_stored import StoredPreparation
from svmstudio.learners.predictor import Rows
from svmstudio.storage.model.file import open_model
from svmstudio.storage.model.pandas_reading import pandas_losses
from svmstudio.storage.model.raw_rows import prepared_rows
from svmstudio.storage.model.saved import SavedModel
from svmstudio.storage.model.stored_inputs import prepared_matrix


class _NotCalibrated(SVMStudioError, AttributeError):
    """An AttributeError too, so that `hasattr` tells whether there are probabilities."""


class LoadedModel:
    """A model that takes raw rows: it fills gaps, encodes categories and scales by itself.

    Rows are a 2-D array or a list of rows in the order of `feature_names`, or a DataFrame or a
    mapping of columns, which are matched by name. None and NaN are gaps, but NaN may be a category
    such as NA, which pandas reads so. The methods warn where pandas may have made two categories
    alike, and where a date could have the day or the month first. A model of sparse rows or of a
    precomputed kernel takes a matrix, which may be one of SciPy's.
    """

    def __init__(self, saved: SavedModel) -> None:
        self._saved, self._losses = saved, pandas_losses(saved)

    @property
    def classes(self) -> tuple[str, ...]:
        """The class names, in the order of the scores. Of two, the second is positive."""
        return self._saved.model.classes

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The columns that the model needs."""
        return self._saved.model.preparation.feature_names

    def predict(self, rows: Any) -> NDArray[np.str_]:
        """The name of each row's class."""
        return np.array(self.classes)[self._saved.model.predict(self._points(rows))]

    def decision_function(self, rows: Any) -> Floats:
        """Of two classes, a score that is above 0 for the second. Otherwise one for each class."""
        scores = self._saved.model.scores(self._points(rows))
        scores -= self._saved.model.threshold
        return scores

    @property
    def predict_proba(self) -> Callable[[Any], Floats]:
        """The method that gives (rows, classes) probabilities. An SVM has it if calibrated."""
        if not self._saved.model.has_probabilities:
            raise _NotCalibrated("This model is not calibrated. Fit it with --probability.")
        return lambda rows: self._saved.model.probabilities(self._points(rows))

    def __repr__(self) -> str:
        return f"<SVM Studio model: {self._saved.recipe.learner.title}, {self._saved.status}>"

    def _points(self, rows: Any) -> Rows:
        if isinstance(used := self._saved.model.preparation, StoredPreparation):
            return prepared_matrix(rows, used)
        points, doubts = prepared_rows(rows, self._saved, self._losses)
        if doubts:
            warnings.warn(" ".join(doubts), stacklevel=3)
        return points


def load_model(path: str | PathLike[str]) -> LoadedModel:
    """Open a model file. This runs no code from the file, and imports no Qt or scikit-learn.

    Returns
    -------
    LoadedModel
        With `predict`, `decision_function`, `predict_proba` (an SVM only if calibrated),
        `classes` and `feature_names`.

    Raises
    ------
    SVMStudioError
        If the file cannot be read, is damaged, or is from a newer version.

    Warns
    -----
    UserWarning
        If the model is approximate, or its fit stopped early.
    """
    saved = open_model(Path(path))
    for notice in saved.notices:
        warnings.warn(notice.message, stacklevel=2)
    return LoadedModel(saved)

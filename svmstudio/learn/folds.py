"""Cross-validation folds that match those of a user's own scikit-learn script."""

import numpy as np

from svmstudio.engine.arrays import Indices


def stratified_folds(labels: Indices, folds: int, seed: int) -> list[tuple[Indices, Indices]]:
    """(training rows, test rows) for each fold. Every class should have `folds` rows or more."""
    from sklearn.model_selection import StratifiedKFold

    splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
    return list(splitter.split(np.zeros(len(labels)), labels))

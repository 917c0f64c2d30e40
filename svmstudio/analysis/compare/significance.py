"""Whether one model's lead on the same folds is more than luck."""

import math
from collections.abc import Sequence

import numpy as np

from svmstudio.data.folds import Split

LEVEL = 0.05
# To be clear, a lead must be 16 times its spread over two folds, 4 times over three, once over ten.
ENOUGH_FOLDS = 4


def p_value(first: Sequence[float], second: Sequence[float], splits: Sequence[Split]) -> float:
    """Nadeau and Bengio's corrected t-test on two models' scores by fold.

    It is two-sided, because which of them leads is known only afterwards.
    """
    from scipy.special import stdtr

    differences = np.subtract(first, second)
    differences = differences[~np.isnan(differences)]
    if (count := len(differences)) < 2:
        return 1.0
    trained, tested = np.mean([(len(kept), len(held)) for kept, held in splits], axis=0)
    # Small folds can agree exactly by chance, which is no certainty: allow half a row.
    spread = differences.std(ddof=1).round(12) or 0.5 / tested
    error = spread * math.sqrt(1 / count + tested / trained)
    return float(2 * stdtr(count - 1, -abs(differences.mean()) / error))


def significant(p_values: Sequence[float]) -> list[bool]:
    """By Holm's method: of many models, some one would lead any other by luck."""
    found = [False] * len(p_values)
    for passed, position in enumerate(np.argsort(p_values)):
        if p_values[position] > LEVEL / (len(p_values) - passed):
            break
        found[position] = True
    return found

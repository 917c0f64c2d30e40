"""An evaluation's score over time."""

from typing import NamedTuple

import numpy as np

from svmstudio.analysis.evaluation import Evaluation

_FEWEST_ROWS = 30


class Period(NamedTuple):
    """From its first row's time to its last's, with the model's and the baselines' scores."""

    start: float
    end: float
    rows: int
    score: float
    logistic: float
    majority: float


def has_periods(found: Evaluation) -> bool:
    """The rows of a second file have no place in the first one's time."""
    return found.validation.time is not None and found.method != "test_table"


def periods_of(found: Evaluation) -> list[Period]:
    """One for each fold. Held-out rows are cut into as many, if there are enough of them."""
    time, ids = found.validation.time, found.model.row_ids
    if time is None or not has_periods(found):
        return []
    count = len(found.trials)
    if found.method == "hold_out":
        count = min(found.validation.folds, max(len(ids) // _FEWEST_ROWS, 1))
    periods = []
    for part in np.array_split(time.order(ids), count):
        within, times = np.isin(ids, ids[part]), time.times(ids[part])
        compared = (found.model, found.logistic, found.majority)
        scores = (found.metric.score_rows(said.take(within)) for said in compared)
        periods.append(Period(float(times[0]), float(times[-1]), len(part), *scores))
    return periods

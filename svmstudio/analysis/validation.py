"""The one plan by which every score is measured: how rows are split, and what is counted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.scorers import METRICS, Metric
from svmstudio.analysis.scoring import evaluable_rows
from svmstudio.core.arrays import Floats, Mask
from svmstudio.core.errors import Fix, Notice, SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.data.folds import Splitting, group_numbers, hold_out_positions
from svmstudio.data.table.dataset import NO_LABEL, Dataset
from svmstudio.data.table.edits import Ids, rows_of


@dataclass(frozen=True, eq=False)
class TestRows:
    """Rows that no fit and no search may see: ids held out of the dataset, or a second table."""

    __test__ = False

    title: str
    held_out: Ids | None = None
    table: Dataset | None = None


@dataclass(frozen=True)
class Validation(Splitting):
    """A Splitting with the rows that are kept for a last test, and the metric."""

    test: TestRows | None = None
    metric: str = "balanced_accuracy"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.metric not in METRICS:
            choices = ", ".join(METRICS)
            raise SVMStudioError(f"The metric must be one of {choices}, not {self.metric!r}.")

    # Test rows

    def splits_like(self, other: "Validation") -> bool:
        return replace(self, metric=other.metric, positive=other.positive) == other

    def hold_out(self, dataset: Dataset, share: float) -> TestRows:
        """This share of each class, in whole groups. In time order, the latest rows."""
        rows = evaluable_rows(dataset)
        if self.time is not None:
            latest = self.time.latest(rows.row_ids, share)
            last = self.time.last_period(rows.row_ids)
            title = last[1] if last and last[0] == share else f"Latest {share:.0%}"
            return TestRows(title, rows.row_ids[latest])
        held = hold_out_positions(rows.labels, share, self.seed, self.groups(rows.row_ids))
        return TestRows(f"{share:.0%} held out", rows.row_ids[held])

    def held_out(self, dataset: Dataset) -> Mask:
        """For each row of the dataset, whether it is kept for testing."""
        if self.test is None or self.test.held_out is None:
            return np.zeros(len(dataset), bool)
        return rows_of(dataset, self.test.held_out)

    def training_rows(self, dataset: Dataset) -> Dataset:
        """The dataset to learn from. Held-out rows keep their place in it, and weigh nothing."""
        if self.test is None or self.test.held_out is None:
            return dataset
        return replace(dataset, weights=np.where(self.held_out(dataset), 0.0, dataset.weights))

    def test_rows(self, dataset: Dataset) -> Dataset | None:
        if self.test is None:
            return None
        for notice in self.parted_groups(dataset):
            raise SVMStudioError(f"{notice.message} Hold rows out again.")
        return dataset.take(self.held_out(dataset)) if self.test.table is None else self.test.table

    def parted_groups(self, dataset: Dataset) -> list[Notice]:
        """The fault of rows that were held out with no regard to the group, if they were."""
        if self.group is None or self.test is None:
            return []
        groups, held = group_numbers(self.group, dataset.row_ids), self.held_out(dataset)
        learnt = (dataset.labels != NO_LABEL) & (dataset.weights > 0) & ~held
        if not np.isin(groups[held], groups[learnt]).any():
            return []
        name = self.group.name
        message = f"The test is too easy: held-out rows share a {quote(name)} with training rows."
        fix = Fix("Hold out whole groups", validation={"group": name})
        return [Notice("groups_parted", message, fix=fix)]

    # Scoring

    def scorer(self, classes: Sequence[str]) -> Metric:
        positive = self.positive_in(classes)
        return METRICS[self.metric].about(positive, classes[positive])

    def rarer_positive(self, classes: Sequence[str], sizes: Floats) -> list[Notice]:
        """The offer to make the first of two classes positive, if it is the rare one."""
        if self.positive in classes or len(classes) != 2 or not 0 < sizes[0] < sizes[1] / 2:
            return []
        first, second = map(quote, classes)
        message = (
            f"The positive class is {second}, the second, but {first} is the rare one "
            f"({sizes[0] / sizes[:2].sum():.0%} of the rows)."
        )
        fix = Fix(f"Make {first} positive", validation={"positive": classes[0]})
        return [Notice("positive_is_common", message, "info", fix)]


USUAL_VALIDATION = Validation()

"""A kernel on the training rows: its matrix and eigenvalues, and one point's similarities."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from svmstudio.aids.kernel.explanation import sum_of_bumps, values_between
from svmstudio.aids.shared.sampling import by_class
from svmstudio.core.arrays import EPSILON, Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.edits import rows_of
from svmstudio.learners import multiclass
from svmstudio.learners.learner import Recipe
from svmstudio.learners.selection import with_count
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.learner import SVM, svm_of
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.result import SVMFit
from svmstudio.learners.training import Training
from svmstudio.session.document import Document

MATRIX_ROWS = 200

# always: PSD by construction. here: PSD on these rows. conditional: only the centred matrix is.
# pairwise: not on all the classes together, but on each pair, which is all that one-vs-one needs.
# doubtful: the rows shown have a negative eigenvalue that the solver's own sample lacks.
# unchecked: the rows shown have none, but there are too many for the solver to check them all.
Verdict = Literal[
    "always", "here", "conditional", "pairwise", "doubtful", "unchecked", "indefinite"
]


@dataclass(frozen=True, eq=False)
class KernelOnRows:
    """A recipe's kernel and training rows. `fit` is theirs, if it has a model."""

    dataset: Dataset
    svm: SVM
    training: Training
    kernel: Kernel
    fit: SVMFit | None

    @classmethod
    def of(cls, dataset: Dataset, recipe: Recipe, fit: SVMFit | None, task: Task) -> Self:
        from svmstudio.learners.svm.train import resolve_kernel

        svm, model = svm_of(recipe), fit.model if fit else None
        training = Training.of_dataset(dataset, recipe, model.preparation if model else None)
        if not training.points.size:
            raise SVMStudioError("There are no labelled points for the kernel to compare yet.")
        kernel = model.kernel if model else resolve_kernel(training, svm, task)[0]
        return cls(dataset, svm, training, kernel, fit if model else None)

    @classmethod
    def unfitted(cls, document: Document, task: Task) -> Self:
        """On the columns that a fit would keep."""
        recipe = with_count(document.training, document.recipe, document.validation, task)
        return cls.of(document.training, recipe, None, task)

    @property
    def ids(self) -> Indices:
        return self.training.row_ids[self.training.used]

    @property
    def labels(self) -> Indices:
        """Positions in the dataset's classes, some of which the training rows may lack."""
        return self.dataset.labels[self.training.used]


@dataclass(frozen=True, eq=False)
class KernelMatrix:
    """K on `ids`, some of `total` rows, in order of class and then of the first column.

    Eigenvalues descend, and those within rounding of 0 are 0. `convex` is the solver's finding.
    """

    kernel: Kernel
    classes: tuple[str, ...]
    ids: Indices
    labels: Indices
    total: int
    values: Floats
    eigenvalues: Floats
    centred_eigenvalues: Floats
    convex: bool
    by_pairs: bool

    @property
    def sampled(self) -> bool:
        return len(self.ids) < self.total

    @property
    def is_beyond_checking(self) -> bool:
        from svmstudio.learners.svm.solver.convexity import is_beyond_checking

        return is_beyond_checking(self.kernel, self.total)

    @property
    def verdict(self) -> Verdict:
        if self.kernel.psd:
            return "always"
        if not self.convex:
            passes = self.centred_eigenvalues[-1] >= 0
            return "unchecked" if passes and self.is_beyond_checking else "indefinite"
        if self.centred_eigenvalues[-1] < 0:
            return "pairwise" if self.by_pairs else "doubtful"
        return "conditional" if self.eigenvalues[-1] < 0 else "here"


def kernel_matrix(
    rows: KernelOnRows, task: Task, *, including: Indices | None = None, thorough: bool = True
) -> KernelMatrix:
    """A sample has the rows with the ids `including` too. `thorough` matters without a fit."""
    from svmstudio.learners.svm.solver.convexity import THOROUGH_ROWS

    points, total = rows.training.points, len(rows.training.labels)
    chosen = _sample(rows, including)
    chosen = chosen[np.lexsort((points[chosen, 0], rows.labels[chosen]))]
    values = values_between(rows.kernel, points[chosen], points[chosen], task)
    # The solver's own allowance, so that rounding cannot make the two disagree.
    rounding = 32 * min(total, THOROUGH_ROWS) * EPSILON * np.abs(values).max()
    means = values.mean(axis=0)
    both = np.linalg.eigvalsh([values, values - means - means[:, None] + means.mean()])[:, ::-1]
    both[(np.abs(both) <= rounding) | (rows.kernel.psd & (both < 0))] = 0.0
    return KernelMatrix(
        kernel=rows.kernel,
        classes=rows.dataset.classes,
        ids=rows.ids[chosen],
        labels=rows.labels[chosen],
        total=total,
        values=values,
        eigenvalues=both[0],
        centred_eigenvalues=both[1],
        convex=_solver_finds_convex(rows, thorough, task),
        by_pairs=len(rows.training.classes) > 2 and rows.svm.multiclass == "ovo",
    )


def _sample(rows: KernelOnRows, including: Indices | None) -> Indices:
    chosen = by_class(rows.ids, rows.labels, MATRIX_ROWS)
    if not rows.kernel.psd and len(chosen) < len(rows.ids):
        # Thin plate and sigmoid fail first on the outermost rows.
        points = rows.training.points
        reach = np.square(points - points.mean(axis=0)).sum(axis=1)
        chosen = np.union1d(chosen, np.argpartition(-reach, 20)[:20])
    if including is not None:
        chosen = np.union1d(chosen, np.flatnonzero(np.isin(rows.ids, including)))
    return chosen


def _solver_finds_convex(rows: KernelOnRows, thorough: bool, task: Task) -> bool:
    from svmstudio.learners.svm.solver.convexity import is_convex
    from svmstudio.learners.svm.solver.problem import Rows

    if rows.kernel.psd:
        return True
    if rows.fit and rows.fit.solutions:
        return all(solution.convex for solution in rows.fit.solutions.values())
    training = rows.training
    pairs = multiclass.pairs_for(len(training.classes), rows.svm.multiclass)
    # Against the rest, every machine has the same rows.
    distinct = pairs if pairs and pairs[0][0] is not None else ((None, 0),)
    return all(
        is_convex(Rows.of(rows.kernel, *training.machine_rows(pair)[1:]), thorough, task)
        for pair in distinct
    )


@dataclass(frozen=True, eq=False)
class Bump:
    """K(xᵢ, ·) for the row `row_id`: `similarities` and `distances` to the training rows `ids`.

    `model` has it as its f. `alpha` is the row's largest in any machine, or None without a fit.
    """

    row_id: int
    was_selected: bool
    alpha: float | None
    own: float
    model: SVMModel
    ids: Indices
    labels: Indices
    distances: Floats
    similarities: Floats

    def profile(self, distances: Floats) -> Floats | None:
        """K at these distances, if nothing but the distance matters."""
        kernel = self.model.kernel
        if kernel.depends_on_origin:
            return None
        return kernel.between(distances[:, None], np.zeros(1))


def bump(rows: KernelOnRows, selection: Indices, task: Task) -> Bump:
    """Of the first selected row, or else of the support vector with the largest α."""
    dataset, training, fit = rows.dataset, rows.training, rows.fit
    selected = np.flatnonzero(rows_of(dataset, selection))
    if len(selected):
        row = int(selected[0])
    elif fit and fit.alpha.any():
        row = int(fit.alpha.argmax())
    else:
        raise SVMStudioError("There is no support vector to show. Select a point on the canvas.")
    alone = dataset.take(np.arange(len(dataset)) == row)
    centre = training.preparation.apply(alone.columns).reshape(1, -1)
    model = sum_of_bumps(rows.kernel, training.preparation, centre, np.ones(1))
    return Bump(
        row_id=int(dataset.row_ids[row]),
        was_selected=bool(len(selected)),
        alpha=float(fit.alpha[row]) if fit else None,
        own=float(model.decide(centre, task)[0, 0]),
        model=model,
        ids=rows.ids,
        labels=rows.labels,
        distances=np.linalg.norm(training.points - centre, axis=1),
        similarities=model.decide(training.points, task)[0],
    )

"""A scikit-learn classifier as a Learner."""

import warnings
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, ClassVar

import numpy as np

from svmstudio.core.arrays import Floats, Mask
from svmstudio.core.errors import Fix, Notice, Refusal, SVMStudioError
from svmstudio.core.processes import call_in_process
from svmstudio.core.settings import settings_of
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import MAX_OUTPUT_CELLS, Preparation
from svmstudio.learners.forms.form import Form
from svmstudio.learners.learner import Figure, Fit, FitContext, Learner, Status
from svmstudio.learners.made_of import MadeOf
from svmstudio.learners.multiclass import Pair, pairs_for
from svmstudio.learners.options import Options
from svmstudio.learners.predictor import Predictor
from svmstudio.learners.scikit.wrapped import wrap
from svmstudio.learners.training import Training

STANDARDISE = Fix("Standardise the columns", {"scale": "standard"})
# Below this many values, a fit on several cores is no quicker than on one.
_WORTH_THE_CORES = 100_000


class Unsuitable(Refusal):
    """The classifier cannot learn from these rows. It becomes a hint, with the remedy if any."""


@dataclass(frozen=True, eq=False)
class Learnt:
    """What is kept of a fitted estimator."""

    model: Predictor
    figures: tuple[Figure, ...] = ()
    made_of: MadeOf | None = None
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class ScikitLearner(Learner):
    """Its settings go to the class at `estimator_path`, and so bear that class's names.

    Nothing else is needed. Override `check_rows` to say what it cannot do, and `keep` to give it
    a saved form. Both run in the process that fits, which alone imports scikit-learn.
    """

    estimator_path: ClassVar[str]

    def estimator(self) -> Any:
        """Not yet fitted. Its random_state is 0, unless that is a setting."""
        module, _, name = self.estimator_path.rpartition(".")
        estimator = getattr(import_module(module), name)()
        seed = {"random_state": 0} if hasattr(estimator, "random_state") else {}
        return estimator.set_params(**seed | self.parameters())

    def parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in settings_of(self)}

    def check_rows(self, training: Training, options: Options) -> None:
        """Raise Unsuitable for rows that the estimator would refuse or make nonsense of."""

    def failure(self, error: Exception, training: Training) -> Unsuitable | None:
        """An error of the estimator in plainer words, if it is a known one."""
        return None

    def require_room(self, values: int) -> None:
        """For a `check_rows` that foresees an array of this many values."""
        if values > MAX_OUTPUT_CELLS:
            raise Unsuitable(
                f"{self.title} would need about {values * 8 / 1e9:,.0f} GB for this table. "
                "Use fewer columns, other settings or another model."
            )

    def fitted(self, training: Training, options: Options) -> tuple[Any, tuple[Notice, ...]]:
        """The estimator, whose labels are positions in `training.classes`."""
        estimator = self.estimator()
        weights, notices = self._weigh(estimator, training, options)
        estimator.fit(training.points, training.labels, **weights)
        return estimator, notices

    def keep(self, estimator: Any, training: Training) -> Learnt:
        return Learnt(wrap(estimator, training))

    def fit(self, training: Training, options: Options, context: FitContext) -> Fit:
        threshold = options.fixed_threshold if len(training.classes) == 2 else 0.0
        try:
            learnt = self.learn(training, options, context.task)
            model = replace(learnt.model, preparation=training.preparation, threshold=threshold)
            misclassified, share_wrong = np.zeros(len(training.row_ids), bool), None
            if not context.only_model:  # For nearest neighbours, this is all the work.
                misclassified[training.used] = _mistakes(model, training, options, context.task)
                share_wrong = float(misclassified[training.used].mean())
        except Unsuitable as error:
            hint = Notice(Status.unsuitable, str(error), "warning", error.fix)
            return Fit.without_model(Status.unsuitable, hint, training)
        stopped = any(notice.code == Status.stopped_early for notice in learnt.notices)
        return Fit(
            Status.stopped_early if stopped else Status.fitted,
            model,
            (*learnt.notices, *training.notices),
            training.row_ids,
            misclassified,
            training_error=share_wrong,
            figures=learnt.figures,
            made_of=learnt.made_of,
        )

    def learn(self, training: Training, options: Options, task: Task) -> Learnt:
        """In another process, which can be ended, and where warnings can be caught safely."""
        large = training.points.size >= _WORTH_THE_CORES
        return call_in_process(lambda: self._learn_here(training, options), task, all_cores=large)

    def _learn_here(self, training: Training, options: Options) -> Learnt:
        from sklearn.exceptions import ConvergenceWarning

        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                self.check_rows(training, options)
                estimator, notices = self.fitted(training, options)
                learnt = self.keep(estimator, training)
                if isinstance(learnt.model, Form):
                    learnt.model.check()
            except Unsuitable:
                raise
            except MemoryError:
                raise Unsuitable(f"{self.title} ran out of memory on these rows.") from None
            except (ValueError, ArithmeticError, LookupError) as error:
                if known := self.failure(error, training):
                    raise known from None
                reason = str(error).strip().partition("\n")[0].rstrip(".")
                message = f"{self.title} cannot be fitted to these rows: {reason}."
                raise Unsuitable(message, _rescaling(training, options)) from None
        explained = any(notice.code == Status.stopped_early for notice in learnt.notices)
        if not explained and any(issubclass(w.category, ConvergenceWarning) for w in caught):
            notices += (self._stopped_early(training, options),)
        return replace(learnt, notices=(*notices, *learnt.notices))

    def _weigh(
        self, estimator: Any, training: Training, options: Options
    ) -> tuple[dict[str, Floats], tuple[Notice, ...]]:
        """Tells the estimator of the weights as far as it can take them: the arguments of `fit`."""
        from sklearn.utils.validation import has_fit_parameter

        weights, unheeded = training.full_weights, "The weights change nothing"
        if hasattr(estimator, "class_weight") and options.class_weight is not None:
            by_class = dict(enumerate(training.class_weights.tolist()))
            estimator.class_weight = "balanced" if options.class_weight == "balanced" else by_class
            weights = training.weights
        # A forest draws other rows when it is given weights, even if all are 1.
        if (weights == 1).all():
            return {}, ()
        if has_fit_parameter(estimator, "sample_weight"):
            return {"sample_weight": weights}, ()
        if hasattr(estimator, "priors"):
            estimator.priors = np.bincount(training.labels, weights) / weights.sum()
            weights, unheeded = training.weights, "Row weights count only in the classes' priors"
        elif hasattr(estimator, "class_weight"):
            unheeded = "Row weights change nothing"
        if np.ptp(weights) == 0:
            return {}, ()
        message = f"{unheeded}: {self.title} cannot weigh single rows."
        return {}, (Notice("weights_unused", message),)

    def _stopped_early(self, training: Training, options: Options) -> Notice:
        fix, limit = _rescaling(training, options), settings_of(self).get("max_iter")
        if fix is None and limit and limit.allows(more := 5 * self.parameters()["max_iter"]):
            fix = Fix(f"Allow {more:,} iterations", {"max_iter": more})
        message = "The fit stopped before it had converged, so more training may change it."
        return Notice(Status.stopped_early, message, fix=fix)


def described(training: Training) -> tuple[tuple[str, ...], Preparation, tuple[Pair, ...]]:
    """The first arguments of a Form."""
    return training.classes, training.preparation, pairs_for(len(training.classes), "ova")


def check_early_stopping(training: Training, share: float) -> None:
    """Both the rows that are set aside and the others need some of every class."""
    sizes = np.bincount(training.labels)
    if sizes.min() < 2 or min(share, 1 - share) * sizes.sum() < len(sizes):
        message = "There are too few rows of some class to set a part aside for early stopping."
        raise Unsuitable(message, Fix("Do not stop early", {"early_stopping": False}))


def _mistakes(model: Predictor, training: Training, options: Options, task: Task) -> Mask:
    try:
        return np.asarray(model.predict(training.points, task) != training.labels)
    except SVMStudioError as error:
        raise Unsuitable(str(error), _rescaling(training, options)) from None


def _rescaling(training: Training, options: Options) -> Fix | None:
    """The remedy to try if some column is far larger than a standardised one."""
    return STANDARDISE if options.scale == "none" and np.abs(training.points).max() > 30 else None

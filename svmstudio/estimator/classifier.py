"""SVMClassifier: the window's solver as a scikit-learn estimator."""

import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import _num_samples, check_is_fitted, column_or_1d, validate_data

from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import require
from svmstudio.data.folds import MAX_SEED, Splitting
from svmstudio.data.prepare import PreparedRows
from svmstudio.data.table.stored_rows import KernelRows, SparseRows
from svmstudio.estimator import inputs
from svmstudio.estimator.attributes import normals, sign_of, svc_attributes
from svmstudio.learners.fit import too_few_classes
from svmstudio.learners.learner import Fit, Recipe
from svmstudio.learners.predictor import Rows
from svmstudio.learners.svm.landmarks.train import train_on_landmarks
from svmstudio.learners.svm.learner import if_svm, svm_of, svm_recipe
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.result import SVMFit
from svmstudio.learners.svm.settings import SVMSettings
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.stored_kernels import OnSparse
from svmstudio.learners.svm.train import train
from svmstudio.learners.training import Training

_WARNINGS = {
    "stopped_early": ConvergenceWarning,
    "thin_plate_sigma": UserWarning,
    "too_few_to_calibrate": UserWarning,
    "flat_calibration": UserWarning,
}


class SVMClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A support vector classifier that certifies its fit. Like SVC, it does not scale.

    Parameters
    ----------
    kernel : str or callable, default="rbf"
        "linear", "poly", "rbf", "laplace", "thin_plate" or "sigmoid"; an expression such as
        "rbf(gamma=2) + 0.5*linear"; feature terms such as "x1, x2, x1^2"; "precomputed"; or a
        function from two sets of rows to their kernel matrix.
    C : float, default=1.0
        The cost of slack. ``float("inf")`` is the hard margin.
    nu : float, default=None
        NuSVC's ν, above 0 and at most 1. It replaces C, and needs the hinge loss.
    gamma : float, "scale" or "auto", default="scale"
        "scale" is 1 / the sum of the columns' weighted variances, and for thin plate
        1 / twice the data's diameter. "auto" is 1 / the number of columns.
    degree : int, default=3
    coef0 : float, default=0.0
    loss : {"hinge", "squared_hinge", "logistic"}, default="hinge"
    budget : float, default=None
        The most total slack allowed to each machine. It replaces C, and needs the hinge loss.
    multiclass : {"ovo", "ova"}, default="ovo"
    class_weight : dict or "balanced", default=None
    tol : float, default=1e-3
        Bounds the KKT violation. The relative duality gap is held to tol / 10, or 1e-6 at finest.
    landmarks : int, default=None
        Fit an approximate model on at most this many landmark rows, which is quick on a large
        table. It needs a finite C and a PSD kernel, and ignores `warm_start` and `max_iter`.
    warm_start : bool, default=False
        Start from the previous fit, whatever has changed since. This keeps a copy of the data.
    probability : bool, default=False
        Fit Platt's sigmoid by 5-fold cross-validation, for `predict_proba`. The logistic loss
        has probabilities without it.
    decision_function_shape : {"ovr", "ovo"}, default="ovr"
        With three or more classes, a score for each class, or f for each pair of them.
    break_ties : bool, default=None
        A tied vote goes to the larger score, or with False to the first class, as in SVC.
    max_iter : int, default=-1
        The most steps of SMO for each machine, or -1 for no limit.
    cache_size : float, default=200
        Megabytes for kernel rows.
    random_state : int or RandomState, default=None
        Shuffles the folds of `probability`. None is 0.
    shrinking : bool, default=True
        Has no effect: the solver chooses its working sets itself.
    verbose : bool, default=False
        Print a line about the fit.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        Sorted, as numbers if they all read as numbers. Of two, the second is positive.
    support_, support_vectors_, n_support_, dual_coef_, intercept_, coef_ : ndarray
        As in SVC. With one-vs-all, the last three have a line for each class.
    class_weight_, probA_, probB_, n_iter_, fit_status_, shape_fit_
        As in SVC.
    landmarks_, landmark_coef_ : ndarray
        With `landmarks`, in place of the first four above: their positions in X, and a line of
        weights on them for each machine.
    status_ : {"optimal", "approximate", "stationary", "stopped_early"}
    duality_gap_ : float or None
        (primal − dual) / primal of the worst machine; None with `landmarks`, or if the kernel is
        not PSD on the data.
    notices_ : tuple of str
        What the window would say about this fit.
    """

    def __init__(
        self,
        *,
        kernel: str | Callable[[Any, Any], Any] = "rbf",
        C: float = 1.0,
        nu: float | None = None,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        loss: str = "hinge",
        budget: float | None = None,
        multiclass: str = "ovo",
        class_weight: Mapping[Any, float] | str | None = None,
        tol: float = 1e-3,
        landmarks: int | None = None,
        warm_start: bool = False,
        probability: bool = False,
        decision_function_shape: str = "ovr",
        break_ties: bool | None = None,
        max_iter: int = -1,
        cache_size: float = 200,
        random_state: Any = None,
        shrinking: bool = True,
        verbose: bool = False,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.nu = nu
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.loss = loss
        self.budget = budget
        self.multiclass = multiclass
        self.class_weight = class_weight
        self.tol = tol
        self.landmarks = landmarks
        self.warm_start = warm_start
        self.probability = probability
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.max_iter = max_iter
        self.cache_size = cache_size
        self.random_state = random_state
        self.shrinking = shrinking
        self.verbose = verbose

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model. A weight of k is k copies of the row, and 0 is its absence.

        Raises
        ------
        SVMStudioError
            If the settings are wrong or the problem has no solution.
        """
        earlier: SVMFit | None = vars(self).get("_warm") if self.warm_start else None
        for name in [name for name in vars(self) if name.endswith("_") or name in _PRIVATE]:
            delattr(self, name)
        self._check_own_settings()
        given, rows, targets = self._training_rows(X, y)
        classes, labels = inputs.encode(targets)
        names = tuple(map(str, classes.tolist()))
        recipe = self._recipe(classes, names, rows.shape[1])
        weights = inputs.row_weights(sample_weight, len(rows))
        training = Training.of_matrix(rows, labels, names, weights, recipe)
        if len(training.classes) < 2:
            raise SVMStudioError(too_few_classes(training).message)
        effort = Effort(
            self.tol,
            cache_bytes=int(self.cache_size * 2**20),
            most_steps=math.inf if self.max_iter < 0 else self.max_iter,
        )
        result: Fit
        if self.landmarks is None:
            result = train(training, svm_of(recipe), recipe, effort, earlier, self._splitting())
        else:
            result = train_on_landmarks(training, svm_of(recipe), recipe, effort, self._splitting())
        if not isinstance(result.model, SVMModel):
            raise SVMStudioError(result.notices[0].message)
        self._model: SVMModel = result.model
        exact = if_svm(result)
        self._warm = replace(exact, model=None) if exact and self.warm_start else None
        self.classes_: NDArray[Any] = classes[[names.index(name) for name in training.classes]]
        self.__dict__.update(svc_attributes(result, training))
        self._keep_support(given)
        self._report(result, recipe)
        return self

    def decision_function(self, X: Any) -> Floats:
        """f for two classes. Otherwise a score for each class, or with "ovo" each duel's f."""
        rows = self._rows(X)
        if self.decision_function_shape == "ovo" and sign_of(self._model) < 0:
            return -self._model.decide(rows).T
        return self._model.scores(rows)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the largest score."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise SVMStudioError("break_ties must be False or None with the shape 'ovo'.")
        rows = self._rows(X)
        if self.break_ties is None or self.break_ties or self._model.is_one_vs_all:
            return self.classes_[self._model.predict(rows)]
        # Votes alone, as LIBSVM counts them: f = 0 is one for the second class.
        duels = self._model.decide_in_blocks(rows)
        winners = [
            self._model.combine(np.where(f >= 0, 1.0, -1.0)).argmax(axis=0) for _, f in duels
        ]
        return self.classes_.take(np.concatenate(winners))

    def _has_probabilities(self) -> bool:
        return bool(self.probability) or self.loss == "logistic"

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability. Near a boundary the likeliest need not be the prediction."""
        rows = self._rows(X)
        if self._why_uncalibrated:
            raise SVMStudioError(f"There are no probabilities. {self._why_uncalibrated}")
        if not self._model.has_probabilities:
            raise NotFittedError(
                "predict_proba is not available when fitted with probability=False"
            )
        return self._model.probabilities(rows)

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithm of `predict_proba`."""
        return np.asarray(np.log(self.predict_proba(X)))

    @property
    def coef_(self) -> Any:
        """Each machine's w, under the linear kernel. It cannot be changed."""
        if self.kernel != "linear":
            raise AttributeError("coef_ exists only for kernel='linear'.")
        check_is_fitted(self)
        found = normals(self._model)
        if self._sparse_kind:
            found = self._sparse_kind(found)
        (found.data if issparse(found) else found).flags.writeable = False
        return found

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def _check_own_settings(self) -> None:
        """The Recipe checks the others."""
        shape, steps, size = self.decision_function_shape, self.max_iter, self.cache_size
        require(self, "decision_function_shape", shape in ("ovr", "ovo"), "'ovr' or 'ovo'")
        require(self, "break_ties", self.break_ties in (None, True, False), "True, False or None")
        require(self, "max_iter", isinstance(steps, Integral) and steps >= -1, "-1 or a count")
        require(self, "cache_size", isinstance(size, Real) and 0 < size < math.inf, "above 0")

    def _training_rows(self, X: Any, y: ArrayLike) -> tuple[Any, Any, NDArray[Any]]:
        """X as scikit-learn's checks leave it, X as the solver takes it, and y."""
        if callable(self.kernel):
            count, targets = _num_samples(X), column_or_1d(y, warn=True)
            if len(targets) != count:
                raise SVMStudioError(f"X has {count} rows, but y has {len(targets)}.")
            values = inputs.kernel_values(self.kernel(X, X), count, count)
            return X, inputs.training_kernel_rows(values), targets
        if self.kernel == "precomputed" and issparse(X):
            raise TypeError("Sparse precomputed kernels are refused: pass X.toarray().")
        if inputs.are_clean(X, y):
            X, targets = np.array(X, order="C", copy=self.warm_start or None), np.asarray(y)
            self.n_features_in_ = X.shape[1]
        else:
            X, targets = validate_data(
                self, X, y, accept_sparse="csr", dtype=np.float64, order="C", copy=self.warm_start
            )
        as_rows = (
            inputs.training_kernel_rows if self.kernel == "precomputed" else inputs.feature_rows
        )
        return X, as_rows(X), targets

    def _rows(self, X: Any) -> Rows:
        """New rows, in the form that the model was trained on."""
        check_is_fitted(self)
        if callable(self.kernel):
            shape = _num_samples(X), self.shape_fit_[0]
            values = inputs.kernel_values(self.kernel(X, self._references), *shape)
            return KernelRows(values, np.zeros(len(values), np.intp))
        if issparse(X) and not self._sparse_kind:
            raise SVMStudioError(
                f"You cannot use sparse input in {type(self).__name__!r} trained on dense data."
            )
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, order="C", reset=False)
        if self.kernel == "precomputed":
            return KernelRows(X, np.zeros(len(X), np.intp))
        if isinstance(self._model.kernel, OnSparse):
            return SparseRows.of(X)
        return PreparedRows(X.shape[0], lambda part: X[part].toarray()) if issparse(X) else X

    def _recipe(self, classes: NDArray[Any], names: tuple[str, ...], columns: int) -> Recipe:
        settings = {name: getattr(self, name) for name in _RECIPE_FIELDS}
        if self._is_precomputed:
            del settings["kernel"]
        if isinstance(self.gamma, str) and self.gamma == "auto":
            settings["gamma"] = 1 / columns
        if isinstance(self.class_weight, Mapping):
            name_of = dict(zip(classes.tolist(), names, strict=True))
            # A fold may lack a class. An unknown key is a mistake only if some class has no key.
            complete = name_of.keys() <= self.class_weight.keys()
            settings["class_weight"] = tuple(
                (name_of.get(key, repr(key)), weight)
                for key, weight in self.class_weight.items()
                if key in name_of or not complete
            )
        return svm_recipe(**settings)

    @property
    def _is_precomputed(self) -> bool:
        return callable(self.kernel) or self.kernel == "precomputed"

    def _splitting(self) -> Splitting:
        if self.random_state is None or isinstance(self.random_state, Integral):
            return Splitting(seed=int(self.random_state or 0))
        return Splitting(seed=int(check_random_state(self.random_state).randint(MAX_SEED // 2)))

    def _keep_support(self, X: Any) -> None:
        self.shape_fit_: tuple[int, ...] = getattr(X, "shape", None) or (len(X),)
        self._references = X if callable(self.kernel) else None
        self._sparse_kind = type(X) if issparse(X) and not self._is_precomputed else None
        if self.landmarks is not None:
            return
        self.support_vectors_: Any = np.empty((0, 0)) if self._is_precomputed else X[self.support_]
        if self._sparse_kind:
            self.dual_coef_: Any = type(X)(self.dual_coef_)

    def _report(self, result: Fit, recipe: Recipe) -> None:
        exact, notices = if_svm(result), recipe.learner.caveats + result.notices
        self.status_, self.duality_gap_ = result.status.value, exact and exact.duality_gap
        messages = {notice.code: notice.message for notice in notices}
        self.notices_ = tuple(notice.message for notice in notices)
        self._why_uncalibrated = messages.get("too_few_to_calibrate")
        if self.verbose:
            used = f"{len(self.support_)} support vectors" if exact else "on landmarks"
            print(f"{self.status_}: {self.n_iter_.sum()} steps, {used}")
        if exact and "stopped_early" in messages and 0 <= self.max_iter <= self.n_iter_.max():
            messages["stopped_early"] = _OUT_OF_STEPS % self.max_iter
        for code, message in messages.items():
            if code in _WARNINGS:
                warnings.warn(message, _WARNINGS[code], stacklevel=3)


_RECIPE_FIELDS = (*(field.name for field in fields(SVMSettings)), "class_weight", "probability")
_PRIVATE = "_model", "_warm", "_references"
# Programs filter this warning by SVC's text.
_OUT_OF_STEPS = (
    "Solver terminated early (max_iter=%i).  Consider pre-processing your data with "
    "StandardScaler or MinMaxScaler."
)

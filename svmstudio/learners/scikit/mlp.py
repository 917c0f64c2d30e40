"""A small neural network: the multi-layer perceptron."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import Setting, Span, choice, positive, switch, whole
from svmstudio.learners.forms.network import Activation, Network
from svmstudio.learners.learner import Figure
from svmstudio.learners.made_of import Creases
from svmstudio.learners.options import Options
from svmstudio.learners.scikit.base import Learnt, ScikitLearner, check_early_stopping, described
from svmstudio.learners.scikit.settings import MOST_ROWS, RandomState, at_least_0, part, share
from svmstudio.learners.training import Training

Solver = Literal["adam", "lbfgs", "sgd"]
Schedule = Literal["constant", "invscaling", "adaptive"]
_MOST_LAYERS = 10
_UNITS_SHOWN = 12
_UNITS = whole("the units of a layer", 1, 5000)
_FOR_STEPS = (
    "learning_rate_init", "batch_size", "early_stopping", "validation_fraction", "n_iter_no_change",
    "shuffle",
)  # fmt: skip


def _are_layers(value: object) -> bool:
    layers = value if isinstance(value, tuple) else (value,)
    return 0 < len(layers) <= _MOST_LAYERS and all(map(_UNITS.allows, layers))


def _read_layers(text: str) -> int | tuple[int, ...]:
    try:
        layers = tuple(map(int, re.split("[,x×]", text.strip("()[], "))))
    except ValueError:
        raise SVMStudioError(f"give each layer's units, as 100 or 50x20, not {text!r}") from None
    return layers[0] if len(layers) == 1 else layers


@dataclass(frozen=True)
class MLP(ScikitLearner):
    name, title = "mlp", "Neural network"
    about = "Combines many simple units, each with a straight edge, into a boundary of any shape."
    estimator_path = "sklearn.neural_network.MLPClassifier"

    hidden_layer_sizes: Annotated[
        int | tuple[int, ...],
        Setting(
            "the units of each hidden layer, as 100 or 50x20",
            f"{_UNITS.wanted} for each of up to {_MOST_LAYERS} layers",
            _are_layers,
            _read_layers,
            label="Units",
            span=Span(1, 200, 199, whole=True),
            in_search="tried",
            tried=(3, 10, 30, 100),
        ),
    ] = 100
    alpha: Annotated[
        float,
        at_least_0(
            "the penalty on large coefficients",
            label="Penalty",
            span=Span(1e-5, 10, 60, logarithmic=True),
            in_search="tried",
            tried=(10.0, 1.0, 0.1, 0.01, 1e-4),
        ),
    ] = 1e-4
    max_iter: Annotated[
        int,
        whole(
            "the most passes over the rows",
            1,
            100_000,
            label="Iterations",
            span=Span(10, 2000, 199, whole=True),
        ),
    ] = 200
    activation: Annotated[Activation, choice("how a unit responds", Activation)] = "relu"
    solver: Annotated[Solver, choice("how the coefficients are found", Solver)] = "adam"
    learning_rate_init: Annotated[float, positive("the size of the first steps")] = 1e-3
    learning_rate: Annotated[Schedule, choice("how sgd's steps shrink", Schedule)] = "constant"
    momentum: Annotated[float, share("how much of its last step sgd keeps")] = 0.9
    batch_size: Annotated[
        int | Literal["auto"], whole("the rows of one step", 1, MOST_ROWS, {"auto": "auto"})
    ] = "auto"
    shuffle: Annotated[bool, switch("take the rows in a new order in each pass")] = True
    tol: Annotated[float, at_least_0("the least gain that counts")] = 1e-4
    n_iter_no_change: Annotated[int, whole("the passes without gain that stop it", 1, 10**5)] = 10
    early_stopping: Annotated[bool, switch("stop once rows set aside score no better")] = False
    validation_fraction: Annotated[float, part("the share set aside for early stopping")] = 0.1
    random_state: RandomState = 0

    def why_idle(self, setting: str) -> str | None:
        if setting in ("learning_rate", "momentum") and self.solver != "sgd":
            return "only the solver sgd has one"
        if setting in _FOR_STEPS and self.solver == "lbfgs":
            return "the solver lbfgs takes all the rows at once, in steps of its own choosing"
        if setting == "validation_fraction" and not self.early_stopping:
            return "early stopping is off"
        return None

    def check_rows(self, training: Training, options: Options) -> None:
        count, width = training.points.shape
        sizes = [width, *np.atleast_1d(self.hidden_layer_sizes).tolist(), len(training.classes)]
        weights = sum(inputs * outputs for inputs, outputs in pairwise(sizes))
        if self.solver == "lbfgs":
            self.require_room(25 * weights + 2 * count * sum(sizes[1:]))
        else:
            self.require_room(5 * weights)
            if self.early_stopping:
                check_early_stopping(training, self.validation_fraction)

    def keep(self, estimator: Any, training: Training) -> Learnt:
        sizes = np.array([training.points.shape[1], *map(len, estimator.intercepts_)], np.intp)
        weights = np.concatenate([layer.ravel() for layer in estimator.coefs_])
        biases = np.concatenate(estimator.intercepts_)
        figures = (
            Figure("parameters", "Parameters", len(weights) + len(biases)),
            Figure("iterations", "Iterations", int(estimator.n_iter_)),
            Figure("final_loss", "Final loss", float(estimator.loss_)),
        )
        model = Network(*described(training), sizes, weights, biases, self.activation)
        return Learnt(model, figures, _strongest_units(model))


def _strongest_units(model: Network) -> Creases:
    """Where the input of a unit in the first layer is 0, for those with the largest weights."""
    (weights, biases), (onward, _), *_ = model.layers
    strengths = np.linalg.norm(weights, axis=0) * np.linalg.norm(onward, axis=1)
    shown = np.argsort(-strengths)[:_UNITS_SHOWN]
    title = "edges of the first layer's units"
    if len(shown) < len(biases):
        title = f"edges of the {len(shown)} strongest of {len(biases):,} first units"
    return Creases(weights.T[shown], biases[shown], title)

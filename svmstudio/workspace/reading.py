"""What a model says at one place of the plane."""

from dataclasses import dataclass

import numpy as np

from svmstudio.learn.model import Model
from svmstudio.workspace.view import Plane


@dataclass(frozen=True)
class Reading:
    """`f` is None with more than two classes. `probabilities` is empty unless calibrated."""

    place: tuple[float, float]
    predicted: str
    f: float | None
    probabilities: dict[str, float]


def read_model(model: Model, plane: Plane, place: tuple[float, float]) -> Reading:
    X = model.preparation.apply(plane.model_input(np.array([place])))
    decisions = model.decide(X)
    predicted = model.classes[int(model.combine(decisions)[:, 0].argmax())]
    probabilities = {}
    if model.calibrated:
        probabilities = dict(zip(model.classes, model.probabilities(X)[0].tolist(), strict=True))
    f = float(decisions[0, 0]) if len(model.classes) == 2 else None
    return Reading(place, predicted, f, probabilities)

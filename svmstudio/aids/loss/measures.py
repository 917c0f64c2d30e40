"""What a lesson's task can ask about the model's probabilities."""

from svmstudio.session.exercises.measure import Measure, Work

_SURE = 0.9


def _sure_points(work: Work) -> int:
    points = work.model.preparation.apply(work.document.visible.training.columns)
    return int((work.model.probabilities(points, work.task).max(axis=1) >= _SURE).sum())


MEASURES = {"sure_points": Measure("Points given 90% or more for some class", _sure_points, int)}

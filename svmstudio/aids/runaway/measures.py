"""What an exercise can ask of a run without a penalty."""

from svmstudio.aids.runaway.newton import run_without_penalty
from svmstudio.session.exercises.measure import Measure, Work


def _is_endless(work: Work) -> bool:
    return run_without_penalty(work.document, work.task).endless


MEASURES = {"runaway.endless": Measure("Without a penalty, the fit runs away", _is_endless, bool)}

"""What an exercise can ask of the fits on other samples."""

from svmstudio.aids.draw_again.refits import NO_MODEL, Refits
from svmstudio.aids.draw_again.settings import DrawAgain
from svmstudio.analysis.unseen import Tester
from svmstudio.core.errors import SVMStudioError
from svmstudio.session.exercises.measure import Measure, Work


def _typical_error(work: Work) -> float:
    document = work.document
    tester = Tester(document.visible.dataset, document.validation, document.source.sample)
    errors = Refits(tester, document.recipe, work.aids[DrawAgain].seed).make_all(work.task)
    if errors is None:
        raise SVMStudioError(NO_MODEL)
    return errors.typical


MEASURES = {"draw_again.error": Measure("Error of a typical fit, from 0 to 1", _typical_error)}

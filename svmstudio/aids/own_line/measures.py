"""What an exercise can ask of the student's own line."""

from svmstudio.aids.own_line.lines import Score
from svmstudio.aids.own_line.scoring import attempt_on, two_classes
from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.core.errors import SVMStudioError
from svmstudio.session.exercises.measure import Measure, Work


def _score(work: Work) -> Score:
    chosen, lens = work.aids.get(OwnLine), work.state.lens
    if chosen is None or chosen.through is None:
        raise SVMStudioError("Place your own line first.")
    plane = lens.slice_of(work.document)
    if not (plane.is_whole or lens.kind == "slice"):
        raise SVMStudioError("Your line can be checked only in the view “Slice”.")
    flat = two_classes(work.document, plane, work.task)
    return attempt_on(flat, chosen.through, chosen.scored, work.task).score


def _width(work: Work) -> float:
    if (width := _score(work).width) is None:
        raise SVMStudioError("Your line leaves no margin.")
    return width


def _loss(work: Work) -> float:
    if (loss := _score(work).loss) is None:
        raise SVMStudioError("A line has a loss only beside an SVM with a soft margin.")
    return loss


MEASURES = {
    "own_line.errors": Measure("Points on your line's wrong side", lambda w: _score(w).wrong, int),
    "own_line.margin": Measure("Your line's least distance", lambda w: _score(w).margins.min()),
    "own_line.width": Measure("Your line's margin width", _width),
    "own_line.loss": Measure("Your line's loss", _loss),
}

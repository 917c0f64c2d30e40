"""Keeps the path of C in step with the work, each path starting from the last."""

from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from svmstudio.aids.loss.cost_path import COSTS, CostPath, cost_path
from svmstudio.aids.loss.settings import LossChoices
from svmstudio.aids.shared.time_sharing import YieldingTask, frame_of_a_drag
from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.selection import with_count
from svmstudio.session.document import Document, Source
from svmstudio.session.workspace import Workspace

_MANY_ROWS, _DRAFT_STRIDE = 500, 3
# The latest path, which two views show and the next one starts from, with its machine and work.
_last: WeakKeyDictionary[Source, tuple[int, object, CostPath]] = WeakKeyDictionary()


def plan_path(workspace: Workspace) -> partial[CostPath]:
    """Work that stays equal while only C, or what comes after the fit, changes."""
    recipe = workspace.editor.recipe.changed(C=1.0, budget=None, probability=False, threshold=0.0)
    document = replace(workspace.editor.document, recipe=recipe)
    position = workspace.aids.chosen[LossChoices].machine
    return partial(_trace, document, position, workspace.editor.dragging)


def _trace(document: Document, position: int, dragging: bool, task: Task) -> CostPath:
    """In a drag among many rows a draft comes first, and the rest once the mouse rests."""
    key, rows = (document.dataset, document.recipe, document.test), document.visible.training

    def climb(costs: Floats) -> CostPath:
        """A quick path arrives whole, so that it does not flicker during a drag."""
        machine, traced, earlier = _last.get(document.source, (None, None, None))
        earlier = earlier if machine == position else None
        if earlier and traced == key and earlier.complete and earlier.wanted >= len(costs):
            return earlier
        patient = YieldingTask(task)
        recipe = with_count(rows, document.recipe, document.validation, task)
        for path in cost_path(rows, recipe, position, patient, earlier, costs):
            patient.meanwhile = path
            _last.clear()
            _last[document.source] = position, key, path
        return path

    if dragging:
        with frame_of_a_drag(task):
            task.report(1.0, climb(COSTS[::_DRAFT_STRIDE] if len(rows) > _MANY_ROWS else COSTS))
    return climb(COSTS)

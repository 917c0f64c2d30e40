"""A view that shows one machine as a few typeset lines."""

from collections.abc import Callable
from functools import partial

from svmstudio.aids.points.function_lines import function_lines
from svmstudio.aids.points.problem_lines import dual_lines, primal_lines
from svmstudio.aids.points.settings import PointsChoices
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.tex import Line
from svmstudio.aids.shared.view.base import View
from svmstudio.aids.shared.view.formula import Formula
from svmstudio.core.tasks import Task
from svmstudio.gui.widgets.basic import ElidedLabel, column_layout, control_row, set_tone
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.workspace import Workspace

Writer = Callable[[Terms, SVMModel], list[Line]]
Written = tuple[Terms, list[Line], str]


def _written(write: Writer, fitted: SVMFitted, machine: int, task: Task) -> Written:
    terms = fitted.terms(machine)
    return terms, write(terms, fitted.model), fitted.caveat(terms)


class FormulaView(View):
    def __init__(
        self, title: str, write: Writer, workspace: Workspace, appearance: Appearance
    ) -> None:
        super().__init__(workspace, appearance)
        self.terms: Terms | None = None
        self._title = title
        self.machine = self.machine_choice(PointsChoices)
        self.note = ElidedLabel("muted")
        self.formula = Formula(workspace.events, appearance, title)
        self.formula.setContentsMargins(20, 0, 14, 8)
        layout = column_layout(self.content, spacing=0)
        controls = control_row(self.machine, self.note)
        controls.setStretchFactor(self.note, 1)
        layout.addLayout(controls)
        layout.addWidget(self.formula, 1)
        self.follow_machine(PointsChoices, partial(_written, write), self._show)

    def _show(self, written: Written | None) -> None:
        self.terms, lines, warning = written or (None, [], "")
        self.formula.show_lines(lines)
        if terms := self.terms:
            about = f"{self._title} on {len(terms.rows):,} rows, with y = +1 for {terms.positive}."
            self.note.setText(warning or about)
            set_tone(self.note, "warning" if warning else "muted")


primal = partial(FormulaView, "The primal problem", primal_lines)
dual = partial(FormulaView, "The dual problem", dual_lines)
function = partial(FormulaView, "The fitted function", function_lines)

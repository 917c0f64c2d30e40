"""What the page's views share: words and controls, beside a chart that can be exported."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from svmstudio.aids.shared.aid_worker import AidWorker, Plan
from svmstudio.aids.shared.fitted import latest_fit
from svmstudio.aids.shared.view.base import SettingsView, in_a_row
from svmstudio.aids.shared.view.notes import Notes
from svmstudio.aids.why.settings import WhyChoices
from svmstudio.aids.why.subject import Subject
from svmstudio.aids.why.view.painting import Painting, Picture, as_figure
from svmstudio.analysis.explanation.explainer import Explainer, require_columns
from svmstudio.core.errors import SVMStudioError
from svmstudio.gui.figures.formats import with_footer
from svmstudio.gui.widgets.basic import Choice, described, labelled
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.views.captions import describe_recipe
from svmstudio.session.workspace import Workspace

Result = TypeVar("Result")
_CHANGES = Change.OUTCOME | Change.AIDS | Change.SELECTION
_BACKGROUNDS = (25, 100, 400)


def side_by_side(*parts: QWidget | tuple[QWidget, int]) -> QWidget:
    line = QWidget()
    in_a_row(*parts, parent=line)
    return line


def titled(title: str, control: QWidget, *after: QWidget | tuple[QWidget, int]) -> QWidget:
    label, _ = labelled(title, control)
    label.setToolTip(control.toolTip())
    return side_by_side(label, (control, 1), *after)


class WhyView(SettingsView[WhyChoices]):
    """`title` names its chart among the figures to export."""

    kind = WhyChoices
    title: str

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.explained = self.choice("explained", "Class", "Whose score is explained.")
        tip = "How many training rows stand for what is usual. More are steadier, and slower."
        self.background = self.choice("background", "Background", tip)
        self._asked: tuple[object, ...] = ()
        self._class_line = titled("Class", self.explained)
        self.picture = Picture(appearance, self.title, self.follow_click)

    def choice(self, field: str, name: str, tip: str) -> Choice:
        return described(Choice(lambda value: self.adjust(**{field: value})), name, tip)

    def lay_out(self, *controls: QWidget) -> None:
        self.notes = Notes(*controls, self._class_line, titled("Background", self.background))
        self.picture.setSizePolicy(self.notes.sizePolicy())
        self.notes.setMinimumWidth(250)
        # On the chart's own colour, the dark theme's fields would not show.
        self.notes.setBackgroundRole(QPalette.ColorRole.Window)
        self.notes.setAutoFillBackground(True)
        self.arrange((self.notes, 7), (self.picture, 13))
        self._class_line.hide()

    def keep_up(
        self, plan: Plan[Result], show: Callable[[Result | None], None]
    ) -> AidWorker[Result]:
        """As `follow`, but the picture fades while it answers an earlier question."""

        def ask() -> partial[Result]:
            work, size = plan(), self.chosen.background
            sizes = sorted({*_BACKGROUNDS, size})
            self.background.offer(((each, f"up to {each} rows") for each in sizes), size)
            if work.args != self._asked:
                self._asked = work.args
                self.picture.outdate()
            return work

        return self.follow(_CHANGES, ask, show)

    def subject(self) -> Subject:
        """For a plan."""
        slot = self.workspace.slot
        is_unfinished = slot.outcome is None or slot.outcome.unfinished
        if slot.awaits_learner or (is_unfinished and not slot.editor.dragging):
            raise SVMStudioError("The model is being fitted.")
        fitted = latest_fit(slot)
        require_columns(fitted.model)
        return Subject(fitted, self.chosen.background, self.chosen.explained)

    def follow_click(self, column: str | None, row_id: int | None) -> None:
        pass

    def show_choices(self, explainer: Explainer, otherwise: str = "") -> None:
        """`otherwise` is the title of leaving the class open, where that can be done."""
        classes = explainer.model.classes
        options: list[tuple[object, str]] = [*zip(classes, classes, strict=True)]
        if otherwise:
            asked = self.chosen.explained if self.chosen.explained in classes else None
            self.explained.offer([(None, otherwise), *options], asked)
        else:
            self.explained.offer(options, classes[explainer.label])
        self._class_line.setVisible(len(classes) > 2)

    def offer_chart(self, subject: Subject, painting: Painting, caption: str) -> None:
        fitted = subject.fitted
        footer = f"{', '.join(describe_recipe(fitted.recipe))}. {caption}"
        chart = with_footer(partial(as_figure, painting), footer)
        self.workspace.aids.offer_chart(self.title, fitted.document, chart)

"""Build a kernel from parts, and see its verdict before the model takes it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from svmstudio.aids.kernel import parts
from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.aids.kernel.similarity import KernelMatrix
from svmstudio.aids.kernel.spectrum import try_kernel, verdict_words
from svmstudio.aids.kernel.view.spectrum import SpectrumChart
from svmstudio.aids.shared.aid_worker import NotYet
from svmstudio.aids.shared.diagram import Words
from svmstudio.aids.shared.view.base import SettingsView, in_a_row
from svmstudio.aids.shared.view.notes import Notes
from svmstudio.gui.panels.svm_expression import EXPRESSION_TIP, pointing_at
from svmstudio.gui.widgets.basic import (
    TextField,
    column_layout,
    described,
    plain_label,
    push_button,
)
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.learners.svm.kernels.expression import outline
from svmstudio.learners.svm.kernels.tokens import ExpressionError
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


class EditorView(SettingsView[KernelChoices]):
    kind = KernelChoices

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.field = described(TextField(), "Kernel expression", EXPRESSION_TIP)
        self.field.textEdited.connect(self._write)
        self.field.returnPressed.connect(self._apply)
        self.use = push_button("Use", "Fit the model with this kernel.", self._apply)
        self.chart = SpectrumChart(workspace.aids, appearance)
        self.notes = Notes()
        self.buttons: dict[str, QPushButton] = {}
        writing, spectrum = QWidget(), QWidget()
        column = column_layout(writing, spacing=4)
        column.setContentsMargins(6, 6, 6, 0)
        column.addLayout(in_a_row(plain_label("K ="), self.field, self.use))
        column.addLayout(self._piece_buttons())
        column.addWidget(self.notes, 1)
        writing.setAutoFillBackground(True)
        writing.setBackgroundRole(QPalette.ColorRole.Window)
        column = column_layout(spectrum, spacing=0)
        column.addWidget(self.chart, 1)
        column.addWidget(self.chart.centred, 0, Qt.AlignmentFlag.AlignHCenter)
        writing.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.arrange((writing, 5), (spectrum, 3))
        changes = Change.AIDS | Change.RECIPE | Change.DATA
        self.worker = self.follow(changes, self._plan, lambda found: self._show())
        self.watch(Change.AIDS | Change.RECIPE, self._show)

    @property
    def _in_use(self) -> str:
        return str(self.workspace.editor.recipe.values.get("kernel", ""))

    @property
    def text(self) -> str:
        return self._in_use if self.chosen.draft is None else self.chosen.draft

    @property
    def error(self) -> ExpressionError | None:
        try:
            outline(self.text)
        except ExpressionError as error:
            return error
        return None

    def _piece_buttons(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(3)
        groups: tuple[tuple[str, tuple[parts.Piece, ...], Callable[[parts.Piece], None]], ...] = (
            ("Parts", parts.PARTS, self._add_part),
            ("Keep PSD", parts.RULES, self._apply_rule),
            ("Break it", parts.BREAKERS, lambda piece: self._write(piece.text)),
        )
        for row, (title, pieces, act) in enumerate(groups):
            grid.addWidget(plain_label(title, tone="muted"), row, 0)
            for column, piece in enumerate(pieces, 1):
                button = described(QPushButton(piece.title), f"{title}: {piece.title}", piece.tip)
                # A click must leave the field its selection, which the next part replaces.
                button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
                button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                button.clicked.connect(lambda _=False, act=act, piece=piece: act(piece))
                grid.addWidget(button, row, column)
                grid.setColumnStretch(column, 1)
                self.buttons[piece.title] = button
        return grid

    def _add_part(self, part: parts.Piece) -> None:
        if not self.field.hasSelectedText():
            self.field.end(False)
            if not parts.awaits_part(self.text):
                self.field.selectAll()
        self.field.insert(part.text)
        self._write(self.field.text())

    def _apply_rule(self, rule: parts.Piece) -> None:
        self._write(parts.with_rule(rule, self.text))
        if rule.text.endswith("linear"):
            self.field.setFocus()
            self.field.end(False)
            self.field.cursorBackward(True, len("linear"))

    def _write(self, text: str) -> None:
        self.adjust(draft=None if text == self._in_use else text)

    def _apply(self) -> None:
        if error := self.error:
            self.field.setFocus()
            self.field.setCursorPosition(min(error.position, len(self.text)))
            self.field.cursorForward(True, 1)
        else:
            self.workspace.editor.edit_recipe({"kernel": self.text.strip()}, "change the kernel")
            self.adjust(draft=None)
            self.field.setModified(False)

    def _plan(self) -> partial[KernelMatrix | str]:
        if self.error:
            raise NotYet
        return partial(try_kernel, self.workspace.editor.document, self.text)

    def _show(self) -> None:
        if self.field.text() != self.text:
            self.field.setText(self.text)
        error, found = self.error, self.worker.result
        self.use.setEnabled(error is None and self.text.strip() != self._in_use)
        self.chart.show_matrix(found if isinstance(found, KernelMatrix) else None)
        if error:
            self.notes.show_words(Words(pointing_at(error, 24), error.reason, tone="error"))
        elif isinstance(found, str):
            self.notes.show_words(Words("No verdict", found, tone="warning"))
        else:
            self.notes.show_words(verdict_words(found) if found else None)

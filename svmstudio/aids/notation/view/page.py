"""The Notation page: the same model in the symbols of other books. Any one can be set."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QHideEvent, QPalette
from PySide6.QtWidgets import QGridLayout, QWidget

from svmstudio.aids.notation.conversions import NO_GAMMA, Entry, Symbol, is_gaussian, notation
from svmstudio.aids.notation.notating import Notating
from svmstudio.aids.notation.view.symbols import GROUPS, NOT_GAUSSIAN, Wording
from svmstudio.aids.points.settings import PointsChoices
from svmstudio.aids.shared.aid_worker import NotYet
from svmstudio.aids.shared.fitted import SVMFitted, fitted_svm
from svmstudio.aids.shared.terms import Terms
from svmstudio.aids.shared.view.base import View, in_a_row
from svmstudio.aids.shared.view.large_type import LargeType
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import TITLES, in_force
from svmstudio.core.tasks import Task
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import (
    Choice,
    TypeSize,
    column_layout,
    described,
    emphasised,
    plain_label,
    push_button,
    scrolling,
    set_tone,
)
from svmstudio.gui.widgets.markdown_label import MarkdownLabel
from svmstudio.gui.widgets.sliders import NumberField
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.learners.svm.learner import SVM, if_svm
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.workspace import Workspace

_USUAL_REMARK = "A larger budget is a smaller cost: more slack, a larger λ and a wider margin."
_STRETCHES = (10, 7, 6)
_KERNEL_COLUMN = list(GROUPS).index("Kernel")
# The room that the page needs, without and with the kernel's column.
_DIGITS, _DIGITS_WITH_KERNEL, _LINES = 62, 90, 15


def _terms(fitted: SVMFitted, machine: int, task: Task) -> tuple[Terms, str]:
    return (terms := fitted.terms(machine)), fitted.caveat(terms)


class _Field(NumberField):
    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0.00012345") + 12
        return QSize(width, super().sizeHint().height())


class SymbolRow(QWidget):
    """A symbol and its value, above its formula and who uses it, or why it does not apply."""

    def __init__(self, events: Events, on_value: Callable[[float], None]) -> None:
        super().__init__()
        self.title = MarkdownLabel(events)
        TypeSize(self.title, 1.25)
        self.field = _Field(events, on_value)
        self.note = MarkdownLabel(events, tone="muted")
        self._shown: tuple[Wording, str] | None = None
        layout = column_layout(self, spacing=0)
        layout.addLayout(in_a_row(self.field, (self.title, 1), spacing=8))
        layout.addWidget(self.note)
        layout.addStretch()

    def show_entry(self, wording: Wording, entry: Entry) -> None:
        value = entry.value
        self.field.show_value(None if value in (None, math.inf) else float(f"{value:.5g}"))
        self.field.setPlaceholderText("∞" if value == math.inf else "–")
        if (wording, entry.excuse) != self._shown:
            self._shown = wording, entry.excuse
            self.title.set_source(wording.title)
            self.note.set_source(entry.excuse or wording.meaning)
            for part in (self.title, self.field):
                part.setEnabled(not entry.excuse)
            for described_part in (self, self.field):
                described(described_part, wording.name, wording.tip)


class NotationPage(View):
    """With no fit it stays on show: another value may be just what gives one."""

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.terms: Terms | None = None
        self.entries: dict[Symbol, Entry] = {}
        self.rows: dict[Symbol, SymbolRow] = {}
        self.notating = Notating(workspace.slot, self._show)
        self.machine = self.machine_choice(PointsChoices)
        self.note = plain_label(wrap=True)
        tip = "Stop searching. The cost stays as it is."
        self.cancel = push_button("Stop", tip, self.notating.search.cancel)
        tip = "Whose symbols the whole window shows. The two use one letter for opposite things."
        self.switch = described(Choice(workspace.choose_notation), "Notation", tip)
        self.switch.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.watch(Change.NOTATION, lambda: self.switch.offer(TITLES.items(), in_force()))
        self._warning = ""

        sheet = QWidget()
        self._grid = grid = QGridLayout(sheet)
        self._headings: list[QWidget] = []
        grid.setContentsMargins(14, 8, 14, 6)
        grid.setHorizontalSpacing(20)
        grid.setVerticalSpacing(4)
        for column, (heading, symbols) in enumerate(GROUPS.items()):
            grid.setColumnStretch(column, _STRETCHES[column])
            self._headings.append(emphasised(plain_label(heading, tone="info"), heading=True))
            grid.addWidget(self._headings[-1], 0, column)
            for row, symbol in enumerate(symbols, 1):
                self.rows[symbol] = SymbolRow(workspace.events, partial(self._set, symbol))
                grid.addWidget(self.rows[symbol], row, column)
                grid.setRowStretch(row, 1)
        foot = in_a_row((self.note, 1), self.cancel, self.machine, self.switch, spacing=10)
        grid.addLayout(foot, 4, 1, 2, 2)
        column_layout(self.content).addWidget(scrolling(sheet))
        self._type = LargeType(self.content, appearance, _DIGITS_WITH_KERNEL, _LINES)
        self.follow(Change.OUTCOME | Change.AIDS, self._plan, self._take)
        self.watch(Change.RECIPE | Change.OUTCOME | Change.PROGRESS, self._show)
        appearance.watch(self._follow_theme)

    def _follow_theme(self, theme: Theme) -> None:
        """The fields stand out from the page by their colour, and ∞ is a value, not a hint."""
        colours = QPalette()
        colours.setColor(QPalette.ColorRole.Base, QColor(theme.control))
        colours.setColor(
            QPalette.ColorGroup.Disabled, QPalette.ColorRole.Base, QColor(theme.canvas)
        )
        colours.setColor(QPalette.ColorRole.PlaceholderText, QColor(theme.ink))
        for row in self.rows.values():
            row.field.setPalette(colours)

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self.notating.search.cancel()  # C must not change with nothing on screen to say why.

    def _plan(self) -> partial[tuple[Terms, str]]:
        try:
            fitted = fitted_svm(self.workspace.slot)
        except SVMStudioError as reason:
            self._warning = str(reason)
            raise NotYet from None
        return partial(_terms, fitted, self.workspace.aids.chosen[PointsChoices].machine)

    def _take(self, found: tuple[Terms, str] | None) -> None:
        self.terms, self._warning = found or (None, self._warning)
        self._show()

    def _set(self, symbol: Symbol, value: float) -> None:
        self.notating.set(symbol, value, self.terms)

    def _show(self) -> None:
        svm, fit = self.workspace.editor.recipe.learner, if_svm(self.workspace.slot.fit)
        if not (self.isVisible() and isinstance(svm, SVM)):
            return
        self.entries = notation(svm, self.terms, fit.gamma if fit else None)
        reworded = {} if is_gaussian(svm) else NOT_GAUSSIAN
        for symbols in GROUPS.values():
            for symbol, wording in symbols.items():
                self.rows[symbol].show_entry(reworded.get(symbol, wording), self.entries[symbol])
        self._show_kernel(self.entries["gamma"].excuse != NO_GAMMA)
        self.cancel.setVisible(self.notating.search.running)
        text, tone = self._remark(svm)
        self.note.setText(text)
        set_tone(self.note, tone)

    def _show_kernel(self, shown: bool) -> None:
        """A kernel with no γ leaves its column's room to the others."""
        for part in (self._headings[_KERNEL_COLUMN], *map(self.rows.__getitem__, GROUPS["Kernel"])):
            part.setVisible(shown)
        self._grid.setColumnStretch(_KERNEL_COLUMN, _STRETCHES[_KERNEL_COLUMN] * shown)
        self._type.need(_DIGITS_WITH_KERNEL if shown else _DIGITS, _LINES)

    def _remark(self, svm: SVM) -> tuple[str, str]:
        if self.notating.search.running:
            return f"{self.notating.search.title}…", "info"
        if self.notating.refusal:
            return self.notating.refusal, "error"
        if self._warning:
            return self._warning, "warning"
        if self.machine.count() > 1:
            shared = {"budget": "budget", "nu": "same ν"}.get(svm.margin, "cost")
            return f"All machines share the {shared}; shown here is", ""
        return _USUAL_REMARK, ""

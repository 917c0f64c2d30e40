"""The table of α, y·f, slack and KKT cases, which shares its selection with the canvas."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout

from svmstudio.aids.points.point_table import PointTable, point_table
from svmstudio.aids.points.settings import PointsChoices
from svmstudio.aids.points.view.summary import CASE_TONES, Summary
from svmstudio.aids.shared.fitted import fitted_svm
from svmstudio.aids.shared.view.base import View
from svmstudio.aids.shared.view.large_type import LargeType
from svmstudio.core.notation import plain
from svmstudio.core.phrases import count_of
from svmstudio.data.table.edits import Ids
from svmstudio.gui.pages.rows import RowSheet
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import Choice, ElidedLabel, control_row, described, set_tone
from svmstudio.gui.widgets.sheet import Cell
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_WIDEST = {"alpha": "0.00000", "cost": "0.000", "margin": "−0.000", "slack": "0.000"}
# Repainting the table takes half a frame, and nobody reads it sixty times a second.
_DRAFT_SECONDS = 0.1
# The room that the view needs, apart from what varies with the table.
_DIGITS, _LINES = 71, 13.5


class PointSheet(RowSheet):
    table: PointTable | None = None

    def __init__(
        self, appearance: Appearance, on_pick: Callable[[Ids], None], on_sort: Callable[[int], None]
    ) -> None:
        super().__init__(appearance, on_pick, on_sort)
        self.setAccessibleName("Points")
        self.horizontalHeader().setStretchLastSection(True)

    def show_table(self, table: PointTable, selection: Ids) -> None:
        """The place in the table stays, also when a drag changes how many rows it has."""
        self.table, self.listing = table, table.listing
        current, scrolled = self.currentIndex(), self.verticalScrollBar().value()
        line, column = current.row(), current.column()
        self.show_selection(selection)
        self.refresh(len(table.listing.order), len(table.listing.fields))
        if line >= 0 and not self.currentIndex().isValid():
            self.setCurrentIndex(
                self.model().index(min(line, len(table.listing.order) - 1), column)
            )
            self.verticalScrollBar().setValue(scrolled)
        self._fit_columns()

    def cell(self, row: int, column: int) -> Cell:
        assert self.table
        cell, field = super().cell(row, column), self.table.listing.fields[column]
        if field.key != "case":
            return cell
        kind = self.table.cases.kinds[int(field.column.values[self.table.listing.order[row]])]
        ink = getattr(self.theme, CASE_TONES.get(kind.key, "ink"))
        return replace(cell, ink=ink, tip=plain(kind.meaning))

    @guarded
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_columns()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """From what a column could hold, so that nothing shifts during a drag."""
        if self.table is None:
            return
        listing, advance = self.table.listing, self.fontMetrics().horizontalAdvance
        widths = []
        for place, field in enumerate(listing.fields):
            texts = field.column.levels or (_WIDEST.get(field.key, f"{listing.dataset.next_id}"),)
            widest = max(map(advance, (self.column_heading(place).text, *texts)))
            widths.append(min(widest, advance("0" * 20)) + 9)
        spare = min(max(self.viewport().width() - sum(widths), 0) // len(widths), advance("0000"))
        for place, width in enumerate(widths[:-1]):
            self.setColumnWidth(place, width + spare)


def _digits_across(table: PointTable) -> int:
    dataset = table.listing.dataset
    costs = any(field.key == "cost" for field in table.listing.fields) * (len(_WIDEST["cost"]) + 1)
    names = min(max(map(len, dataset.classes)), 16)
    return _DIGITS + costs + names + 2 * len(f"{dataset.next_id:,}")


class RowsView(View):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.table: PointTable | None = None
        self._picking = False
        self._shown_at = 0.0
        self._arranged: tuple[object, ...] = ()
        self.sheet = PointSheet(appearance, self._pick, self._sort)
        self.machine = self.machine_choice(PointsChoices)
        self.only = described(
            Choice(lambda only: workspace.aids.adjust(PointsChoices, only=only)),
            "Rows shown",
            "List all the training rows, or only those of one kind.",
        )
        self.only.setMinimumContentsLength(11)
        self.count = ElidedLabel("muted")
        self.summary = Summary()
        self.summary.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        controls = control_row(self.machine, self.only, self.count)
        controls.setStretchFactor(self.count, 1)
        left = QVBoxLayout()
        left.addLayout(controls)
        left.addWidget(self.sheet)
        self.arrange((left, 1), self.summary)
        self.watch(Change.NOTATION, self.summary.updateGeometry)
        self._type = LargeType(self, appearance, _DIGITS, _LINES)
        self.follow(Change.OUTCOME | Change.AIDS, self._plan, self._show)
        workspace.events.watch(Change.SELECTION, self._follow_selection)

    def _plan(self) -> partial[PointTable]:
        work = self.workspace
        return partial(point_table, fitted_svm(work.slot), work.aids.chosen[PointsChoices])

    def _show(self, table: PointTable | None) -> None:
        arranged = (table.terms.position, table.only, table.listing.arrangement) if table else ()
        outcome, now = self.workspace.slot.outcome, time.perf_counter()
        is_draft = outcome is not None and not outcome.settled and arranged == self._arranged
        if is_draft and now - self._shown_at < _DRAFT_SECONDS:
            return
        self.table, self._shown_at = table, now
        self.sheet.setVisible(table is not None)
        self.summary.setVisible(table is not None)
        if table is None:
            self._arranged = ()
            return
        self._type.need(_digits_across(table), _LINES)
        self.only.offer(table.filters.items(), table.only)
        self.sheet.show_table(table, self.workspace.editor.selection)
        self.summary.show_table(table)
        if arranged != self._arranged:
            self.sheet.scrollToTop()
            if arranged[:2] != self._arranged[:2]:
                self.sheet.reveal_selection()
            self._arranged = arranged
        self._show_count(table)
        self._show_note(table)

    def _show_note(self, table: PointTable) -> None:
        fit, note = self.workspace.slot.fit, ""
        if fit and fit.model and fit.model.threshold:
            note = "The cases go by the sign of f, not by the threshold."
        elif fit and fit.model and len(fit.model.pairs) > 1:
            note = "The cases are this machine's alone, not the whole model's."
        self.summary.note.setText(table.caveat or note)
        set_tone(self.summary.note, "warning" if table.caveat else "muted")

    def _show_count(self, table: PointTable) -> None:
        listing, selection = table.listing, self.workspace.editor.selection
        text = count_of(len(table.terms.rows), "row")
        if table.only != "all":
            text = f"{len(listing.order):,} of {len(table.terms.rows):,}"
        if len(selection):
            listed = int(np.isin(selection, listing.dataset.row_ids[listing.order]).sum())
            text += f", {len(selection):,} selected"
            text += f" ({len(selection) - listed:,} not listed)" if listed < len(selection) else ""
        self.count.setText(text)

    def _sort(self, column: int) -> None:
        if self.table:
            key, how = self.table.listing.fields[column].key, self.table.listing.arrangement
            # Of α and slack, it is the largest that are looked for.
            descending = not how.descending if key == how.sorted_by else key in ("alpha", "slack")
            self.workspace.aids.adjust(PointsChoices, sorted_by=key, descending=descending)

    def _pick(self, ids: Ids) -> None:
        self._picking = True
        self.workspace.editor.select(ids)
        self._picking = False

    def _follow_selection(self) -> None:
        if self.table:
            self.sheet.show_selection(self.workspace.editor.selection)
            self._show_count(self.table)
            if not self._picking:
                self.sheet.reveal_selection()

"""The leaderboard as a table. A selected row's name has the colour of its curve."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSignalBlocker
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from svmstudio.analysis.compare import wording
from svmstudio.analysis.compare.leaderboard import Leaderboard, Row
from svmstudio.gui.pages.compare.curves import line_looks
from svmstudio.gui.widgets.sheet import Cell, Index, Sheet
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.pages.comparing import Comparing

_SAMPLES = {1: "━", 2: "╍", 3: "┅"}  # by Qt.PenStyle


class _KeepsInk(QStyledItemDelegate):
    """Qt would write a selected cell in one colour."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.palette.setBrush(QPalette.ColorRole.HighlightedText, option.palette.text())


class BoardSheet(Sheet):
    def __init__(
        self, comparing: Comparing, appearance: Appearance, on_pick: Callable[[], None]
    ) -> None:
        self._comparing, self._on_pick = comparing, on_pick
        self.lines: list[tuple[str, ...]] = [()]
        self.rows: tuple[Row, ...] = ()
        tip = "Select rows to see their curves; Ctrl adds one. Double-click a row to use it."
        super().__init__(appearance, "Leaderboard", tip)
        self.setSelectionBehavior(Sheet.SelectionBehavior.SelectRows)
        self.setItemDelegateForColumn(0, _KeepsInk(self))
        self.setShowGrid(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.selectionModel().selectionChanged.connect(self._pick)

    def show_board(self, board: Leaderboard) -> None:
        """The selection follows its rows as they change places."""
        self.lines, self.rows = wording.table(board), board.rows
        model, selection = self.model(), QItemSelection()
        with QSignalBlocker(self.selectionModel()):
            self.refresh(len(self.lines) - 1, len(self.lines[0]))
            # Where room is short, as in a presentation, the times are cut off and not the verdict.
            header = self.horizontalHeader()
            header.moveSection(header.visualIndex(self.lines[0].index("Verdict")), 2)
            for place, row in enumerate(self.rows):
                if row.name in self._comparing.picked:
                    selection.select(model.index(place, 0), model.index(place, 0))
            flag = QItemSelectionModel.SelectionFlag
            self.selectionModel().select(selection, flag.ClearAndSelect | flag.Rows)
        self.measure()

    def measure(self) -> None:
        for column, texts in enumerate(zip(*self.lines, strict=True)):
            marked = [f"━ {text} ◂" for text in texts] if column == 0 else texts
            self.setColumnWidth(column, self.width_for(*marked, most=260))

    def column_heading(self, column: int) -> Cell:
        return Cell(self.lines[0][column])

    def cell(self, row: int, column: int) -> Cell:
        text = self.lines[row + 1][column]
        if row == len(self.rows):
            return Cell(text, ink=self.theme.muted)
        own, traced = self.rows[row], self._comparing.traced
        ink = self.theme.muted if own.clearly_worse or own.problem else None
        if column == 0 and self._comparing.is_current(own):
            text += " ◂"
        if column == 0 and own in traced:
            ink, style = line_looks(len(traced), self.theme)[traced.index(own)]
            text = f"{_SAMPLES[style.value]} {text}"
        return Cell(text, ink=ink, tip=text.replace(" ◂", ": the current model"))

    def _pick(self) -> None:
        places = {index.row() for index in self.selectionModel().selectedRows()}
        self._comparing.picked = frozenset(r.name for n, r in enumerate(self.rows) if n in places)
        self._on_pick()

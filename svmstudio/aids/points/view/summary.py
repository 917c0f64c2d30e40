"""Beside the table: how many rows are in each case, and the sums that certify the solution."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from svmstudio.aids.points.cases import CaseKey
from svmstudio.aids.points.point_table import PointTable
from svmstudio.core.notation import plain
from svmstudio.gui.widgets.basic import column_layout, described, plain_label, set_tone

# Names of the theme's colours, and of the labels' tones.
CASE_TONES: dict[CaseKey, str] = {
    "outside": "muted",
    "free": "good",
    "touching": "good",
    "inside": "warning",
    "misclassified": "error",
}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_NEARLY_ZERO = ("Gap", "Σαy")


def _text(name: str, value: float | None) -> str:
    if value is None:
        return "none"
    text = f"{value:z.{1 if name in _NEARLY_ZERO and abs(value) < 1e-3 else 5}g}"
    return text.replace("e-0", "e-").replace("-", "−")


class Summary(QWidget):
    """`counts` and `values` have the labels on show, by a case's key and a figure's name."""

    def __init__(self) -> None:
        super().__init__()
        self.counts: dict[str, QLabel] = {}
        self.values: dict[str, QLabel] = {}
        self._rows = 0
        self._cases, self._figures = QGridLayout(), QGridLayout()
        self._cases.setColumnStretch(1, 1)
        self._figures.setColumnStretch(1, 1)
        self._figures.setColumnStretch(3, 1)
        self.note = plain_label(tone="muted", wrap=True)
        layout = column_layout(self, spacing=14)
        layout.setContentsMargins(10, 10, 8, 4)
        for grid in (self._cases, self._figures):
            grid.setVerticalSpacing(6)
            grid.setHorizontalSpacing(8)
            layout.addLayout(grid)
        layout.addWidget(self.note)
        layout.addStretch()

    def sizeHint(self) -> QSize:
        """Not the labels' own, which would shift the table with every digit."""
        widest = plain(rf"{self._rows:,}Outside the margin0 < α < \cost")
        return QSize(self.fontMetrics().horizontalAdvance(widest) + 40, 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_table(self, table: PointTable) -> None:
        if self._rows != len(table.terms.rows):
            self._rows = len(table.terms.rows)
            self.updateGeometry()
        counts = table.cases.counts
        kinds = [kind for kind in table.cases.kinds if counts[kind.key] or not kind.rare]
        self.counts, self.values = {}, {}
        for row, kind in enumerate(kinds):
            cells = (f"{counts[kind.key]:,}", ""), (kind.title, CASE_TONES.get(kind.key, ""))
            for column, (text, tone) in enumerate((*cells, (plain(kind.rule), "muted"))):
                _put(self._cases, row, column, text, tone, kind.title, plain(kind.meaning))
            self.counts[kind.key] = _label(self._cases, row, 0)
        for place, (name, figure) in enumerate(table.figures.items()):
            row, column = place // 2, 2 * (place % 2)
            _put(self._figures, row, column, name, "muted", name, figure.tip)
            _put(self._figures, row, column + 1, _text(name, figure.value), "", name, figure.tip)
            self.values[name] = _label(self._figures, row, column + 1)
        for label in self.counts.values():
            label.setAlignment(_RIGHT)
        _hide_from(self._cases, len(kinds))
        _hide_from(self._figures, len(table.figures) // 2)


def _label(grid: QGridLayout, row: int, column: int) -> QLabel:
    item = grid.itemAtPosition(row, column)
    if item is not None and isinstance(known := item.widget(), QLabel):
        return known
    label = plain_label()
    grid.addWidget(label, row, column)
    return label


def _put(
    grid: QGridLayout, row: int, column: int, text: str, tone: str, name: str, tip: str
) -> None:
    label = _label(grid, row, column)
    if label.accessibleDescription() != tip:
        described(label, name, tip)
    label.setText(text)
    set_tone(label, tone)
    label.show()


def _hide_from(grid: QGridLayout, first: int) -> None:
    for row in range(first, grid.rowCount()):
        for column in range(grid.columnCount()):
            _label(grid, row, column).hide()

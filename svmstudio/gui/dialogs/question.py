"""The page that shapes the question: the label, its classes, and which rows count."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from svmstudio.core.phrases import count_of
from svmstudio.data.read.roles.quantities import can_be_cut
from svmstudio.data.read.table import Table
from svmstudio.data.table.question import Cuts, cut_text, parse_cuts
from svmstudio.gui.dialogs.conditions import Conditions
from svmstudio.gui.dialogs.histogram import Histogram
from svmstudio.gui.dialogs.label_file import LabelFileControls
from svmstudio.gui.widgets.basic import (
    Choice,
    column_layout,
    control_row,
    described,
    labelled,
    plain_label,
    push_button,
    retitle,
)
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.files.opening import Opening, Preview

_WAYS = {"values": "Its values", "median": "Cut at the median", "typed": "Cut at…"}
_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class QuestionPage(QWidget):
    def __init__(self, opening: Opening, appearance: Appearance) -> None:
        super().__init__()
        self._opening = opening
        self.label = described(
            Choice(opening.set_label), "Label", "The column to predict. A quantity is cut in two."
        )
        self.way = described(
            Choice(self._choose_way), "Classes", "Each value is a class, or each range of values."
        )
        self.cuts = described(
            QLineEdit(), "Cuts", "Commas go between them. A value on a cut goes to the lower class."
        )
        self.cuts.editingFinished.connect(self._type_cuts)
        self.label_file = LabelFileControls(opening)
        self.histogram = Histogram(appearance, self._cut_at)
        self.classes = ClassList(opening)
        self.conditions = Conditions(
            lambda where: opening.reshape(lambda q: replace(q, where=where))
        )
        self._ways, self._typed = labelled("Classes", self.way), labelled("Cuts", self.cuts)
        for choice in (self.label, self.way):
            choice.setMinimumContentsLength(14)
        top = control_row(*labelled("Label", self.label), *self._ways, *self._typed)
        top.setContentsMargins(0, 0, 0, 0)
        top.addStretch()
        middle = QHBoxLayout()
        middle.setSpacing(16)
        middle.addWidget(self.histogram, 3)
        middle.addWidget(self.classes, 2)
        layout = column_layout(self, spacing=10)
        layout.addWidget(self.label_file)
        layout.addLayout(top)
        layout.addLayout(middle, 1)
        layout.addWidget(self.conditions)
        self._table: Table | None = None

    def clear(self) -> None:
        self._table = None
        self.label_file.show_preview(None)
        self.histogram.show_table(None)
        self.conditions.show_conditions(None, ())

    def show_preview(self, preview: Preview) -> None:
        self._table = table = preview.table
        self.setEnabled(table is not None)
        self.label_file.setVisible(not preview.stored)
        self.label_file.show_preview(preview)
        self.conditions.show_conditions(table, preview.asked.question.where)
        target = table.options.target if table else None
        self.label.offer([(c.name, c.name) for c in table.columns] if table else [], target)
        cuts = table.options.question.cuts if table else ()
        is_median = preview.asked.question.cuts == "median"
        self.way.offer(_WAYS.items(), "values" if not cuts else "median" if is_median else "typed")
        self.cuts.setText("" if cuts == "median" else ", ".join(map(cut_text, cuts)))
        label = table.reading.typed[table.roles.index("label")] if table and target else None
        for widget in self._ways:
            widget.setVisible(label is not None and can_be_cut(label))
        for widget in (*self._typed, self.histogram):
            widget.setVisible(bool(cuts))
        self.histogram.show_table(table if cuts else None)
        self.classes.show_table(table)

    def _choose_way(self, way: str) -> None:
        """Typed cuts start from the median."""
        now = self._table.options.question.cuts if self._table else ()
        self._cut_at(() if way == "values" else now if way == "typed" and now else "median")
        if way == "typed":
            self.cuts.setFocus()

    def _type_cuts(self) -> None:
        if self.cuts.isModified():
            self.cuts.setModified(False)
            text = self.cuts.text()
            self._opening.reshape(lambda question: question.with_cuts(parse_cuts(text)))

    def _cut_at(self, cuts: Cuts) -> None:
        self._opening.reshape(lambda question: question.with_cuts(cuts))


class ClassList(QWidget):
    def __init__(self, opening: Opening) -> None:
        super().__init__()
        self._opening = opening
        self._names: list[str] = []
        hint = "Untick a class to drop it. Select several to merge them."
        self.list = described(QListWidget(), "The classes", hint)
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setSpacing(2)
        self.list.itemChanged.connect(self._drop)
        self.list.itemSelectionChanged.connect(self._show_chosen)
        self.name = described(QLineEdit(), "New name", "The name of the selected classes.")
        self.name.setPlaceholderText("New name")
        self.name.returnPressed.connect(self._merge)
        self.merge = push_button(
            "Merge", "Make the selected classes one, with this name.", self._merge
        )
        self.part = push_button("Reset", "Take back every merge and new name.", self._part)
        row = control_row(self.name, self.merge, self.part)
        row.setContentsMargins(0, 0, 0, 0)
        layout = column_layout(self)
        layout.addWidget(plain_label(hint, tone="muted", wrap=True))
        layout.addWidget(self.list, 1)
        layout.addLayout(row)

    def show_table(self, table: Table | None) -> None:
        sizes = table.class_sizes if table else {}
        with QSignalBlocker(self.list):
            if self._names != list(sizes):
                self._names = list(sizes)
                self.list.clear()
                for _ in sizes:
                    self.list.addItem(QListWidgetItem())
            for row, (name, size) in enumerate(sizes.items()):
                is_dropped = table and name in table.options.question.dropped
                self.list.item(row).setText(f"{name}   ({count_of(size, 'row')})")
                self.list.item(row).setCheckState(_CLEAR if is_dropped else _TICKED)
        self.part.setVisible(bool(table and table.options.question.merged))
        self._show_chosen()

    def _chosen(self) -> list[str]:
        return [name for row, name in enumerate(self._names) if self.list.item(row).isSelected()]

    def _show_chosen(self) -> None:
        chosen = self._chosen()
        self.name.setText(" or ".join(chosen))
        retitle(self.merge, "Rename" if len(chosen) == 1 else "Merge")
        for widget in (self.name, self.merge):
            widget.setEnabled(bool(chosen))

    def _drop(self) -> None:
        states = (self.list.item(row).checkState() for row in range(len(self._names)))
        dropped = tuple(n for n, state in zip(self._names, states, strict=True) if state == _CLEAR)
        self._opening.reshape(lambda question: replace(question, dropped=dropped))

    def _merge(self) -> None:
        chosen, name = self._chosen(), self.name.text().strip()
        if name in self._names:  # They join that class, which must go where they go from now on.
            chosen.append(name)
        self._opening.reshape(lambda question: question.merging(chosen, name))

    def _part(self) -> None:
        self._opening.reshape(lambda question: question.unmerged())

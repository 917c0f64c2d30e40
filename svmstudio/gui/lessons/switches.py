"""The commands of the Teach menu that a step offers, as check boxes."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from svmstudio.gui.widgets.basic import column_layout


class Switches(QWidget):
    """A box is made when a step first offers it. They keep the menu's order."""

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._actions = actions
        self.boxes: dict[str, QCheckBox] = {}
        self._layout = column_layout(self, spacing=4)

    def restrict(self, names: frozenset[str]) -> None:
        needed = (name for name in self._actions if name in names or name in self.boxes)
        for place, name in enumerate(needed):
            if name not in self.boxes:
                self.boxes[name] = _box_for(self._actions[name])
                self._layout.insertWidget(place, self.boxes[name])
            self.boxes[name].setVisible(name in names)
        self.setVisible(not names.isdisjoint(self.boxes))


def _box_for(action: QAction) -> QCheckBox:
    box = QCheckBox(action.text())
    box.setAccessibleName(action.text())
    box.setToolTip(action.toolTip())
    box.setChecked(action.isChecked())
    box.clicked.connect(action.trigger)
    action.toggled.connect(box.setChecked)
    return box

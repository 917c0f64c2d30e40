"""The base of the dialogs that are kept and shown again."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog


class CentredDialog(QDialog):
    """Left to Qt on X11, a dialog would come back lower by the height of its title bar."""

    def setVisible(self, visible: bool) -> None:
        if visible and not self.isVisible() and (parent := self.parentWidget()) is not None:
            if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
                self.adjustSize()
            place, room = self.rect(), parent.screen().availableGeometry()
            place.moveCenter(parent.window().frameGeometry().center())
            left = min(place.left(), room.right() - place.width())
            top = min(place.top(), room.bottom() - place.height())
            self.move(max(left, room.left()), max(top, room.top()))
        super().setVisible(visible)

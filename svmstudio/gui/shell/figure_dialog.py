"""Choosing a plot and its size, beside a preview of the very figure."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel, QSpinBox, QWidget

from svmstudio.core.errors import SVMStudioError
from svmstudio.gui.dialogs.export_base import ExportDialog
from svmstudio.gui.dialogs.files import ask_where_to_save, suggested_path
from svmstudio.gui.figures.formats import KINDS, Encoding, Figure, Page, decode
from svmstudio.gui.shell.figure_catalogue import CANVAS
from svmstudio.gui.widgets.basic import Choice, control_row, described, labelled, push_button
from svmstudio.session.exports.exporting import Exporting
from svmstudio.session.workspace import Workspace

_DENSITIES = (1, 2, 3, 4)


class FigureDialog(ExportDialog):
    def __init__(
        self,
        workspace: Workspace,
        exporting: Exporting,
        figures: Callable[[], dict[str, Figure]],
        copy: Callable[[str, Page], None],
        parent: QWidget,
    ) -> None:
        super().__init__("Export a figure", workspace, exporting, parent)
        self._figures = figures
        self._title, self._density = CANVAS, Page.density
        tip = "The charts of Tune, Evaluate and Why are listed while their results are up to date."
        self.plot = described(Choice(self._choose_plot), "Plot", tip)
        self.plot.setMinimumContentsLength(18)
        self.across = self._length("Width", Page.width, 320)
        self.down = self._length("Height", Page.height, 240)
        tip = "More pixels make a PNG sharper. SVG and PDF are sharp at any size."
        self.pixels = described(Choice(self._choose_density), "Pixels of a PNG", tip)
        self.pixels.setMinimumContentsLength(10)
        self.preview = described(QLabel(), "Preview", "The figure as it will be written.")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedHeight(450)
        self.preview.setMinimumWidth(720)
        row = control_row(
            *labelled("&Plot", self.plot),
            *labelled("&Width", self.across),
            *labelled("&Height", self.down),
            *labelled("P&NG", self.pixels),
        )
        row.setContentsMargins(0, 0, 0, 0)
        row.setStretchFactor(self.plot, 1)
        self.body.addLayout(row)
        self.body.addWidget(self.preview)
        self.copy = push_button(
            "&Copy", "Put the picture on the clipboard.", lambda: copy(self._title, self._page())
        )
        self.buttons.addWidget(self.copy)
        self.save = {
            suffix: push_button(
                f"Save {suffix[1:].upper()}…", f"Write a {kind}.", self._saver(suffix)
            )
            for suffix, kind in KINDS.items()
        }
        for each in self.save.values():
            self.buttons.addWidget(each)

    def encoding(self, title: str, page: Page) -> Encoding:
        if (figure := self._figures().get(title)) is None:
            raise SVMStudioError(f"“{title}” is out of date, since the model has changed.")
        return figure(page)

    def clear(self) -> None:
        self.preview.clear()

    def refresh(self) -> None:
        titles = list(self._figures())
        self._title = self._title if self._title in titles else CANVAS
        self.plot.offer(zip(titles, titles, strict=True), self._title)
        width, height = self.across.value(), self.down.value()
        sizes = ((d, f"{d * width} × {d * height}") for d in _DENSITIES)
        self.pixels.offer(sizes, self._density)
        encoding = self.encoding(self._title, Page(".png", width, height))
        self.prepare(lambda task: decode(encoding(task)), self._show)

    def _show(self, image: QImage) -> None:
        ratio = self.devicePixelRatioF()
        room = self.preview.size().boundedTo(image.size() / Page.density) * ratio
        smooth = Qt.TransformationMode.SmoothTransformation
        pixmap = QPixmap.fromImage(image.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, smooth))
        pixmap.setDevicePixelRatio(ratio)
        self.preview.setPixmap(pixmap)

    def _length(self, name: str, usual: int, least: int) -> QSpinBox:
        tip = "In screen pixels. Text keeps its size, so a small figure suits a slide or a column."
        box = described(QSpinBox(), name, tip)
        box.setRange(least, 3000)
        box.setSingleStep(50)
        box.setValue(usual)
        box.setKeyboardTracking(False)
        box.valueChanged.connect(self._revise)
        return box

    def _page(self, suffix: str = ".png") -> Page:
        return Page(suffix, self.across.value(), self.down.value(), self._density)

    def _choose_plot(self, title: str) -> None:
        self._title = title
        self._revise()

    def _choose_density(self, density: int) -> None:
        self._density = density
        self._revise()

    def _revise(self) -> None:
        if self.exporting.ready:
            self.refresh()

    def _saver(self, suffix: str) -> Callable[[], None]:
        def ask() -> None:
            name = "" if self._title == CANVAS else "-" + "-".join(self._title.lower().split())
            stem = suggested_path(self.workspace, name)
            ask_where_to_save(self, "Save the figure", stem, {suffix: KINDS[suffix]}, enqueue)

        def enqueue(path: Path) -> None:
            # A typed ending decides, so that no file is named for another kind than it is.
            title, typed = self._title, path.suffix.lower()
            page = self._page(typed if typed in KINDS else suffix)
            exporting = self.exporting
            exporting.when_ready(lambda: exporting.write(path, self.encoding(title, page)))

        return ask

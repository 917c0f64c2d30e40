"""The kernels, each at its best, ranked beside the baselines."""

from collections.abc import Sequence

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from svmstudio.analysis.scorers import METRICS
from svmstudio.analysis.search.kernel_ranking import Entry
from svmstudio.core.notation import in_force
from svmstudio.gui.widgets.basic import described
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.events import Events
from svmstudio.session.pages.tuning import Tuning


def ranking_table(entries: Sequence[Entry], compared: Document) -> list[tuple[str, str, str]]:
    """As text, headings first."""
    studies = (entry.result.study for entry in entries if entry.result)
    usual = METRICS[compared.validation.metric].heading if entries else "Score"
    metric = next((study.metric.heading for study in studies), usual)
    rows = [("Model", metric, "Best at")]
    for entry in entries:
        score = "–" if entry.problem else f"{entry.score:.3f} ± {entry.error:.3f}"
        at = str(entry.result.winner.setting) if entry.result else entry.problem or "baseline"
        rows.append((entry.title, score, at))
    return rows


class Ranking(QTreeWidget):
    def __init__(self, events: Events, tuning: Tuning, appearance: Appearance) -> None:
        super().__init__()
        self._tuning, self._appearance = tuning, appearance
        self._entries: tuple[Entry, ...] = ()
        self._shown: object = None
        tip = "Click a kernel, or press Enter, to apply it at its best and see its map."
        described(self, "Ranking of kernels", tip)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.itemClicked.connect(self._adopt)
        self.itemActivated.connect(self._adopt)
        appearance.watch(lambda theme: self._show())
        events.watch(Change.TUNING | Change.DATA | Change.RECIPE | Change.NOTATION, self._show)

    def _adopt(self, item: QTreeWidgetItem) -> None:
        if self._entries:
            self._tuning.adopt(self._entries[self.indexOfTopLevelItem(item)])

    def _show(self) -> None:
        entries, theme = self._tuning.comparison.result or (), self._appearance.theme
        stale = bool(entries) and self._tuning.comparison_stale
        if (entries, stale, theme, in_force()) == self._shown:
            return
        self._entries, self._shown = entries, (entries, stale, theme, in_force())
        (model, score, at), *rows = ranking_table(entries, self._tuning.compared)
        self.setHeaderLabels([model, f"{score} (out of date)" if stale else score, at])
        self.clear()
        if not entries:
            hint = QTreeWidgetItem(self, ["Press Compare kernels to tune and rank them all."])
            hint.setFirstColumnSpanned(True)
            hint.setDisabled(True)
        for entry, row in zip(entries, rows, strict=True):
            item = QTreeWidgetItem(self, row)
            for column in range(3):
                muted = stale or entry.result is None
                item.setForeground(column, QColor(theme.muted if muted else theme.ink))

"""Starts the search and follows it."""

from PySide6.QtWidgets import QWidget

from svmstudio.analysis.search.axis import Axis, tried_settings
from svmstudio.analysis.search.study import as_searched
from svmstudio.core.notation import plain
from svmstudio.gui.panels.progress import Progress
from svmstudio.gui.widgets.basic import ElidedLabel, column_layout, push_button, retitle
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.pages.tuning import Tuning


class SearchPanel(QWidget):
    def __init__(self, editor: Editor, tuning: Tuning) -> None:
        super().__init__()
        self._editor, self._tuning = editor, tuning
        self.start = push_button(
            "",
            "Tune the model: try many settings by cross-validation and apply the best. "
            "You can go on working meanwhile.",
            tuning.start,
        )
        self.progress = Progress(editor.events, tuning.batch, self)
        self.leader = ElidedLabel("muted")
        layout = column_layout(self)
        for widget in (self.start, self.progress, self.leader):
            layout.addWidget(widget)
        editor.events.watch_throttled(Change.RECIPE | Change.NOTATION, self._name_button)
        editor.events.watch(Change.PROGRESS, self._show_progress)

    def _name_button(self) -> None:
        learner = as_searched(self._editor.recipe).learner
        axes = [Axis.of(learner, name, ()) for name in tried_settings(learner)]
        titles = [axis.title for axis in axes if axis.stepped and not learner.why_idle(axis.name)]
        # Only symbols are short enough for the button.
        are_symbols = titles and all(len(each) == 1 or each == plain(r"\cost") for each in titles)
        retitle(self.start, f"Find the best {' and '.join(titles) if are_symbols else 'settings'}")
        self.start.setVisible(bool(axes))

    def _show_progress(self) -> None:
        search = self._tuning.batch
        so_far = search.partial if search.running else None
        best = str(so_far.best.setting) if so_far and so_far.best else ""
        self.start.setEnabled(not search.running)
        self.leader.setText(f"Best so far: {best}")
        self.leader.setVisible(bool(best))

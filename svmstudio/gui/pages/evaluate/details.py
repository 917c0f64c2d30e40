"""The tabs beside the figures. Only the one in sight is drawn."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget, QWidget

from svmstudio.analysis.importance import NONE_STANDS_OUT
from svmstudio.analysis.periods import has_periods
from svmstudio.gui.pages.evaluate.chosen_columns import ChosenColumns
from svmstudio.gui.pages.evaluate.curve_choice import CurveChoice
from svmstudio.gui.pages.evaluate.curves import CalibrationChart
from svmstudio.gui.pages.evaluate.importance import ImportanceSheet
from svmstudio.gui.pages.evaluate.over_time import TimeChart
from svmstudio.gui.pages.evaluate.threshold import ThresholdView
from svmstudio.gui.widgets.basic import column_layout, plain_label, plain_tip, push_button
from svmstudio.gui.widgets.lazy_widget import LazyWidget
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.pages.evaluating import Evaluating


class Details(QTabWidget):
    def __init__(self, editor: Editor, evaluating: Evaluating, appearance: Appearance) -> None:
        super().__init__()
        self._editor, self._evaluating = editor, evaluating
        show = self.show_figures
        self.curves = LazyWidget(partial(CurveChoice, appearance), show)
        self.threshold = LazyWidget(partial(ThresholdView, editor, evaluating, appearance), show)
        self.calibration = LazyWidget(partial(CalibrationChart, appearance), show)
        self.over_time = LazyWidget(partial(TimeChart, appearance), show)
        self.columns = LazyWidget(partial(ChosenColumns, appearance), show)
        self.importance = ImportanceSheet(appearance)
        self.calibrate = push_button(
            "Give this model probabilities",
            "Calibrate the model and evaluate it again. This can be undone.",
            self._calibrate,
        )
        self.shuffle = push_button(
            "Measure importance",
            "Shuffle each column in turn, and see how much worse the model does.",
            evaluating.measure_importances,
        )
        self._calibration_tab = _above(self.calibration, self.calibrate)
        self.no_importance = plain_label(NONE_STANDS_OUT, tone="warning")
        self._importance_tab = _above(self.importance, self.no_importance, self.shuffle)
        self.setDocumentMode(True)
        self.tabBar().setDrawBase(False)
        for part in (self, self.tabBar()):
            part.setAccessibleName("Charts")
        for view, title, tip in (
            (self.over_time, "Time", "The score of each period, from the earliest to the latest."),
            (self.columns, "Columns", "The score by number of columns, and which are chosen."),
            (self.curves, "Curves", "ROC, precision and recall, gains and lift."),
            (self.threshold, "Threshold", "Choose it by recall, precision, cost or a budget."),
            (self._calibration_tab, "Calibration", "Whether probabilities can be believed."),
            (self._importance_tab, "Importance", "Which columns the model relies on."),
        ):
            self.setTabToolTip(self.addTab(view, title), plain_tip(tip))
        for view in (self.over_time, self.columns):
            self.setTabVisible(self.indexOf(view), False)
        self.setCurrentWidget(self.curves)
        self.currentChanged.connect(self._open_tab)
        editor.events.watch(Change.PROGRESS, self._show_importances)

    def show_figures(self) -> None:
        shown, report = self._evaluating.shown, self._evaluating.report
        if shown is None or report is None:
            return
        self.setTabVisible(self.indexOf(self.threshold), report.offers_threshold)
        self._unfold(self.over_time, applies=has_periods(shown))
        self._unfold(self.columns, applies=shown.recipe.select is not None)
        self.calibrate.setVisible(
            shown.recipe.learner.needs_calibration and not shown.recipe.probability
        )
        view = self.currentWidget()
        if view is self.columns:
            self._evaluating.trace_columns()
        place = self.calibration if view is self._calibration_tab else view
        if isinstance(place, LazyWidget) and place.built:
            place.built.show_figures(shown, report)
        self._show_importances()

    def _unfold(self, view: QWidget, *, applies: bool) -> None:
        """A tab that has just come to apply is what the user has asked to see."""
        if applies != self.isTabVisible(place := self.indexOf(view)):
            with QSignalBlocker(self):
                self.setTabVisible(place, applies)
                if applies:
                    self.setCurrentIndex(place)

    def _open_tab(self) -> None:
        evaluating = self._evaluating
        wanted = self.currentWidget() is self._importance_tab and evaluating.importances is None
        if wanted and not evaluating.shuffling.running:
            evaluating.measure_importances()
        self.show_figures()

    def _show_importances(self) -> None:
        batch, found = self._evaluating.shuffling, self._evaluating.importances
        if self.currentWidget() is self._importance_tab and (report := self._evaluating.report):
            so_far = (batch.partial if batch.running else found) or ()
            self.importance.show_importances(so_far, report.evaluation.metric.heading)
            self.no_importance.setVisible(bool(found) and not any(i.stands_out for i in so_far))
            self.shuffle.setVisible(found is None and not batch.running)

    def _calibrate(self) -> None:
        self._editor.edit_recipe({"probability": True}, "calibrate probabilities")
        self._evaluating.start()


def _above(view: QWidget, *below: QWidget) -> QWidget:
    tab = QWidget()
    layout = column_layout(tab, spacing=4)
    layout.addWidget(view, 1)
    for widget in below:
        layout.addWidget(widget)
    return tab

"""The words over a canvas that say why it has no boundary, or not yet the right one."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from svmstudio.learners.learner import Status
from svmstudio.session.change import Change
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.views.captions import describe_shortfall

# A shorter wait for a fit is not worth a flicker.
_FITTING_AFTER_MS = 300


class Banner(QLabel):
    def __init__(self, slot: ModelSlot, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._slot, self._canvas = slot, canvas
        self.setObjectName("banner")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        canvas.installEventFilter(self)
        self._overdue = QTimer(self, singleShot=True, interval=_FITTING_AFTER_MS)
        self._overdue.timeout.connect(self._show)
        slot.watch(slot.outcomes, self._show)
        slot.watch(Change.DATA | Change.RECIPE | Change.SLOTS, self._await_fit)
        self._await_fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _await_fit(self) -> None:
        self._overdue.start()
        if self._slot.outcome and not self._slot.awaits_learner:
            self._show()

    def _show(self) -> None:
        text = self._text() if self._slot.in_use else ""
        self.setVisible(bool(text))
        if text and (self._slot.outcome is None or self._slot.document.recipe.learner.delay):
            self._overdue.start()  # No event tells when a delay begins or ends.
        if text != self.text():
            self.setText(text)
            self._place()

    def _place(self) -> None:
        wanted = self.fontMetrics().horizontalAdvance(self.text()) + 50
        width = min(wanted, max(self._canvas.width() - 100, 170))
        left = (self._canvas.width() - width + 30) // 2
        self.setGeometry(left, 14, width, self.heightForWidth(width))

    def _text(self) -> str:
        slot, outcome = self._slot, self._slot.outcome
        if delay := slot.document.recipe.learner.delay:
            return delay
        if outcome and slot.awaits_learner:
            shown = outcome.document.recipe.learner
            return f"Fitting the new model… The picture is still the last one's ({shown.title})."
        if outcome is None:
            return "Fitting…"
        if outcome.fit is None:
            return f"No boundary. {outcome.problem}"
        if outcome.fit.status == Status.needs_two_classes:
            if not len(outcome.document.dataset):
                return "Click to add points, and Shift-click for the other class."
            return "A boundary needs two classes. Shift-click to add a point of the next one."
        # Many fits end at their limit of iterations, which the Result panel says well enough.
        is_routine = outcome.fit.model is not None and outcome.fit.margin is None
        return "" if outcome.unfinished or is_routine else describe_shortfall(outcome.fit)

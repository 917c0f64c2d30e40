"""What the fit came to: its score on unseen rows, and then its own figures."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.core.notation import plain
from svmstudio.gui.panels.svm_figures import GAP_TIP, SVM_FIGURES, gap_of, svm_figures
from svmstudio.gui.widgets.basic import (
    ElidedLabel,
    Panel,
    TypeSize,
    column_layout,
    described,
    emphasised,
    plain_label,
    say,
    set_tone,
)
from svmstudio.learners.learner import Fit, Recipe, Status
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change
from svmstudio.session.fitting.scored import Scored
from svmstudio.session.fitting.scores import Scores
from svmstudio.session.lessons.authoring import OWN_FIGURES
from svmstudio.session.text.glossary import terms_in

# A shorter wait is not worth a flicker.
_SOLVING_AFTER_MS = 300
_ON_A_SAMPLE = "On a sample; solving all rows…"
_STATUSES = {
    Status.optimal: ("Optimal", "good"),
    Status.fitted: ("Fitted", "good"),
    Status.approximate: ("Approximate", "warning"),
    Status.stationary: ("Stationary point", "warning"),
    Status.stopped_early: ("Stopped early", "warning"),
    Status.not_separable: ("Not separable", "error"),
    Status.infeasible: ("No such fit", "error"),
    Status.unsuitable: ("Cannot be fitted", "warning"),
    Status.needs_two_classes: ("Needs two classes", "muted"),
}
_SCORE = "Score"
_ERRORS = ("Training error", "Misclassified", "Test error")
_TIPS = {name: figure.tip for name, figure in SVM_FIGURES.items()}
# What lessons call them. The figures that a fit brings along have one name between them.
FIGURE_NAMES = {name: name.lower().replace(" ", "_") for name in (_SCORE, *_ERRORS)}
FIGURE_NAMES |= {name: figure.key for name, figure in SVM_FIGURES.items()}


def _text(value: float | str | None) -> str:
    if value is None or isinstance(value, str):
        return value or "–"
    return f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:.4g}"


def _figures(fit: Fit | None, recipe: Recipe) -> dict[str, str]:
    values: dict[str, float | str | None] = {"Training error": None, "Misclassified": None}
    if fit and fit.model and fit.training_error is not None:
        values["Training error"] = f"{100 * fit.training_error:.1f}%"
        values["Misclassified"] = int(fit.misclassified.sum())
        values |= {figure.label: figure.value for figure in fit.figures}
    return {name: _text(value) for name, value in (values | svm_figures(fit, recipe)).items()}


def _status(fit: Fit) -> str:
    return _STATUSES[fit.status][0] + gap_of(fit)


def result_table(fit: Fit, recipe: Recipe, scored: Scored) -> list[tuple[str, str]]:
    """The panel as text."""
    figures = _figures(fit, recipe).items() if fit.model else ()
    return [(_SCORE, scored.sentences), ("Status", _status(fit)), *figures]


class _Figure(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.value = ElidedLabel()
        self.value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12 * name.islower(), 0, 0, 0)
        layout.addWidget(plain_label(name, tone="muted"))
        layout.addWidget(self.value, 1)
        self._name = name
        self.describe()

    def describe(self) -> None:
        meanings = (term.meaning for term in terms_in(self._name))
        usual = next(meanings, f"{self._name}, of the model on the canvas.")
        tip = plain(_TIPS.get(self._name, "")) or usual
        described(self, self._name, tip)


class _Score(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self.detail = ElidedLabel(), plain_label(tone="muted", wrap=True)
        layout = column_layout(self, spacing=0)
        layout.setContentsMargins(0, 0, 0, 6)
        layout.addWidget(emphasised(self.headline))
        layout.addWidget(self.detail)
        TypeSize(self.headline, 1.35)

    def show_score(self, scored: Scored, *, secret: bool) -> None:
        outdated = " …" if scored.stale and scored.score else ""
        self.headline.setText("?" if secret else scored.headline + outdated)
        set_tone(self.headline, "" if scored.score and not scored.stale else "muted")
        say(self.detail, "\n".join(scored.lines[: 1 if secret else None]))
        described(self, "Score on unseen rows", scored.tip)


class ResultPanel(Panel):
    def __init__(self, scores: Scores, aids: Aiding) -> None:
        super().__init__("Result")
        self._scores, self._aids = scores, aids
        self._slot = slot = scores.slot
        self.score = _Score()
        self.status = ElidedLabel()
        self.figures: dict[str, _Figure] = {}
        self.test_error = _Figure("Test error")
        self.body.setSpacing(3)
        self.body.addWidget(self.score)
        self.body.addWidget(self.status)
        self.body.addWidget(self.test_error)
        self._only: frozenset[str] | None = None
        self._overdue = QTimer(self, singleShot=True, interval=_SOLVING_AFTER_MS)
        self._overdue.timeout.connect(self._show_solving)
        slot.events.watch_throttled(Change.OUTCOME, self._show)
        slot.events.watch(Change.AIDS, self._show)
        slot.events.watch(Change.DATA | Change.RECIPE, self._await_fit)
        slot.events.watch_throttled(Change.SCORE | Change.AIDS | Change.OUTCOME, self._show_score)
        slot.events.watch(Change.NOTATION, self._describe_figures)
        scores.want(True)

    def restrict(self, names: frozenset[str] | None) -> None:
        """Show only these figures, as a lesson's step does, or with None all."""
        self._only = names
        self.heading.setVisible(names is None)
        self.status.setVisible(names is None or "status" in names)
        self.score.setVisible(self._offers(_SCORE))
        self._scores.want(names is None or not names.isdisjoint(("score", "notices")))
        self._show()

    def put_below_score(self, panel: QWidget) -> None:
        if self.body.indexOf(panel) < 0:
            self.body.insertWidget(self.body.indexOf(self.score) + 1, panel)

    def _offers(self, figure: str) -> bool:
        return self._only is None or FIGURE_NAMES.get(figure, OWN_FIGURES) in self._only

    def _describe_figures(self) -> None:
        for figure in self.figures.values():
            figure.describe()

    def _show_score(self) -> None:
        scored = self._scores.of(self._slot.document.recipe)
        self.score.show_score(scored, secret=self._aids.conceals("results"))

    def _await_fit(self) -> None:
        if not self._overdue.isActive():
            self._overdue.start()

    def _show_solving(self) -> None:
        if self._slot.awaits_learner:
            self._show()
        elif not self._slot.up_to_date:
            outcome = self._slot.outcome
            self._show_status(_ON_A_SAMPLE if outcome and outcome.sampled else "Solving…", "muted")

    def _show_status(self, text: str, tone: str) -> None:
        self.status.setText(text)
        set_tone(self.status, tone)

    def _show(self) -> None:
        outcome, recipe = self._slot.outcome, self._slot.document.recipe
        if self._slot.awaits_learner:
            outcome = None
        fit = outcome.fit if outcome else None
        if self._slot.up_to_date:
            self._overdue.stop()
        else:
            self._overdue.start()
        if outcome is not None and outcome.sampled:
            self._show_status(_ON_A_SAMPLE, "muted")
        elif outcome is None or outcome.unfinished:
            self._show_status("Solving…", "muted")
        elif fit is None:
            self._show_status("No fit", "error")
        else:
            self._show_status(_status(fit), _STATUSES[fit.status][1])

        secret = self._aids.conceals("results")
        verdicts = outcome.verdicts if outcome else None
        share = f"{100 * len(verdicts.wrong) / verdicts.tested:.1f}%" if verdicts else "–"
        self.test_error.value.setText("?" if secret else share)
        has_tests = self._slot.editor.document.test is not None
        self.test_error.setVisible(has_tests and self._offers("Test error"))
        tip = GAP_TIP if fit and fit.margin else "How the fit ended."
        described(self.status, "Status of the fit", tip)
        texts = _figures(fit, recipe)
        for place, (name, text) in enumerate(texts.items(), self.body.indexOf(self.status) + 1):
            if name not in self.figures:
                self.figures[name] = _Figure(name)
            if self.body.indexOf(figure := self.figures[name]) != place:
                self.body.insertWidget(place, figure)
            figure.value.setText("?" if secret else text)
        for name, figure in self.figures.items():
            figure.setVisible(name in texts and self._offers(name))

"""Which rows to test on, how, and for which class. The page places the button `start`."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from svmstudio.data.table.dataset import NO_LABEL
from svmstudio.gui.dialogs.files import ask_for_table
from svmstudio.gui.dialogs.matching import MatchPreview
from svmstudio.gui.widgets.basic import Choice, control_row, described, labelled, push_button
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.files.matching import for_testing
from svmstudio.session.pages.evaluating import Evaluating

_SHARES = (0.1, 0.2, 0.25, 0.3, 0.5)
_FOLDS = (3, 5, 10)
_PRESENT, _FILE = "present", "file"


class Controls(QWidget):
    def __init__(
        self, editor: Editor, aids: Aiding, evaluating: Evaluating, appearance: Appearance
    ) -> None:
        super().__init__()
        self._appearance = appearance
        self._editor, self._aids, self._evaluating = editor, aids, evaluating
        self.test_rows = described(
            Choice(self._choose_test_rows),
            "Test rows",
            "Rows that no fit and no search may see. They are drawn hollow. This can be undone.",
        )
        self.method = described(
            Choice(evaluating.measure_on),
            "Measure on",
            "Cross-validate while you choose the settings, and keep the test rows for the end.",
        )
        self.positive = described(
            Choice(evaluating.choose_positive),
            "Positive class",
            "The class that precision, recall, F1 and the curves are about, here and in Tune.",
        )
        self.group = described(
            Choice(lambda name: editor.edit_validation({"group": name}, "change the group")),
            "Group",
            "Rows with equal values, such as a patient's, stay together, here and in Tune.",
        )
        self.time = described(
            Choice(lambda name: editor.edit_validation({"time": name}, "change the time order")),
            "Time order",
            "Train on the past and test on what follows, here and in Tune and Compare.",
        )
        self._group_row, self._time_row = labelled("Group", self.group), labelled("Time", self.time)
        self.start = push_button("Evaluate", "Test the present settings.", evaluating.start)
        self.start.setParent(self)  # Shown with none, it would open as a window.
        for choice, letters in (
            (self.test_rows, 12),
            (self.method, 17),
            (self.positive, 6),
            (self.group, 6),
            (self.time, 6),
        ):
            choice.setMinimumContentsLength(letters)
        row = control_row(
            *labelled("Test rows", self.test_rows),
            *labelled("Measure on", self.method),
            *labelled("Positive", self.positive),
            *self._group_row,
            *self._time_row,
        )
        row.addStretch()
        self.setLayout(row)
        editor.events.watch(Change.EVALUATION | Change.PROGRESS | Change.AIDS, self._show)

    def _show(self) -> None:
        evaluating, document = self._evaluating, self._editor.document
        test, report = document.test, evaluating.report
        offers: list[tuple[object, str]] = [(_PRESENT, test.title)] if test else []
        time, rows = document.validation.time, document.dataset
        verb = "Latest" if time else "Hold out"
        offers += [(None, "None"), *((share, f"{verb} {share:.0%}") for share in _SHARES)]
        if time and (
            last := time.last_period(rows.row_ids[(rows.labels != NO_LABEL) & (rows.weights > 0)])
        ):
            offers.append(last)
        if not (document.is_drawing or self._aids.presenting):
            offers.append((_FILE, "A second file…"))
        self.test_rows.offer(offers, test and _PRESENT)
        methods: list[tuple[object, str]] = [(None, "The test rows")] if test else []
        folds = document.validation.folds
        methods += [(each, f"{each}-fold cross-validation") for each in sorted({*_FOLDS, folds})]
        self.method.offer(methods, None if evaluating.request.on_test_rows else folds)
        classes = report.evaluation.classes if report else ()
        chosen = report and classes[document.validation.positive_in(classes)]
        self.positive.offer([(c, c) for c in classes], chosen)
        self.positive.setEnabled(report is not None)
        columns, group = document.source.group_columns, document.validation.group
        self.group.offer(
            [(None, "None"), *((name, name) for name in columns)], group and group.name
        )
        times = [(name, name) for name in document.source.time_columns]
        self.time.offer([(None, "None"), *times], time and time.name)
        # Either rules out the other.
        for row, applies in ((self._group_row, not time), (self._time_row, times and not group)):
            for widget in row:
                widget.setVisible(bool(columns and applies) and not self._aids.presenting)
        idle = not (evaluating.batch.running or evaluating.setting_aside.running)
        self.start.setVisible(idle and (report is None or evaluating.stale))

    def _choose_test_rows(self, choice: float | str | None) -> None:
        if choice is None:
            self._evaluating.drop_test_rows()
        elif isinstance(choice, float):
            self._evaluating.hold_out(choice)
        else:
            ask_for_table(self.window(), "Open a test file", self._preview)
        self._show()

    @cached_property
    def match_preview(self) -> MatchPreview:
        return MatchPreview(self._editor.events, self._appearance, self.window())

    def _preview(self, path: Path) -> None:
        if (table := self._editor.document.source.table) is not None:
            use = partial(self._evaluating.open_test_file, path)
            self.match_preview.matching.start(
                path, for_testing(table, self._editor.dataset.classes), use
            )

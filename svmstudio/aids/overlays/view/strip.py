"""What the overlays have to say, and their few controls, under the canvas."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmstudio.aids.overlays.overlaying import Overlaying
from svmstudio.aids.overlays.settings import Overlays
from svmstudio.aids.shared.machines import machine_names
from svmstudio.aids.shared.view.base import in_a_row
from svmstudio.aids.shared.view.controls import setting_box
from svmstudio.gui.canvas.markers import point_radius
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    described,
    plain_tip,
    push_button,
    set_tone,
)
from svmstudio.gui.widgets.step_aside import offer_of
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_MOST_LINES = 3


class OverlaysStrip(QWidget):
    """A line for each overlay, up to three: its height never depends on a fit."""

    def __init__(self, workspace: Workspace, appearance: Appearance, stage: Stage) -> None:
        super().__init__()
        self._workspace = workspace
        aids = workspace.aids
        self.overlaying = Overlaying(workspace, point_radius)
        self.lines = [ElidedLabel() for _ in range(_MOST_LINES)]
        self.machine = described(
            Choice(lambda machine: aids.adjust(Overlays, machine=machine)),
            "Machine",
            "Draw all the two-class machines, or one with its margins and support vectors.",
        )
        self.machine.setMinimumContentsLength(12)
        tip = "Show where the largest distance from a boundary, not the largest f, would decide."
        self.by_distance = setting_box(aids, Overlays, "by_distance", "By distance", tip)
        self.fold = described(
            Choice(lambda fold: aids.adjust(Overlays, fold=fold)), "Fold", "Which to hold back."
        )
        tip = "Pin the present boundary in place of the old."
        self.pin_again = push_button("Pin again", tip, lambda: aids.pin(workspace.editor.document))
        self.unpin = push_button("Unpin", "Remove the pinned boundary.", lambda: aids.pin(None))
        self.offer = offer_of(SVM, workspace.editor)
        notes = QVBoxLayout()
        notes.setSpacing(0)
        controls = self.offer, self.by_distance, self.machine, self.fold, self.pin_again, self.unpin
        in_a_row((notes, 1), *controls, parent=self).setContentsMargins(8, 0, 8, 2)
        for line in self.lines:
            line.setAccessibleName("What the overlays show")
            notes.addWidget(line)
        stage.add_strip(self)
        workspace.events.watch_throttled(Change.AIDS | Change.SKETCH, self._show_notes)
        workspace.events.watch_throttled(Change.AIDS | Change.SKETCH, self._show_folds)
        workspace.events.watch_throttled(
            Change.AIDS | Change.RECIPE | Change.OUTCOME, self._show_controls
        )

    @property
    def notes(self) -> dict[str, str]:
        return {name: self.overlaying.note(name) for name in self.overlaying.active}

    def _show_notes(self) -> None:
        notes = self.notes
        self.setVisible(bool(notes))
        shares: list[list[str]] = [[name] for name in list(notes)[:_MOST_LINES]]
        for place, name in enumerate(list(notes)[_MOST_LINES:]):
            shares[-1 - place % _MOST_LINES].append(name)
        for line in self.lines[len(shares) :]:
            line.hide()
        for line, names in zip(self.lines, shares, strict=False):
            names.sort(key=lambda name: not self.overlaying.refuses(name))  # Reasons come first.
            drawn = [self.overlaying.drawn(name) for name in names]
            line.setText("   ·   ".join(notes[name] for name in names))
            details = (each.detail for each in drawn if each)
            line.setToolTip(plain_tip(" ".join([line.text(), *details])))
            set_tone(line, "warning" if all(map(self.overlaying.refuses, names)) else "")
            line.show()

    def _show_folds(self) -> None:
        chosen, drawn = self._workspace.aids.chosen[Overlays], self.overlaying.drawn("folds")
        self.fold.setVisible("folds" in chosen.shown)
        # A fold that has no model must not take away the choice of the others.
        count = int(drawn.numbers["folds"]) if drawn else self._workspace.editor.validation.folds
        folds = [(fold, f"Fold {fold + 1}") for fold in range(count)]
        self.fold.offer(folds, chosen.fold if chosen.fold < count else 0)

    def _show_controls(self) -> None:
        workspace, aids = self._workspace, self._workspace.aids
        model = workspace.slot.fit.model if workspace.slot.fit else None
        count = len(model.pairs) if model else 0
        aside = set(filter(self.overlaying.why_aside, self.overlaying.active))
        self.offer.setVisible(bool(aside))
        self.machine.setVisible("machines" in aids.chosen[Overlays].shown - aside)
        self.machine.setEnabled(count > 1)
        against_all = model is not None and model.is_one_vs_all
        self.by_distance.setVisible(against_all and not self.machine.isHidden())
        if not self.machine.isHidden():
            titles = machine_names(model) if model and count > 1 else ()
            chosen = self.overlaying.machine if titles else None
            self.machine.offer([(None, "All machines"), *enumerate(titles)], chosen)
        for button in (self.pin_again, self.unpin):
            button.setVisible(aids.pinned is not None)
        self.pin_again.setEnabled(aids.pinned != workspace.editor.document)

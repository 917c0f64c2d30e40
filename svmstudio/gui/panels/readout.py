"""The model's answer under the cursor."""

import numpy as np

from svmstudio.core.notation import plain
from svmstudio.gui.widgets.basic import ElidedLabel
from svmstudio.session.change import Change
from svmstudio.session.fitting.reading import Reading, signed_distance, space_of
from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.workspace import Workspace

_LIKELIEST = 4


class Readout(ElidedLabel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setAccessibleName("The model at the cursor")
        self.setContentsMargins(10, 0, 0, 0)
        workspace.events.watch(Change.READING | Change.NOTATION, self._show)

    def _show(self) -> None:
        reading = self._workspace.slot.reading
        self.setText("" if reading is None else "      ".join(self._phrases(reading)))

    def _phrases(self, reading: Reading) -> list[str]:
        phrases = [self._subject(reading)]
        if self._workspace.aids.conceals("readout"):
            return phrases  # The hidden fit's f would be taken for the line's.
        slot, fit = self._workspace.slot, self._workspace.slot.fit
        phrases += [f"{slot.name}:"] if slot.has_company else []
        if fit is None or (model := fit.model) is None:
            return phrases
        if reading.f is not None:
            meaning = "" if model.has_margin else f" ({model.f_means})"
            phrases.append(f"f = {reading.f:+.3g}{meaning}")
        phrases.append(f"predicted class: {reading.predicted}")
        if reading.f is not None and (far := signed_distance(reading.f, fit)) is not None:
            phrases.append(plain(r"distance f/‖\w‖ = ") + f"{far:+.3g}{space_of(fit)}")
        if chances := reading.probabilities:
            names = sorted(chances, key=chances.__getitem__, reverse=True)[:_LIKELIEST]
            phrases.append(", ".join(f"P({n}) = {chances[n]:.2f}" for n in chances if n in names))
            # Calibrated probabilities, and a moved threshold, may disagree with the class.
            if model.has_margin or model.threshold:
                by_f = "the threshold on f" if model.threshold else "the sign of f"
                rule = "the machines' scores decide" if reading.f is None else f"{by_f} decides"
                phrases.append(f"({rule} the class, not P)")
        return phrases

    def _subject(self, reading: Reading) -> str:
        if reading.row is not None:
            return f"Row {reading.row.id + 1:,}"
        plane = self._workspace.viewing.plane
        if plane.kind != "slice":
            return "On this plane:"
        return ", ".join(
            f"{axis.title} = {cell_text(axis, axis.snap(np.array([value]))[0], 4)}"
            for axis, value in zip(plane.axes, reading.place, strict=True)
            if axis.title
        )

"""The model's answer under the cursor."""

from svmstudio.gui.widgets import ElidedLabel
from svmstudio.workspace.change import Change
from svmstudio.workspace.reading import Reading
from svmstudio.workspace.workspace import Workspace

_LIKELIEST = 4


class Readout(ElidedLabel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setAccessibleName("The model at the cursor")
        self.setContentsMargins(10, 0, 0, 0)
        workspace.watch(Change.READING, self._show)

    def _show(self) -> None:
        reading = self._workspace.reading
        self.setText("" if reading is None else "      ".join(self._phrases(reading)))

    def _phrases(self, reading: Reading) -> list[str]:
        place = zip(self._workspace.plane.columns, reading.place, strict=False)
        phrases = [", ".join(f"{name} = {_coordinate(value)}" for name, value in place)]
        if reading.f is not None:
            phrases.append(f"f = {reading.f:+.3g}")
        phrases.append(f"predicted class: {reading.predicted}")
        if chances := reading.probabilities:
            names = sorted(chances, key=chances.__getitem__, reverse=True)[:_LIKELIEST]
            rule = "the machines' scores decide" if reading.f is None else "the sign of f decides"
            phrases.append(", ".join(f"P({n}) = {chances[n]:.2f}" for n in chances if n in names))
            phrases.append(f"({rule} the class, not P)")
        return phrases


def _coordinate(value: float) -> str:
    return f"{value:.1f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"

"""The choice of a two-class machine, which Points and Notation share."""

from svmstudio.gui.widgets import Choice, described
from svmstudio.learn.insight.terms import Terms, machine_names
from svmstudio.workspace.workspace import Workspace


class MachineChoice(Choice):
    """Hidden while there is only one machine."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(lambda machine: workspace.aids.adjust("points", machine=machine))
        self._workspace = workspace
        tip = "Many classes take several two-class machines. The class named first has y = +1."
        described(self, "Machine", tip)
        self.setMinimumContentsLength(12)
        self.hide()

    def show_terms(self, terms: Terms | None) -> None:
        fit = self._workspace.fit
        names = machine_names(fit.model) if terms and fit and fit.model else ()
        self.offer(enumerate(names), terms.position if terms else None)
        self.setVisible(len(names) > 1)

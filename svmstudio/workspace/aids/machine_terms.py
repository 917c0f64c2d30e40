"""The way from an Outcome to the Terms of one of its machines."""

from svmstudio.learn.insight.terms import Terms
from svmstudio.learn.result import Fit
from svmstudio.workspace.aids.fitted import Fitted
from svmstudio.workspace.document import Document
from svmstudio.workspace.live import Outcome


def fitted(outcome: Outcome | None) -> tuple[Document, Fit, bool]:
    """The arguments of `machine_terms`, which a redraw does not change. With no model, why not."""
    work = Fitted.with_model(outcome)
    return work.document, work.fit, work.sampled


def machine_terms(document: Document, fit: Fit, sampled: bool, position: int | None = 0) -> Terms:
    """For a worker. If `sampled`, the rows are positions in `document.visible`."""
    return Fitted(document, fit, sampled, settled=True).terms(position)

"""The way from an Outcome to the Terms of one of its machines."""

from svmstudio.errors import SVMStudioError
from svmstudio.learn.insight.terms import Terms, terms_of
from svmstudio.learn.result import Fit
from svmstudio.workspace.document import Document
from svmstudio.workspace.live import Outcome


def fitted(outcome: Outcome | None) -> tuple[Document, Fit, bool]:
    """The arguments of `machine_terms`, which a redraw does not change. With no model, why not."""
    if outcome is None:
        raise SVMStudioError("The model is being fitted.")
    fit = outcome.fit
    if fit is None or fit.model is None:
        reason = fit.notices[0].message if fit and fit.notices else outcome.problem
        raise SVMStudioError(reason or "There is no fit.")
    return outcome.document, fit, outcome.sampled


def machine_terms(document: Document, fit: Fit, sampled: bool, position: int | None = 0) -> Terms:
    """For a worker. If `sampled`, the rows are positions in `document.visible`."""
    learnt_from = document.visible if sampled else document
    return terms_of(learnt_from.training, document.recipe, fit, position)

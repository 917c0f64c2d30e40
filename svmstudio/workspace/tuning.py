"""What the window makes of a finished (C, γ) search."""

from typing import TYPE_CHECKING

from svmstudio.errors import Fix, Notice
from svmstudio.learn.search import SearchResult, search
from svmstudio.workspace.batch import Batch
from svmstudio.workspace.settings import Changes

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace


class Tuning:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.batch: Batch[SearchResult] = workspace.new_batch("search")

    def start(self) -> None:
        workspace = self._workspace
        document = workspace.document

        def finish(result: SearchResult) -> None:
            unchanged = workspace.document == document
            if unchanged:
                workspace.edit_recipe(best_changes(result), "apply the search")
            workspace.remark(*search_notices(result, applied=unchanged))

        self.batch.start(
            "Searching", lambda task: search(document.training, document.recipe, task), finish
        )


def best_changes(result: SearchResult) -> Changes:
    """The Recipe fields that the best cell sets; none if there is no winner."""
    if result.best is None:
        return {}
    gamma = {} if result.best.gamma is None else {"gamma": result.best.gamma}
    return {"C": result.best.C, "budget": None, **gamma}


def describe_best(result: SearchResult) -> str:
    if result.best is None:
        return ""
    gamma = "" if result.best.gamma is None else f", γ = {result.best.gamma:.4g}"
    metric = result.metric.replace("_", " ")
    return f"C = {result.best.C:.4g}{gamma} ({metric} {result.best.score:.3f})"


def search_notices(result: SearchResult, *, applied: bool) -> tuple[Notice, ...]:
    if result.best is None:
        return tuple(result.notices)
    found = (
        f"Best of {len(result.cells)} settings in {result.folds}-fold cross-validation: "
        f"{describe_best(result)}. The winner's score is a little optimistic."
    )
    if applied:
        return Notice("search_applied", found, "info"), *result.notices
    offer = Notice(
        "search_stale",
        f"{found} It was not applied, because you made changes during the search.",
        "info",
        Fix("Apply it anyway", best_changes(result)),
    )
    return offer, *result.notices

"""Sets the model from any one symbol. A margin takes a search for its C."""

from collections.abc import Callable
from functools import partial

from svmstudio.aids.notation.conversions import (
    MARGINS,
    NAMES,
    Symbol,
    as_symbol,
    changes_for,
    norm_for,
)
from svmstudio.aids.notation.margin_search import Unreachable, cost_for_norm
from svmstudio.aids.shared.terms import Terms
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.learners.selection import with_count
from svmstudio.learners.svm.learner import if_svm, svm_of
from svmstudio.session.change import Change
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.jobs.batch import Batch


class Notating:
    """`refusal` says why the last value was not taken, until the next edit."""

    def __init__(self, slot: ModelSlot, on_change: Callable[[], None]) -> None:
        self.refusal = ""
        self.search: Batch[float | str] = slot.events.new_batch("margin search")
        self._slot, self._on_change = slot, on_change
        slot.events.watch(Change.DATA | Change.RECIPE | Change.NOTATION, self._forget)

    def set(self, symbol: Symbol, value: float, terms: Terms | None) -> None:
        """`terms` are of the machine on show."""
        self._forget()
        editor = self._slot.editor
        try:
            if symbol in MARGINS:
                self._find(symbol, value, terms.position if terms else 0)
            else:
                changes = changes_for(symbol, value, svm_of(editor.recipe), terms)
                editor.edit_recipe(changes, f"change {plain(NAMES[symbol])}")
        except SVMStudioError as error:
            self._refuse(str(error))

    def _find(self, symbol: Symbol, value: float, position: int) -> None:
        document, warm = self._slot.editor.document, if_svm(self._slot.fit)
        norm = norm_for(symbol, value)

        def work(task: Task) -> float | str:
            recipe = with_count(document.training, document.recipe, document.validation, task)
            try:
                return cost_for_norm(document.training, recipe, position, norm, warm, task)
            except Unreachable as nearest:
                return _out_of_reach(symbol, value, nearest)
            except SVMStudioError as error:
                return str(error)

        title = f"Searching for the cost that makes {plain(NAMES[symbol])} {value:g}"
        self.search.start(title, work, partial(self._take, symbol))

    def _take(self, symbol: Symbol, found: float | str) -> None:
        if isinstance(found, str):
            self._refuse(found)
        else:
            changes = {"C": float(f"{found:.6g}"), "budget": None}
            self._slot.editor.edit_recipe(changes, f"change {plain(NAMES[symbol])}")

    def _refuse(self, refusal: str) -> None:
        self.refusal = refusal
        self._on_change()

    def _forget(self) -> None:
        self.search.cancel()
        if self.refusal:
            self._refuse("")


def _out_of_reach(symbol: Symbol, value: float, nearest: Unreachable) -> str:
    limit = as_symbol(symbol, nearest.norm)
    if nearest.norm == 0 and nearest.cost > 1:
        return "With this kernel f is constant at every cost: the margin has no width to set."
    where = {
        "hard": "the hard margin",
        "stalled": f"at a cost of {nearest.cost:.2g}, beyond which the solver stalls",
        "end": f"at a cost of {nearest.cost:.2g}, the end of the search",
    }[nearest.why]
    reach = (
        f"from {limit:.5g} ({where}) upwards" if value < limit else f"up to {limit:.5g} ({where})"
    )
    return f"No cost makes {plain(NAMES[symbol])} {value:g}. It can be {reach}."

"""Gives each shown model a slot, the chosen one first."""

from collections.abc import Iterator

from svmstudio.session.document import Document
from svmstudio.session.editor import Editor
from svmstudio.session.fitting.slot import ModelSlot

_PAUSES_FOR_A_QUICK_MODEL = 4


class Slots:
    """A model takes its LiveFit with it from slot to slot, so choosing another refits nothing.

    Slots that are no longer needed are kept, out of use, since canvases hold on to them.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.chosen = ModelSlot(editor, is_chosen=True)
        self.beside: list[ModelSlot] = []
        self._all = [self.chosen]
        self._seat()

    def __iter__(self) -> Iterator[ModelSlot]:
        return iter((self.chosen, *self.beside))

    def __len__(self) -> int:
        return 1 + len(self.beside)

    def follow(self, before: Document, *, elsewhere: bool, jump: bool) -> list[ModelSlot]:
        """Stop the work that the edit has made wrong, and return the slots to refit."""
        was_shown = {entry.id: before.for_model(entry.id) for entry in before.models.shown}
        self._seat()
        outdated = [slot for slot in self if slot.document != was_shown.get(slot.model_id)]
        # They share the cores and the GIL, and one that goes on from its last fit has first call.
        any_resumes = any(slot.document.recipe.learner.is_resumable for slot in outdated)
        for slot in outdated:
            slot.live.pauses = _PAUSES_FOR_A_QUICK_MODEL if any_resumes else (len(outdated) - 1) / 2
            if elsewhere:
                slot.clear()
            elif jump or slot.model_id not in was_shown:
                slot.live.cancel(keep_picture=True)
        return outdated

    def _seat(self) -> None:
        models = self._editor.models
        ids = list(dict.fromkeys([models.chosen, *(entry.id for entry in models.shown)]))
        self._all += [ModelSlot(self._editor, is_chosen=False) for _ in ids[len(self._all) :]]
        kept = {s.model_id: s.live for s in self._all if s.in_use and s.model_id in ids}
        free = [slot.live for slot in self._all if slot.live not in kept.values()]
        # A lone canvas keeps its picture until the next is ready, as for any change of settings.
        for live in free if len(ids) > 1 or kept else free[1:]:
            live.cancel(keep_picture=False)
        for slot, id in zip(self._all, ids, strict=False):
            slot.hold(id, kept.get(id) or free.pop(0))
        for slot in self._all[len(ids) :]:
            slot.hold(None, free.pop(0))
        self.beside = self._all[1 : len(ids)]

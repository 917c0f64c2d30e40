"""The animation that the settings ask for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from svmstudio.workspace.aids.reel import Reel
from svmstudio.workspace.aids.stepping import Stepping
from svmstudio.workspace.aids.sweeping import Sweeping
from svmstudio.workspace.change import Change
from svmstudio.workspace.history import History

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace


class Playing:
    def __init__(self, workspace: "Workspace", on_change: Callable[[], None]) -> None:
        self._workspace = workspace
        self.sweeping = Sweeping(workspace, on_change)
        self.stepping = Stepping(workspace, on_change)

    def start(self) -> None:
        self._workspace.watch(Change.AIDS, self._switch)

    @property
    def reel(self) -> Reel:
        play = self._workspace.aids.chosen.play
        return self.stepping if play and play.subject == "smo" else self.sweeping

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Afterwards the frames played within have left no trace, not even in Undo and Redo."""
        work = self._workspace
        history, original, play = work.history, work.document, work.aids.chosen.play
        work.history = History(original)
        self.sweeping.made = original
        try:
            yield
        finally:
            latest, label = work.document, work.history.undo_label or ""
            own = latest == self.sweeping.made
            if own:
                work.undo()
            work.history = history
            if not own:  # Work in the background has finished, and its edit must stand.
                untouched = latest.recipe == self.sweeping.made.recipe
                work.edit(replace(latest, recipe=original.recipe) if untouched else latest, label)
            elif play and work.aids.chosen.play:
                work.aids.adjust("play", step=play.step)
            work.emit(Change.RECIPE)

    def _switch(self) -> None:
        on = self._workspace.aids.chosen.play is not None
        self.sweeping.set_active(on and self.reel is self.sweeping)
        self.stepping.set_active(on and self.reel is self.stepping)

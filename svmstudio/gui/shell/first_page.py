"""Opens a page for a table that the canvas cannot show whole."""

from svmstudio.gui.runtime.bridge import soon
from svmstudio.gui.shell.window import MainWindow
from svmstudio.session.change import Change


class FirstPage:
    """Evaluate, or Rows if the table is too large to be evaluated unasked.

    A page that the user has opened stays. This one goes again when a drawing is opened.
    """

    def __init__(self, window: MainWindow) -> None:
        self._window, self._workspace = window, window.workspace
        self._opened: str | None = None
        window.workspace.opening.on_table = self._open_soon
        window.drawer.turned.connect(self._forget)
        window.workspace.events.watch(Change.PLANE, self._close, at_once=True)
        self._open_soon()

    def _open_soon(self) -> None:
        soon(self._window, self._open)  # The panels have just had their turn.

    def _open(self) -> None:
        window, work = self._window, self._workspace
        is_wanted = window.arrangement.is_for_a_table and len(work.editor.document.features) > 2
        if is_wanted and window.drawer.current == self._opened:
            window.drawer.open("Evaluate" if window.evaluating.due else "Rows")
            self._opened = window.drawer.current

    def _forget(self) -> None:
        self._opened = None

    def _close(self) -> None:
        if self._opened and self._workspace.editor.document.is_drawing:
            self._window.drawer.open(None)

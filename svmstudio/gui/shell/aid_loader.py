"""Builds each teaching aid when it is first wanted, so that until then it costs nothing."""

from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.shell.aid_page import AidPage
from svmstudio.gui.shell.drawer import Drawer
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.aids.declaration import PageAid, StripAid, declared_aids, why_not
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_FIRST_DIGIT = 4  # of the keys that open the pages


class AidLoader:
    """`strips` has the controls under the canvas. Each shows and hides itself."""

    def __init__(
        self, workspace: Workspace, appearance: Appearance, stage: Stage, drawer: Drawer
    ) -> None:
        self._workspace, self._appearance = workspace, appearance
        self._stage, self._drawer = stage, drawer
        self.strips: dict[str, QWidget] = {}
        self._pages = {aid.title: aid for aid in declared_aids() if isinstance(aid, PageAid)}
        digits = (f"Ctrl+{digit}" for digit in range(_FIRST_DIGIT, 10))
        for aid in self._pages.values():
            build = partial(AidPage, aid, workspace, appearance)
            if aid.keys:
                drawer.add(aid.title, aid.tip, aid.keys, build, before="Rows")
            else:
                drawer.add_mathematics(aid.title, aid.tip, next(digits, ""), build)
        drawer.turned.connect(lambda: workspace.aids.choose(page=drawer.current))
        drawer.enlarge.toggled.connect(self._keep_enlarged)
        workspace.events.watch(Change.AIDS, self._follow)
        drawer.turned.connect(self._offer_pages)
        workspace.events.watch_throttled(Change.RECIPE | Change.PLANE, self._offer_pages)

    def _keep_enlarged(self, enlarged: bool) -> None:
        self._workspace.aids.choose(page=self._drawer.current, enlarged=enlarged)

    def _offer_pages(self) -> None:
        """A page that does not apply is listed only while it is open."""
        document, drawer = self._workspace.editor.document, self._drawer
        drawer.offer_mathematics(
            lambda title: title == drawer.current or not why_not(self._pages[title], document)
        )

    def _follow(self) -> None:
        aids, drawer = self._workspace.aids, self._drawer
        if aids.chosen.page != drawer.current:
            drawer.open(aids.chosen.page if aids.chosen.page in drawer.commands else None)
        drawer.enlarge.setChecked(aids.chosen.enlarged)
        for aid in declared_aids():
            wanted = any(command.is_on(aids) for command in aid.commands)
            if isinstance(aid, StripAid) and wanted and aid.title not in self.strips:
                self.strips[aid.title] = QWidget()  # so that it is built only once
                self._workspace.events.soon(partial(self._build_strip, aid))

    def _build_strip(self, aid: StripAid) -> None:
        self.strips[aid.title] = aid.load(aid.view)(self._workspace, self._appearance, self._stage)

"""Which teaching aids are on, and what they draw. None of it is in the Document."""

from dataclasses import replace
from typing import Any

from svmstudio.session.aids.settings import Aids, AidSettings, Figures
from svmstudio.session.aids.sketch import Shape, Sketch
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.editor import Editor


class Aiding:
    """`pinned` is the Document whose boundary stays on the canvas for comparison.

    While `presenting`, no aid may open a dialog.
    """

    def __init__(self, editor: Editor) -> None:
        self.editor, self._events = editor, editor.events
        self.chosen = Aids()
        self.pinned: Document | None = None
        self.presenting = False
        self.sketches: dict[str, Sketch] = {}
        self._charts: dict[str, tuple[Document, Any]] = {}
        self._source = self.editor.document.source
        self._events.watch(Change.PLANE, self._follow_plane, at_once=True)

    @property
    def shapes(self) -> list[Shape]:
        return [shape for sketch in self.sketches.values() for shape in sketch.shapes]

    @property
    def charts(self) -> dict[str, Any]:
        """The Figures that the pages offer for export, by title, but for outdated ones."""
        now = self.editor.document
        return {title: figure for title, (made, figure) in self._charts.items() if made == now}

    def offer_chart(self, title: str, document: Document, figure: Any) -> None:
        self._charts[title] = document, figure

    def conceals(self, figures: Figures) -> bool:
        return any(figures in settings.conceals for settings in self.chosen.settings.values())

    def choose(self, **changes: Any) -> None:
        """Replace the open `page`, or aids' settings by their keys."""
        self.restore(self.chosen.changed(**changes), self.pinned)

    def adjust(self, kind: type[AidSettings], **changes: Any) -> None:
        """Replace these fields of one aid's settings."""
        self.choose(**{kind.key: replace(self.chosen[kind], **changes)})

    def switch(self, settings: AidSettings, *, on: bool) -> None:
        """Of the aids that are drawn in the fit's place, one ends the other."""
        rivals = self.chosen.settings.items() if on and settings.replaces_fit else ()
        ended = {key: None for key, rival in rivals if rival.replaces_fit}
        self.choose(**{**ended, settings.key: settings if on else None})

    def pin(self, document: Document | None) -> None:
        self.restore(self.chosen, document)

    def restore(self, chosen: Aids, pinned: Document | None) -> None:
        if (chosen, pinned) != (self.chosen, self.pinned):
            self.chosen, self.pinned = chosen, pinned
            self._events.emit(Change.AIDS)

    def present(self, presenting: bool) -> None:
        if presenting != self.presenting:
            self.presenting = presenting
            self._events.emit(Change.AIDS)

    def draw(self, name: str, sketch: Sketch | None) -> None:
        """Put this in place of the sketch of that name."""
        if sketch is not self.sketches.get(name):
            if sketch is None:
                del self.sketches[name]
            else:
                self.sketches[name] = sketch
            self._events.emit(Change.SKETCH)

    def _follow_plane(self) -> None:
        """A pin belongs to its points, and to other draws of the same sample."""
        before, source = self._source, self.editor.document.source
        self._source = source
        redrawn = before.sample and source.sample and before.sample.name == source.sample.name
        if source is not before and not redrawn:
            left = {key: each.for_other_points() for key, each in self.chosen.settings.items()}
            self.restore(self.chosen.changed(**left), None)

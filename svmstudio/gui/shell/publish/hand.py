"""Carries out a step's demo with real mouse events, a little at a time."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QLineEdit, QWidget

from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.core.arrays import Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.data.table.edits import delete_rows, rows_of
from svmstudio.gui.shell.publish.offscreen import Offscreen
from svmstudio.gui.widgets.axes import Axes
from svmstudio.session.geometry.view import Points
from svmstudio.session.lessons.demo import Action

Found = TypeVar("Found", bound=QWidget)
Move = tuple[str, Callable[[], None]]
_FEWEST_FRAMES = 6  # of one drag
_PAST_THE_BOUNDARY = 45  # pixels
_LEFT, _NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


class Hand:
    """`pointer` is the widget that it is on, and the pixel there."""

    def __init__(self, parts: Offscreen) -> None:
        self._parts, self._editor = parts, parts.workspace.editor
        self.pointer: tuple[QWidget, QPointF] | None = None
        self._is_down = False

    def guess(self, attempt: str) -> tuple[Action, ...]:
        """For a step with no demo: a drag if `attempt` speaks of one, and the buttons it names."""
        buttons = [each.text() for each in self._visible(QAbstractButton) if not each.isCheckable()]
        buttons += ["Delete"] * bool(len(self._editor.selection))
        named = {
            name: re.search(rf"[Pp]ress\b[^.]*?(?<!\w)({re.escape(name)})(?!\w)", attempt)
            for name in buttons
        }
        actions = {at.start(1): Action("press", name) for name, at in named.items() if name and at}
        if (at := re.search("drag", attempt, re.IGNORECASE)) and (drag := self._usual_drag()):
            actions[at.start()] = drag
        return tuple(actions[place] for place in sorted(actions))

    def moves(self, actions: tuple[Action, ...], frames: int) -> Iterator[Move]:
        """Each with its caption. The drags share about this many `frames`, or with 0 only jump."""
        strokes = sum(action.verb in ("drag", "point") for action in actions)
        count = frames and max(frames // max(strokes, 1), _FEWEST_FRAMES)
        for action in actions:
            if action.verb == "press":
                yield f"Pressed {action.target}", partial(self._press, action.target)
            elif action.verb == "type":
                yield f"Typed {action.text}", partial(self._type, action)
            elif action.verb == "click":
                yield "Clicked", partial(self._click, action)
            else:
                path: list[QPointF] = []
                caption = "Dragging" if action.verb == "drag" else "Pointing"
                last = max(count, len(action.places))
                for frame in range(1, last + 1):
                    yield caption, partial(self._move, action, path, frame, last)

    def start_of(self, actions: tuple[Action, ...]) -> tuple[QWidget, QPointF] | None:
        """Where it waits, if it begins with a drag."""
        if not actions or actions[0].verb != "drag":
            return None
        widget, pixels = self._pixels(actions[0])
        return widget, QPointF(*pixels[0])

    def lift(self) -> None:
        if self.pointer:
            if self._is_down:
                self._send(QEvent.Type.MouseButtonRelease, *self.pointer)
            QApplication.sendEvent(self.pointer[0], QEvent(QEvent.Type.Leave))
        self.pointer = None

    def _usual_drag(self) -> Action | None:
        canvas, work = self._parts.stage.canvas, self._parts.workspace
        places, scene = canvas.layers.places, canvas.layers.contours.shown
        if not np.isfinite(places).any() or work.viewing.editable_slice() is None:
            return None
        pixels, middle = canvas.to_pixels(places), np.array([canvas.area.center().toTuple()])
        lines = scene.boundaries if scene else ()
        goals = canvas.to_pixels(np.concatenate(lines))[::4] if lines else middle
        selected, own = self._selected(), work.aids.chosen.get(OwnLine)
        if len(selected):
            start = pixels[selected[0]]
        elif own and own.through:
            start, other = canvas.to_pixels(np.array(own.through))
            goals = np.array([start + (other - start)[::-1] * (0.3, -0.3)])
        else:
            gaps = [np.hypot(*(pixels - goal).T) for goal in goals]
            start = pixels[np.nanargmin(np.min(gaps, axis=0))]
        way = goals[np.hypot(*(goals - start).T).argmin()] - start + 1e-6
        room = canvas.area.adjusted(12, 12, -12, -12)
        end = start + way * (1 + _PAST_THE_BOUNDARY / np.hypot(*way))
        end = end.clip(room.topLeft().toTuple(), room.bottomRight().toTuple())
        ends = (canvas.to_plane(QPointF(*pixel)) for pixel in (start, end))
        return Action("drag", places=tuple((x, y) for x, y in ends))

    def _selected(self) -> Indices:
        rows = rows_of(self._editor.document.visible.dataset, self._editor.selection)
        return np.flatnonzero(rows)

    def _visible(self, kind: type[Found]) -> list[Found]:
        parts = self._parts
        roots = [parts.drawer, *parts.strips, *parts.panels, parts.stage.grid]
        return [each for root in roots for each in root.findChildren(kind) if each.isVisible()]

    def _find(self, kind: type[Found], name: str) -> Found:
        names: dict[str, Found] = {}
        for widget in self._visible(kind):
            # A spin box has the name, and the field within it takes the typing.
            owner = widget.parent()
            named = owner if isinstance(owner, QAbstractSpinBox) else widget
            names.setdefault(named.accessibleName(), widget)
            if isinstance(widget, QAbstractButton):
                names.setdefault(widget.text().replace("&", ""), widget)
        for known in (name, *names):
            if known in names and known.startswith(name):
                return names[known]
        offered = ", ".join(quote(each) for each in names if each) or "nothing of the kind"
        raise SVMStudioError(f"Its demo names {quote(name)}, but the step has {offered}.")

    def _press(self, name: str) -> None:
        self.lift()
        if name == "Delete":
            rest = delete_rows(self._editor.dataset, self._editor.selection)
            self._editor.edit_data(rest, "delete points")
        else:
            self._find(QAbstractButton, name).click()

    def _type(self, action: Action) -> None:
        self.lift()
        field = self._find(QLineEdit, action.target)
        field.selectAll()
        field.insert(action.text)
        enter = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
        owner = field.parent()
        QApplication.sendEvent(owner if isinstance(owner, QAbstractSpinBox) else field, enter)

    def _pixels(self, action: Action) -> tuple[QWidget, Points]:
        canvas = self._parts.stage.canvas
        widget = self._find(QWidget, action.target) if action.target else canvas
        places = np.array(action.places)
        if action.from_selected:
            if not len(selected := self._selected()):
                raise SVMStudioError("Its demo starts at the selected point, but there is none.")
            places = np.vstack([canvas.layers.places[selected[0]], places])
        if not isinstance(widget, Axes):
            return widget, places * widget.size().toTuple()
        box = widget.box
        return widget, np.array([box.mapViewToScene(QPointF(*at)).toTuple() for at in places])

    def _click(self, action: Action) -> None:
        self.lift()
        widget, pixels = self._pixels(action)
        for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
            self._send(kind, widget, QPointF(*pixels[0]))

    def _move(self, action: Action, path: list[QPointF], frame: int, count: int) -> None:
        if frame == 1:
            self.lift()
            widget, pixels = self._pixels(action)
            # Each place is reached in a frame of its own, since the step's words may be about it.
            corners = np.linspace(0, count, len(pixels)).round()
            across, up = (np.interp(range(count + 1), corners, each) for each in pixels.T)
            path[:] = map(QPointF, across, up)
            self._send(QEvent.Type.MouseMove, widget, path[0])
            if action.verb == "drag":
                self._send(QEvent.Type.MouseButtonPress, widget, path[0])
                self._editor.end_drag()  # so that each frame has a final fit, and not a draft
        assert self.pointer
        self._send(QEvent.Type.MouseMove, self.pointer[0], path[frame])
        if frame == count and self._is_down:
            self._send(QEvent.Type.MouseButtonRelease, *self.pointer)

    def _send(self, kind: QEvent.Type, widget: QWidget, pixel: QPointF) -> None:
        is_move = kind == QEvent.Type.MouseMove
        self._is_down = self._is_down if is_move else kind == QEvent.Type.MouseButtonPress
        self.pointer = widget, pixel
        buttons = _NONE if is_move else _LEFT, _LEFT if self._is_down else _NONE
        target = widget.viewport() if isinstance(widget, Axes) else widget
        where = pixel, target.mapToGlobal(pixel)
        event = QMouseEvent(kind, *where, *buttons, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(target, event)

"""Goes through a lesson, works each step's controls, and keeps a frame of every setting."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmstudio.core import notation
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Part, Task
from svmstudio.gui.canvas.canvas import Canvas
from svmstudio.gui.shell.aid_page import AidPage
from svmstudio.gui.shell.publish.controls import Control, find_controls, plan, plan_draft
from svmstudio.gui.shell.publish.hand import Hand
from svmstudio.gui.shell.publish.offscreen import Offscreen, offscreen
from svmstudio.gui.shell.publish.packing import Json, Pool
from svmstudio.gui.shell.publish.plots import PlotWriter, key_entry
from svmstudio.gui.shell.publish.readings import readings
from svmstudio.gui.shell.publish.widgets import TreeWriter, pointer_share
from svmstudio.gui.shell.publish.words import step_words
from svmstudio.gui.widgets.theme import LIGHT
from svmstudio.session.lessons.demo import read_demo
from svmstudio.session.project.snapshot import Lesson, Step
from svmstudio.session.views.captions import describe_figure

# How many settings of several controls together are recorded: by the rows, and with a page open.
_MOST_FRAMES = ((500, 170), (5000, 50), (2**63, 25))
_FEWEST_FRAMES = 25
_MOST_WITH_A_PAGE = 50
_PICTURE_BYTES = 2_000_000  # about, for all of a lesson's pictures together
_MOST_DRAG_FRAMES = 24
_START = "Start"


def record(lesson: Lesson, symbols: notation.Notation, draft: bool, task: Task) -> list[str]:
    """Each step, packed. For a process of its own. A `draft` has only a few frames of each."""
    notation.use(symbols)
    steps: list[str] = []
    count = len(lesson.steps)
    allowance = _PICTURE_BYTES / max(sum(bool(step.state.aids.page) for step in lesson.steps), 1)
    with offscreen(replace(lesson, steps=tuple(map(_with_all_layers, lesson.steps)))) as parts:
        for position, step in enumerate(lesson.steps):
            share = Part(task, lambda done, _: task.report((len(steps) + done) / count))
            try:
                steps.append(_Recorder(parts, position, step, allowance, draft).record(share))
            except SVMStudioError as error:
                which = f"Step {position + 1}" if count > 1 else "The picture"
                raise SVMStudioError(f"{which} cannot be published. {error}") from None
    return steps


def _with_all_layers(step: Step) -> Step:
    """The page hides them, so that the reader can bring them back."""
    look = replace(step.state.look, hidden=frozenset())
    return replace(step, state=replace(step.state, look=look))


class _Recorder:
    def __init__(
        self, parts: Offscreen, position: int, step: Step, allowance: float, draft: bool
    ) -> None:
        """`allowance` is the bytes that its pictures may take."""
        self._parts, self._position, self._step = parts, position, step
        self._draft = draft
        self._work, self._pool, self._hand = parts.workspace, Pool(), Hand(parts)
        parts.show_step(position)
        self._most = next(n for rows, n in _MOST_FRAMES if len(self._work.editor.dataset) <= rows)
        self._most = max(self._most // len(self._work.slots), _FEWEST_FRAMES)
        if parts.page:
            trial = TreeWriter(Pool(), {})
            trial.write(parts.page)
            affordable = int(allowance / max(trial.picture_bytes, 1))
            self._most = min(self._most, _MOST_WITH_A_PAGE, affordable)
        self._controls = [*self._find_controls()]
        numbers = {each.widget: n for n, each in enumerate(self._controls) if each.widget}
        self._trees = TreeWriter(self._pool, numbers)

    def record(self, task: Task) -> str:
        controls, step = self._controls, self._step
        settings = plan_draft(controls) if self._draft else plan(controls, self._most)
        now = {control: control.first for control in controls}
        frames = {self._key(now): self._frame(now)}
        for done, wanted in enumerate(settings):
            task.report(done / len(settings))
            if self._key(wanted) not in frames:
                self._go(now, wanted)
                now, frames[self._key(wanted)] = wanted, self._frame(wanted)
        self._hand.lift()
        return self._pool.packed(
            step_words(step)
            | {
                "hidden": sorted(step.state.look.hidden),
                "controls": [control.description for control in controls],
                "settings": [*frames],
                "frames": [*frames.values()],
            }
        )

    def _key(self, setting: dict[Control, str]) -> tuple[int, ...]:
        return tuple(control.stops.index(stop) for control, stop in setting.items())

    def _find_controls(self) -> Iterator[Control]:
        """The model's come first, and the demo last: it is played from wherever they lead."""
        parts, step = self._parts, self._step
        words = f"{step.attempt} {step.exercise.prompt if step.exercise else ''}"
        for root in parts.panels:
            yield from find_controls(root, words)
        aids = [each for strip in parts.strips for each in find_controls(strip, words, plays=True)]
        if isinstance(parts.page, AidPage):
            aids += find_controls(parts.page, words)
        for control in aids:
            control.is_central = control.name.casefold() in words.casefold()
            yield control
        actions = read_demo(step.demo) if step.demo.strip() else self._hand.guess(step.attempt)
        self._start = self._hand.start_of(actions)
        frames = _MOST_DRAG_FRAMES // min(len(self._work.slots), 2)
        made = self._hand.moves(actions, 0 if self._draft else min(frames, 2 * self._most // 3))
        moves = {f"{number} {text}": move for number, (text, move) in enumerate(made)}
        if moves:
            name = f"Recorded: {', '.join(dict.fromkeys(each.words for each in actions))}"
            yield Control(
                "demo", name, "", [_START, *moves], lambda to: moves[to](), lambda: _START
            )

    def _go(self, now: dict[Control, str], wanted: dict[Control, str]) -> None:
        """Only a step along one slider or the demo goes on from the last frame."""
        changed = [control for control in wanted if wanted[control] != now[control]]
        later = self._controls[self._controls.index(changed[0]) + 1 :]
        is_untouched = all(now[control] == control.first for control in later)
        if len(changed) > 1 or not is_untouched or changed[0].kind in ("choice", "check"):
            self._hand.lift()
            self._parts.show_step(self._position)
            changed = [control for control in wanted if wanted[control] != control.first]
        for control in changed:
            if control.widget is None or control.widget.isVisible():
                control.go(wanted[control])
                self._parts.settle()

    def _frame(self, setting: dict[Control, str]) -> Json:
        is_at_start = any(each.kind == "demo" and stop == _START for each, stop in setting.items())
        parts, work, pool, trees = self._parts, self._work, self._pool, self._trees
        trees.pointer = self._hand.pointer or (self._start if is_at_start else None)
        canvases = [] if parts.page and work.aids.chosen.enlarged else parts.stage.grid.shown
        own = {getattr(s, "title", "") for each in canvases for s in each.layers.structure.shapes}
        undrawable = int(np.isnan(parts.stage.canvas.layers.places).any(axis=1).sum())
        frame = {
            "canvases": [*map(self._canvas, canvases)],
            "caption": describe_figure(work.slot, work.viewing, undrawable),
            "key": pool.add([key_entry(entry, own) for entry in parts.stage.legend.key(LIGHT)]),
            "values": [control.read() for control in self._controls],
            "desk": [*map(trees.write, parts.panels)],
            "strips": [*map(trees.write, parts.strips)],
            "pageTitle": parts.drawer.current,
            "page": trees.write(parts.page),
            "notices": [(notice.level, notice.message) for notice in self._notices()],
        }
        return pool.add(frame)

    def _canvas(self, canvas: Canvas) -> Json:
        work, slot, writer = self._work, canvas.slot, PlotWriter(canvas, self._pool)
        plot = writer.write(canvas.layers)
        if not work.aids.conceals("readout"):
            plot["readings"] = self._pool.add(
                readings(canvas, work.viewing.plane, writer, self._pool)
            )
        if slot.has_company:
            title = next(each for each in self._parts.stage.grid.titles if each.slot is slot)
            plot |= {"heading": [*filter(None, title.lines)], "chosen": slot.is_chosen}
            plot["score"] = title.score
        if (pointer := self._trees.pointer) and pointer[0] is canvas:
            plot["pointer"] = pointer_share(*pointer)
        return plot | {"banner": canvas.banner.text() if canvas.banner.isVisible() else ""}

    def _notices(self) -> list[Notice]:
        """Only the fit's: those on the table may quote columns that the model does not use."""
        slot = self._work.slot
        notices = [*(slot.fit.notices if slot.fit else ()), *slot.diagnosis.notices]
        refusals = [each for each in self._work.events.remarks if each.code == "refused"]
        return [*refusals, *(notices if "notices" in self._step.controls else ())]

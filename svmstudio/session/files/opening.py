"""Reads files and pasted cells in the background, and opens them or offers a preview."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from svmstudio.core.errors import Fix, Notice, Refusal, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.read.files import read_file, read_label_file, read_text
from svmstudio.data.read.grid import unique_names
from svmstudio.data.read.options import ReadOptions, Role
from svmstudio.data.read.roles.guess import NOT_CLASSES, TOO_MANY_CLASSES
from svmstudio.data.read.roles.quantities import needs_cutting
from svmstudio.data.read.table import Table, TooManyClasses
from svmstudio.data.samples.real import REAL_SAMPLES
from svmstudio.data.table.dataset import Kind
from svmstudio.data.table.question import Question
from svmstudio.session.change import Change
from svmstudio.session.document import Document, from_table
from svmstudio.session.editor import Editor
from svmstudio.session.files.catalogue import is_shipped
from svmstudio.session.files.recent import Recent
from svmstudio.session.files.saved_file import digest_of
from svmstudio.session.jobs.batch import Batch
from svmstudio.session.project.snapshot import Snapshot, is_project

# These change how cells are spelt, but not which columns there are.
_SPELLING = {"decimal", "missing", "text_missing", "day_first"}


@dataclass(frozen=True, eq=False)
class Preview:
    """An attempt to read a file, or pasted text. `asked` holds only the user's own choices.

    With a `problem`, `table` is the last one that could be read, if there was any.
    `kept` has the settings to go on with, when the open table is read again. A `stored` table
    came in a project, and has no file to be read from. While `shaping`, only the open table's
    question is shown. `label_columns` are those of the second file with the labels.
    """

    origin: Path | str
    asked: ReadOptions = field(default_factory=ReadOptions)
    table: Table | None = None
    problem: str | None = None
    kept: Document | None = None
    stored: bool = False
    shaping: bool = False
    fix: Fix | None = None
    label_columns: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.origin.name if isinstance(self.origin, Path) else "Pasted cells"

    @property
    def refusal(self) -> str | None:
        """Why it is not opened unasked. From the preview, a table may open without its label."""
        notices = self.table.notices if self.table else ()
        return self.problem or next(
            (n.message for n in notices if n.code == TOO_MANY_CLASSES), None
        )

    def read(self, task: Task) -> Table:
        if isinstance(self.origin, Path):
            return read_file(self.origin, self.asked, task)
        return read_text(self.origin, self.asked, task)

    def attempt(self, make: Callable[[], Table]) -> "Preview":
        try:
            return replace(self, table=make(), problem=None, fix=None)
        except TooManyClasses as refusal:
            return replace(self, table=refusal.table, problem=None, fix=refusal.fix)
        except SVMStudioError as refusal:
            fix = refusal.fix if isinstance(refusal, Refusal) else None
            return replace(self, problem=str(refusal), fix=fix)

    def with_label_columns(self, task: Task) -> "Preview":
        header: tuple[str, ...] = ()
        if self.asked.labels is not None:
            with suppress(SVMStudioError):  # Reading the table will say why.
                header = read_label_file(self.asked.labels, len(self.table or ()), task).header
        return replace(self, label_columns=unique_names(header)[0])

    def opened(self) -> "tuple[Preview, Document | None]":
        if self.table is None or self.problem:
            return self, None
        try:
            return self, from_table(self.table, self.title, self.kept)
        except SVMStudioError as refusal:
            return replace(self, problem=str(refusal)), None


class Previewing(Protocol):
    """What a preview's dialog can ask for."""

    batch: Batch[Any]

    def revise(self, **changes: Any) -> None: ...
    def guess_again(self) -> None: ...
    def accept(self) -> None: ...
    def dismiss(self) -> None: ...


class Opening:
    """`preview` is what the import preview shows. Until it is accepted, the work is untouched.

    `on_table` is called when a table has been opened, but not read again or opened in a project.
    """

    def __init__(
        self,
        editor: Editor,
        recent: Recent,
        on_project: Callable[[Snapshot, Path, bytes | None], None],
    ) -> None:
        self._editor, self._events = editor, editor.events
        self.recent, self._on_project = recent, on_project
        self.batch: Batch[Any] = editor.loading
        self.preview: Preview | None = None
        self.complaint: str | None = None  # about an option that could not be taken
        self.on_table: Callable[[], None] = lambda: None
        self._pending: Preview | None = None
        self._refused: tuple[Preview, Document] | None = None
        self._origins: WeakKeyDictionary[Table, Preview] = WeakKeyDictionary()
        editor.offer_cut = self.shape
        self._events.watch(Change.PLANE, self._follow_source)

    @property
    def path(self) -> Path | None:
        """The file that the open table was read from, unless it was pasted or in a project."""
        current = self._of_open_table()
        return current.origin if current and isinstance(current.origin, Path) else None

    def open_file(
        self, path: Path, *, preview: bool = False, then: Callable[[], None] | None = None
    ) -> None:
        """`then` is called once the file has opened as a project."""
        self._load(Preview(path), preview, then)

    def open_text(self, text: str) -> None:
        self._load(Preview(text), False)

    def open_real_sample(self, title: str) -> None:
        def load(task: Task) -> Document:
            return from_table(REAL_SAMPLES[title].table(), title)

        self._show(None)
        self.batch.start(f"Reading {title}", load, self._editor.open)

    def choose_label(self, name: str) -> None:
        if (current := self._of_any_open_table()) and (table := current.table):
            current = replace(current, asked=current.asked.with_role([name], "label"))
            self.batch.start(
                f"Reading {current.title}",
                lambda task: current.attempt(lambda: table.with_label(name)).opened(),
                lambda result: self._finish(*result),
            )

    def shape(self, cut: str | None = None) -> None:
        """Preview the open table's question, perhaps with the column `cut` at its median.

        If a file has just been refused for that column, it is that file which is previewed.
        """
        refused, document = self._refused or (None, None)
        if cut and refused and document is self._editor.document and refused.kept is None:
            self.preview = refused
        elif current := self._of_any_open_table():
            self.preview = replace(current, shaping=True)
        else:
            return
        self.complaint = None
        if cut is None:
            self.reshape(lambda question: question)  # A project does not count dropped classes.
        else:
            self.cut(cut)
        self._events.emit(Change.IMPORT)

    # The preview

    def review(self) -> bool:
        """Preview what was just refused, or else the open table. False if there is neither."""
        if self._refused and self._refused[1] is self._editor.document:
            self._show(self._refused[0])
        elif self.preview or (current := self._of_open_table(all_columns=True)):
            self._show(self.preview or current)
        return self.preview is not None

    def revise(self, **changes: Any) -> None:
        """Read again with these ReadOptions. The guesses that rested on them are made anew."""
        if (asked := self._asked) is not None:
            if changes.keys() <= _SPELLING:
                changes |= {"kinds": asked.kinds, "roles": asked.roles, "target": asked.target}
            try:
                self._read_again(asked.revised(**changes))
            except SVMStudioError as error:
                self._show(self.preview, f"Not changed: {error}")

    def guess_again(self) -> None:
        self._read_again(ReadOptions())

    def set_kind(self, names: Sequence[str], kind: Kind) -> None:
        if (asked := self._with_label_settled()) is not None:
            self._read_again(replace(asked, kinds={**asked.kinds, **dict.fromkeys(names, kind)}))

    def set_role(self, names: Sequence[str], role: Role) -> None:
        if (asked := self._with_label_settled()) is not None:
            self._read_again(asked.with_role(names, role), same_cells=True)

    def set_label(self, name: str) -> None:
        """A quantity is cut at its median."""
        typed = self.preview.table.reading.typed if self.preview and self.preview.table else ()
        if any(each.column.name == name and needs_cutting(each) for each in typed):
            self.cut(name)
        else:
            self.set_role([name], "label")

    def cut(self, name: str) -> None:
        if (asked := self._asked) is not None:
            asked = asked.with_role([name], "label")
            self._ask(replace(asked, question=asked.question.with_cuts("median")))

    def reshape(self, change: Callable[[Question], Question]) -> None:
        if not (self.preview and self.preview.table and (asked := self._with_label_settled())):
            return
        try:
            question = change(asked.question)
        except SVMStudioError as error:
            self._show(self.preview, f"Not changed: {error}")
            return
        if question.cuts == "median" and (question.merged or question.dropped):
            # Those classes are named after the median, which other rows would move.
            question = replace(question, cuts=self.preview.table.options.question.cuts)
        self._ask(replace(asked, question=question))

    def accept(self) -> None:
        if (preview := self.preview) and not preview.problem and not self.batch.running:
            if preview.shaping:
                if (current := self._of_any_open_table()) is None or _is_same(preview, current):
                    self.dismiss()
                    return
                preview = replace(preview, kept=current.kept)  # The model may have been changed.
            self._pending = preview
            self.batch.start(
                f"Opening {preview.title}",
                lambda task: preview.opened(),
                lambda result: self._finish(*result) if result[1] else self._show(result[0]),
            )

    def dismiss(self) -> None:
        if self.preview:
            self.batch.cancel()
            self._show(None)

    @property
    def _asked(self) -> ReadOptions | None:
        """A change that is still being read counts, so that quick changes add up."""
        latest = self._pending if self.batch.running and self.preview else self.preview
        return latest.asked if latest else None

    def _with_label_settled(self) -> ReadOptions | None:
        """Changing one column must not move the label to another."""
        asked, shown = self._asked, self.preview
        if asked and shown and shown.table and not shown.problem and asked is shown.asked:
            return replace(asked, target=shown.table.options.target)
        return asked

    def _ask(self, asked: ReadOptions) -> None:
        """Another question of the same cells. One that cannot be answered is not taken."""
        before = self.preview

        def show(found: Preview) -> None:
            notices = found.table.notices if found.table else ()
            problem = found.problem or next(
                (n.message for n in notices if n.code == NOT_CLASSES), ""
            )
            if problem and before and not before.problem:
                self._show(before, f"Not changed: {problem}")
            else:
                self._show(found)

        self._read_again(asked, same_cells=True, then=show)

    def _read_again(
        self,
        asked: ReadOptions,
        *,
        same_cells: bool = False,
        then: Callable[[Preview], None] | None = None,
    ) -> None:
        if (shown := self.preview) is None:
            return
        is_current = shown.stored or not (self.batch.running or shown.problem)
        table = shown.table if same_cells and is_current else None
        self._pending = wanted = replace(shown, asked=asked)

        def read(task: Task) -> Preview:
            if table is not None:
                return wanted.attempt(lambda: table.with_roles(asked))
            return wanted.with_label_columns(task).attempt(lambda: wanted.read(task))

        self.batch.start(f"Reading {wanted.title}", read, then or self._show)

    def _of_any_open_table(self) -> Preview | None:
        """Even of one that has no file to be read from."""
        document = self._editor.document
        if (table := document.source.table) is None:
            return None
        title, asked = Path(document.source.title), table.reading.options
        return self._of_open_table() or Preview(title, asked, table, kept=document, stored=True)

    def _of_open_table(self, *, all_columns: bool = False) -> Preview | None:
        kept = self._editor.document
        if (table := kept.source.table) is None or table not in self._origins:
            return None
        if all_columns:
            kept = kept.with_recipe(replace(kept.recipe, features=None))
        return replace(self._origins[table], table=table, kept=kept)

    def _load(
        self, wanted: Preview, always_preview: bool, then: Callable[[], None] | None = None
    ) -> None:
        origin, digest = wanted.origin, None

        def read(task: Task) -> tuple[Preview, Document | None] | Snapshot:
            nonlocal digest
            if isinstance(origin, Path) and is_project(origin):
                from svmstudio.session.project.file import read_project

                digest = digest_of(origin)  # First, so that a save in between counts as a change.
                return read_project(origin)
            found = wanted.attempt(lambda: wanted.read(task))
            if found.problem and not _has_content(found.origin):
                raise SVMStudioError(found.problem)  # No option can cure this.
            if always_preview or (found.table is not None and found.table.doubtful):
                return found, None
            return found.opened()

        def finish(result: tuple[Preview, Document | None] | Snapshot) -> None:
            if isinstance(result, Snapshot):
                self._on_project(result, Path(origin), digest)
                if not is_shipped(Path(origin)):
                    self.recent.add(Path(origin))
                if then is not None:
                    then()
            elif always_preview:
                self._show(result[0])
            else:
                self._finish(*result)

        self._refused = None
        self._show(None)
        self.batch.start(f"Reading {wanted.title}", read, finish)

    def _finish(self, found: Preview, document: Document | None) -> None:
        if document is not None and found.table is not None:
            if not found.stored:
                self._origins[found.table] = replace(found, table=None, kept=None, shaping=False)
                if isinstance(found.origin, Path):
                    self.recent.add(found.origin)
            self._refused = None
            self._show(None)
            self._editor.open(document, step="change the classes and rows" * found.shaping)
            if found.kept is None:
                self.on_table()
        elif found.refusal:
            self._refused = None if found.stored else (found, self._editor.document)
            hint = "" if found.stored else " File ▸ Import options can read it another way."
            self._events.remark(Notice("refused", found.refusal + hint, "error", found.fix))
            self._events.emit(Change.RECIPE)  # so that controls go back to the values that stand
        else:
            self._show(found)

    def _follow_source(self) -> None:
        """A question belongs to the table that it was asked of, which Undo may take away."""
        kept = self.preview.kept if self.preview and self.preview.shaping else None
        if kept and kept.source is not self._editor.document.source:
            self.dismiss()

    def _show(self, preview: Preview | None, complaint: str | None = None) -> None:
        self.preview, self.complaint = preview, complaint
        self._events.emit(Change.IMPORT)


def _is_same(one: Preview, other: Preview) -> bool:
    return bool(one.table and other.table and one.table.options == other.table.options)


def _has_content(origin: Path | str) -> bool:
    try:
        return isinstance(origin, str) or (origin.is_file() and origin.stat().st_size > 0)
    except OSError:
        return False

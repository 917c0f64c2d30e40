"""Reads files and pasted cells in the background, and opens them or offers a preview."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.read.files import read_file, read_text
from svmstudio.data.read.options import ReadOptions, Role
from svmstudio.data.read.roles.guess import TOO_MANY_CLASSES
from svmstudio.data.read.table import Table, TooManyClasses
from svmstudio.data.samples.real import REAL_SAMPLES
from svmstudio.data.table.dataset import Kind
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
    came in a project, and has no file to be read from.
    """

    origin: Path | str
    asked: ReadOptions = field(default_factory=ReadOptions)
    table: Table | None = None
    problem: str | None = None
    kept: Document | None = None
    stored: bool = False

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
            return replace(self, table=make(), problem=None)
        except TooManyClasses as refusal:
            return replace(self, table=refusal.table, problem=None)
        except SVMStudioError as refusal:
            return replace(self, problem=str(refusal))

    def opened(self) -> "tuple[Preview, Document | None]":
        if self.table is None or self.problem:
            return self, None
        try:
            return self, from_table(self.table, self.title, self.kept)
        except SVMStudioError as refusal:
            return replace(self, problem=str(refusal)), None


class Opening:
    """`preview` is what the import preview shows. Until it is accepted, the work is untouched."""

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
        self._pending: Preview | None = None
        self._refused: tuple[Preview, Document] | None = None
        self._origins: WeakKeyDictionary[Table, Preview] = WeakKeyDictionary()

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
        document = self._editor.document
        if (table := document.source.table) is not None:
            current = self._of_open_table() or Preview(
                Path(document.source.title), table=table, kept=document, stored=True
            )
            current = replace(current, asked=current.asked.with_role([name], "label"))
            self.batch.start(
                f"Reading {current.title}",
                lambda task: current.attempt(lambda: table.with_label(name)).opened(),
                lambda result: self._finish(*result),
            )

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
        if self.preview and (asked := self._with_label_settled()) is not None:
            is_current = not (self.batch.running or self.preview.problem)
            self._read_again(
                asked.with_role(names, role), self.preview.table if is_current else None
            )

    def accept(self) -> None:
        if (preview := self.preview) and not preview.problem and not self.batch.running:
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

    def _read_again(self, asked: ReadOptions, same_cells: Table | None = None) -> None:
        if self.preview is None:
            return
        self._pending = wanted = replace(self.preview, asked=asked)

        def read(task: Task) -> Preview:
            return wanted.attempt(
                lambda: wanted.read(task) if same_cells is None else same_cells.with_roles(asked)
            )

        self.batch.start(f"Reading {wanted.title}", read, self._show)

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
                self._origins[found.table] = replace(found, table=None, kept=None)
                if isinstance(found.origin, Path):
                    self.recent.add(found.origin)
            self._refused = None
            self._show(None)
            self._editor.open(document)
        elif found.refusal and found.stored:
            self._events.report(SVMStudioError(found.refusal))
        elif found.refusal:
            self._refused = (found, self._editor.document)
            message = f"{found.refusal} File ▸ Import options can read it another way."
            self._events.remark(Notice("refused", message, "error"))
            self._events.emit(Change.RECIPE)  # so that controls go back to the values that stand
        else:
            self._show(found)

    def _show(self, preview: Preview | None, complaint: str | None = None) -> None:
        self.preview, self.complaint = preview, complaint
        self._events.emit(Change.IMPORT)


def _has_content(origin: Path | str) -> bool:
    try:
        return isinstance(origin, str) or (origin.is_file() and origin.stat().st_size > 0)
    except OSError:
        return False

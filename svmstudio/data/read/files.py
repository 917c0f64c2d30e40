"""Reading a table from a file or the clipboard.

The steps: source (bytes) → decode (lines) → a format (a grid of cells as typed) → interpret
(columns with kinds) → table (roles and labels). Each works in small pieces, so that a worker
thread can be cancelled and never holds up the window.
"""

from dataclasses import replace
from pathlib import Path

from svmstudio.core.errors import SVMStudioError, cannot_read
from svmstudio.core.tasks import Task
from svmstudio.data.read.cells.date_order import share_date_order
from svmstudio.data.read.cells.interpret import interpret
from svmstudio.data.read.cells.joining import join_spellings
from svmstudio.data.read.decode import decode
from svmstudio.data.read.formats.arff import read_arff
from svmstudio.data.read.formats.delimited import read_delimited
from svmstudio.data.read.formats.excel import read_excel
from svmstudio.data.read.formats.libsvm import read_libsvm
from svmstudio.data.read.formats.parquet import MAGIC, read_parquet
from svmstudio.data.read.formats.sniff import guess_format
from svmstudio.data.read.grid import Grid, unique_names
from svmstudio.data.read.label_file import starts_with_names, with_labels
from svmstudio.data.read.matching import match_grid
from svmstudio.data.read.options import LabelFile, ReadOptions
from svmstudio.data.read.roles.guess import TOO_MANY_CLASSES
from svmstudio.data.read.source import Source
from svmstudio.data.read.table import Table, TooManyClasses
from svmstudio.data.table.question import Question
from svmstudio.data.table.stored_rows import Holding

_TEXT_READERS = {"delimited": read_delimited, "arff": read_arff}
_SPLITTING_SHARE = 0.6


def read_file(
    path: str | Path, options: ReadOptions | None = None, task: Task | None = None
) -> Table:
    """Read any supported format, judged by content. Raises SVMStudioError with the cause."""
    task = task or Task()
    return _table(labelled(read_grid(Path(path), options or ReadOptions(), task), task), task)


def read_text(text: str, options: ReadOptions | None = None, task: Task | None = None) -> Table:
    """Read pasted text, such as cells copied from a spreadsheet."""
    task = task or Task()
    if not text or text.isspace():
        raise SVMStudioError("There is no text to read.")
    source = Source.of_bytes(text.encode("utf-8", "replace"), task)
    grid = _grid(source, replace(options or ReadOptions(), encoding="utf-8"), task)
    return _table(labelled(grid, task), task)


def read_like(
    path: str | Path, training: Table, options: ReadOptions | None = None, task: Task | None = None
) -> Table:
    """Read a test file with the label, columns, kinds, cuts and merged classes of `training`.

    How the file is written (format, encoding, separator, …) is guessed anew or set in `options`,
    as are its own labels and conditions. With no `options` it has the training table's conditions.
    """
    task = task or Task()
    options = options or ReadOptions(question=Question(training.options.question.where))
    grid = read_grid(Path(path), options, task, training.holding)
    return table_like(labelled(grid, task), training, task)


def table_like(grid: Grid, training: Table, task: Task) -> Table:
    return _table(match_grid(grid, training), task, for_training=False)


def read_grid(path: Path, options: ReadOptions, task: Task, like: Holding | None = None) -> Grid:
    """The file's cells as typed. A later LIBSVM file is held `like` the training file."""
    try:
        grid = _grid(Source.of_path(path, task), options, task, like)
    except OSError as error:
        raise cannot_read(path, error) from None
    if like in ("sparse", "kernel") and grid.options.format != "libsvm":
        raise SVMStudioError("The training file is in LIBSVM's format, and this one must be too.")
    if not options.renamed:
        return grid
    names = unique_names(grid.header)[0]
    return replace(grid, header=tuple(options.renamed.get(name, name) for name in names))


def labelled(grid: Grid, task: Task) -> Grid:
    """With the labels of a second file as its last column, if its options name one."""
    if grid.options.labels is None:
        return grid
    return with_labels(grid, read_label_file(grid.options.labels, len(grid.lines), task))


def read_label_file(labels: LabelFile, rows: int, task: Task) -> Grid:
    """A column or two may not show which row is names, but the key or the table's `rows` do."""
    path = Path(labels.path)
    try:
        grid = read_grid(path, ReadOptions(), task)
        above = grid.options.skip_lines
        if grid.options.header is False and starts_with_names(grid, labels.key, rows):
            return read_grid(path, ReadOptions(header=True, skip_lines=above), task)
        if grid.options.header is False and len(grid.header) == 2 and above == 1:
            # pandas and R give their row numbers no name, so the other looks like a title.
            named = read_grid(path, ReadOptions(header=True, skip_lines=0), task)
            if not (named.header[0] or named.notices):
                return named
    except SVMStudioError as error:
        raise SVMStudioError(f"The file of labels: {error}") from None
    return grid


def _grid(source: Source, options: ReadOptions, task: Task, like: Holding | None = None) -> Grid:
    def progress(done: float) -> None:
        task.report(_SPLITTING_SHARE * done)

    if options.format == "excel" or (options.format is None and source.is_workbook):
        return read_excel(source, replace(options, format="excel"), progress)
    if options.format == "parquet" or (options.format is None and source.head(5) == MAGIC):
        return read_parquet(source, options, progress)
    text = decode(source, options.encoding)
    text_format = options.format or guess_format(text)
    options = replace(options, format=text_format, encoding=text.encoding)
    if text_format == "libsvm":
        grid = read_libsvm(text, options, progress, like)
    else:
        grid = _TEXT_READERS[text_format](text, options, progress)
    return replace(grid, notices=(*text.notices(), *grid.notices))


def _table(grid: Grid, task: Task, *, for_training: bool = True) -> Table:
    def progress(done: float) -> None:
        task.report(_SPLITTING_SHARE + (1 - _SPLITTING_SHARE) * done)

    reading = interpret(grid, task, progress)
    if for_training:
        reading = join_spellings(share_date_order(reading, task))
    table = Table.assemble(reading, label_is_known=not for_training)
    for notice in table.notices:
        if notice.code == TOO_MANY_CLASSES:
            raise TooManyClasses(notice, table)
    task.report(1.0)
    return table

"""Running a saved model over a file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scoring import from_scores, missed_classes
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import Notice
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import PreparedRows
from svmstudio.data.read.grid import Grid
from svmstudio.data.read.options import ReadOptions
from svmstudio.storage.atomic import write_atomically
from svmstudio.storage.csv_text import csv_pieces
from svmstudio.storage.model.far_columns import far_columns
from svmstudio.storage.model.later_file import read_later_file
from svmstudio.storage.model.saved import SavedModel
from svmstudio.storage.table_files import class_array, is_parquet, parquet_of, require_writer


@dataclass(frozen=True, eq=False)
class Predicted:
    """What a model said of each row of a file.

    `winners` are positions in `classes`. `unseen` counts, by column, the cells whose category the
    model does not know. `labelled` holds the rows that have a label.
    """

    file: Path
    grid: Grid
    classes: tuple[str, ...]
    winners: Indices
    scores: Floats
    probabilities: Floats | None
    unseen: dict[str, int]
    labelled: Predictions | None
    notices: tuple[Notice, ...]

    def __len__(self) -> int:
        return len(self.winners)

    @property
    def header(self) -> tuple[str, ...]:
        """The file's columns and then the added ones, whose names win in a clash."""
        added = ["prediction", *self._numbers()]
        own = [f"{name} (input)" if name in added else name for name in self.grid.header]
        return (*own, *added)

    def rows(self) -> Iterator[tuple[str | float, ...]]:
        """The file's cells as typed and in order, with the values of the added columns."""
        numbers = np.column_stack([*self._numbers().values()])
        typed = zip(*self.grid.columns, strict=True)
        for cells, winner, own in zip(typed, self.winners, numbers, strict=True):
            yield *cells, self.classes[winner], *own.tolist()

    def csv(self) -> Iterator[bytes]:
        yield from csv_pieces([self.header])
        yield from csv_pieces(self.rows())

    def save(self, path: str | Path) -> None:
        """As CSV, or as Parquet if the name ends so."""
        if not is_parquet(path):
            return write_atomically(path, self.csv())
        require_writer(Path(path))
        added = {"prediction": class_array(self.classes, self.winners), **self._numbers()}
        return write_atomically(path, parquet_of(self.grid, self.file, added))

    def _numbers(self) -> dict[str, Floats]:
        def by_class(what: str, values: Floats) -> dict[str, Floats]:
            return {f"{what}_{name}": values[:, at] for at, name in enumerate(self.classes)}

        found = {"score": self.scores} if self.scores.ndim == 1 else by_class("score", self.scores)
        chances = self.probabilities
        return found if chances is None else found | by_class("probability", chances)


def predict_file(
    saved: SavedModel,
    path: str | Path,
    options: ReadOptions | None = None,
    task: Task | None = None,
) -> Predicted:
    """`options` correct how the file is read, and their `target` names its label if it differs."""
    task, model = task or Task(), saved.model
    file = read_later_file(saved, Path(path), options or ReadOptions(), task)
    winners, scores, chances = _answers(saved, model.preparation.rows_of(file.columns), task)
    notices, said = [*saved.notices, *file.notices, *far_columns(saved, file.columns)], None
    if (rows := file.labelled) is not None:
        known, ids = np.arange(len(model.classes)), rows.row_ids
        said = from_scores(rows, known, scores[ids], None if chances is None else chances[ids])
        notices += [replace(n, fix=None) for n in missed_classes(said, saved.recipe)]
    task.report(1.0)
    # The columns that the model passed over are open to guessing, for a format that has types.
    read = file.reading.grid
    kinds = {name: kind for name, kind in read.options.kinds.items() if kind != "text"}
    options = replace(read.options, kinds=kinds)
    grid = replace(file.grid, options=options, usual_mark=read.usual_mark)
    if grid.stored is not None:  # Its cells only show how each row begins.
        grid = replace(grid, header=grid.header[:-1], columns=grid.columns[:-1], stored=None)
    return Predicted(
        Path(path), grid, model.classes, winners, scores, chances, file.unseen, said, tuple(notices)
    )


def _answers(
    saved: SavedModel, rows: PreparedRows, task: Task
) -> tuple[Indices, Floats, Floats | None]:
    """Winners, scores and probabilities, from one pass over the rows."""
    model, shape = saved.model, (len(rows), len(saved.model.classes))
    winners = np.empty(len(rows), np.intp)
    scores = np.empty(len(rows) if len(model.pairs) == 1 else shape)
    chances = np.empty(shape) if model.has_probabilities else None
    for part, decisions in model.decide_in_blocks(rows, task):
        scores[part] = block = saved.scores(decisions)
        winners[part] = block > 0 if block.ndim == 1 else block.argmax(axis=1)
        if chances is not None:
            chances[part] = model.couple(decisions)
        task.report(0.9 + 0.1 * part.stop / len(rows))
    return winners, scores, chances

"""Finding a model's columns in a file, by name or else by position."""

from dataclasses import replace
from pathlib import Path

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, listing
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import CategoryInput
from svmstudio.data.prepare_stored import holding_of
from svmstudio.data.read.files import read_grid
from svmstudio.data.read.grid import Grid
from svmstudio.data.read.matching import require_one_of_each, respelt_names, with_zero_columns
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.table.spelling import meaning
from svmstudio.storage.model.saved import SavedModel


def read_for(
    saved: SavedModel, path: Path, options: ReadOptions, task: Task
) -> tuple[Grid, dict[str, int]]:
    """The file's cells, and the position of each training column that it has."""
    features = saved.model.preparation.feature_names
    grid = read_grid(path, options, task, holding_of(saved.model.preparation))
    if grid.options.format == "libsvm" == saved.reading.format:
        grid = with_zero_columns(grid, list(features))
    if options.header is None and _header_is_misjudged(grid, saved):
        grid = read_grid(path, replace(options, header=not grid.options.header), task)
    places = {} if grid.options.header is False else _by_name(grid, saved)
    absent = [name for name in features if name not in places]
    if absent and (grid.options.header is False or not saved.reading.header):
        return _by_position(grid, saved)
    if absent:
        raise SVMStudioError(f"The file lacks columns that the model needs: {listing(absent)}.")
    return grid, places


def _header_is_misjudged(grid: Grid, saved: SavedModel) -> bool:
    """A few rows of text do not show whether the first is names, but the model knows its own."""
    names = {name.casefold() for name in saved.model.preparation.feature_names}
    if grid.options.header is False:
        return names <= {cells.at(0).casefold() for cells in grid.columns}
    if not grid.options.header or any(name.casefold() in names for name in grid.header):
        return False
    categories = [used for used in saved.inputs if isinstance(used, CategoryInput)]
    values = {level for used in categories for level in used.named_levels}
    spelt = set(map(meaning, values.union(saved.model.classes)))
    return not spelt.isdisjoint(map(meaning, grid.header))


def _by_name(grid: Grid, saved: SavedModel) -> dict[str, int]:
    needed = (*saved.model.preparation.feature_names, saved.label_name)
    wanted = {*saved.reading.columns, *needed}
    names = respelt_names(grid, wanted)
    require_one_of_each(grid, names, wanted, needed)
    return {name: position for position, name in enumerate(names)}


def _by_position(grid: Grid, saved: SavedModel) -> tuple[Grid, dict[str, int]]:
    every, features = saved.reading.columns, saved.model.preparation.feature_names
    unlabelled = tuple(name for name in every if name != saved.label_name)
    layouts = [names for names in (every, unlabelled, features) if set(features) <= set(names)]
    for names in layouts:
        if len(names) == len(grid.header):
            message = f"With no names to match, the columns are taken to be {listing(names)}."
            notices = (*grid.notices, Notice("matched_by_position", message, "info"))
            header = names if grid.options.header is False else grid.header
            places = {name: position for position, name in enumerate(names)}
            return replace(grid, header=header, notices=notices), places
    widths = " or ".join(map(str, sorted({len(names) for names in layouts})))
    raise SVMStudioError(
        f"The file has {count_of(len(grid.header), 'column')} and no names to match them by, so it "
        f"must have {widths}, in the training table's order. The model needs {listing(features)}."
    )

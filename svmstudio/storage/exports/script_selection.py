"""The part of a script that chooses the most telling columns again."""

from svmstudio.analysis.scoring import usable_rows
from svmstudio.data.prepare import CategoryInput, NumberInput, Preparation
from svmstudio.data.read.table import Table
from svmstudio.storage.model.irregularities import irregularities
from svmstudio.storage.model.saved import SavedModel

Inputs = tuple[NumberInput | CategoryInput, ...]


def candidates(saved: SavedModel, table: Table | None) -> Inputs:
    """The columns that the model's were chosen from, if pandas can read them. Else its own."""
    if saved.recipe.select is None or table is None:
        return saved.inputs
    every = Preparation.learn(usable_rows(table.dataset()), saved.recipe.features, "none").inputs
    numbers = {used.name for used in every if isinstance(used, NumberInput)}
    numbers -= set(saved.reading.dates)
    positions = [at for at, column in enumerate(table.columns) if column.name in numbers]
    if irregularities(table, positions) != saved.reading.irregular:
        return saved.inputs
    own = {used.name: used for used in saved.inputs}
    return tuple(own.get(used.name, used) for used in every if used.name not in saved.reading.dates)


def selection(saved: SavedModel, inputs: Inputs) -> tuple[list[str], list[str]]:
    """The lines that go before the pipeline, and its step if it needs one."""
    if len(inputs) == len(saved.inputs):
        return [], []
    widths, kept = [len(used.output_names) for used in inputs], saved.model.preparation.width
    remark = "  # k was searched for on these rows" * (saved.recipe.select == "auto")
    if max(widths) == 1:
        return [], [f"    SelectKBest(f_classif, k={kept}),{remark}"]
    lines = [
        "",
        "def by_column(inputs, labels):",
        '    """A category\'s inputs all score as the best of them, and so stay together."""',
        f"    columns = pd.RangeIndex({len(widths)}).repeat({widths!r})",
        '    return pd.Series(f_classif(inputs, labels)[0]).groupby(columns).transform("max")',
    ]
    return lines, [f"    SelectKBest(by_column, k={kept}),{remark}"]

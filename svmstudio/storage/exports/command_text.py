"""The `svmstudio` commands that make a model, or its evaluation, again."""

import re
from pathlib import Path

import numpy as np

from svmstudio.analysis.scoring import usable_rows
from svmstudio.analysis.validation import USUAL_VALIDATION, Validation
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import settings_of
from svmstudio.core.shell import shell_words
from svmstudio.data.read.cells import missing
from svmstudio.data.read.grid import ColumnFinder
from svmstudio.data.read.options import WHITESPACE, ReadOptions
from svmstudio.data.read.subjects import find_subjects
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import FLAGGED, USUAL_LEARNER
from svmstudio.storage.model.saved import SavedModel

# A flag, and its value if it takes one.
_Flag = tuple[str, object]
_SEPARATORS = {"\t": "tab", WHITESPACE: "whitespace"}


def fit_command(
    saved: SavedModel,
    path: str | Path,
    table: Table | None = None,
    validation: Validation = USUAL_VALIDATION,
) -> str:
    """`table` is the file as it was read; without it, all is left to guesses.

    Raises SVMStudioError if the settings cannot be written as flags.
    """
    flags = _flags(saved, table, validation)
    is_chosen_on_folds = saved.recipe.target or saved.recipe.select == "auto"
    if is_chosen_on_folds and validation.folds != USUAL_VALIDATION.folds:
        flags.append(("folds", validation.folds))
    if validation.seed and (saved.recipe.probability or is_chosen_on_folds):
        flags.append(("seed", validation.seed))
    return _command("fit", path, flags)


def evaluate_command(
    saved: SavedModel,
    path: str,
    table: Table | None,
    dataset: Dataset,
    validation: Validation,
    on_test_rows: bool,
    report: str,
) -> str:
    """As `fit_command`. `report` is the name of the page that it writes."""
    flags = _flags(saved, table, validation)
    flags += [(name, getattr(validation, name)) for name in ("folds", "seed", "metric")]
    if (test := validation.test) and test.held_out is not None:
        flags.append(("hold-out", _share_held_out(dataset, validation)))
    elif test:
        flags.append(("test", test.title))
    flags += [("cross-validate", None)] * bool(test and not on_test_rows)
    return _command("evaluate", path, [*flags, ("report", report)])


def _share_held_out(dataset: Dataset, validation: Validation) -> float:
    """Only the rows are kept, so the shares that may have given them are tried."""
    test = validation.test
    assert test is not None
    assert test.held_out is not None
    exact = (len(test.held_out) - 0.25) / len(usable_rows(dataset))
    for share in (*(int(named) / 100 for named in re.findall(r"(\d+)%", test.title)), exact):
        again = validation.hold_out(dataset, share).held_out if 0 < share < 1 else None
        if again is not None and np.array_equal(again, test.held_out):
            return share
    raise SVMStudioError("The test rows were held out with another seed, group or time order.")


def _flags(saved: SavedModel, table: Table | None, validation: Validation) -> list[_Flag]:
    flags = _label_flags(saved, table)
    if table is not None:
        flags += [*_file_flags(table), *_column_flags(saved, table, validation)]
    flags += _model_flags(saved.recipe)
    if validation.positive in saved.model.classes:
        flags.append(("positive", validation.positive))
    return flags


def _command(command: str, path: str | Path, flags: list[_Flag]) -> str:
    words = ["svmstudio", command, f"./{path}" if str(path).startswith("-") else str(path)]
    for name, value in flags:
        if value is None:
            words.append(f"--{name}")
        elif str(value).startswith("-"):
            words.append(f"--{name}={value}")
        else:
            words += [f"--{name}", str(value)]
    return shell_words(*words)


def _label_flags(saved: SavedModel, table: Table | None) -> list[_Flag]:
    question, labels = saved.question, table and table.options.labels
    flags: list[_Flag] = [("target", saved.label_name)]
    if table and labels:
        if table.roles[-1] != "label":
            raise SVMStudioError("The command line takes only the label from a second file.")
        given = {"labels": labels.path, "key": labels.key, "target": labels.column}
        flags = [(name, value) for name, value in given.items() if value is not None]
    flags += [("where", condition) for condition in question.where]
    if table and table.reading.options.question.cuts == "median":
        flags.append(("cut", "median"))
    elif question.cuts:
        flags.append(("cut", ",".join(map(str, question.cuts))))
    for name in dict.fromkeys(new for _, new in question.merged):
        if "=" in name:
            raise SVMStudioError("--merge cannot give a class a name that has = in it.")
        members = (old for old, new in question.merged if new == name)
        flags.append(("merge", f"{','.join(map(_listable, members))}={name}"))
    return flags + [("drop-class", name) for name in question.dropped]


def _listable(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""')) if {",", '"', "\n"} & set(name) else name


def _model_flags(recipe: Recipe) -> list[_Flag]:
    learner, usual = recipe.learner, Recipe(type(recipe.learner)()).values
    flags: list[_Flag] = [("model", learner.name)] * (learner.name != USUAL_LEARNER.name)
    flags += [("select", recipe.select)] * bool(recipe.select)
    flags.append(("scale", recipe.scale))
    for name, setting in settings_of(learner).items():
        if (value := getattr(learner, name)) != usual[name] and not learner.why_idle(name):
            text = setting.text_of(value)
            flags.append((name, text) if name in FLAGGED else ("set", f"{name}={text}"))
    flags += [("threshold", recipe.threshold)] * bool(recipe.threshold)
    if recipe.class_weight == "balanced":
        flags.append(("class-weight", "balanced"))
    elif recipe.class_weight:
        if any("," in name for name, _ in recipe.class_weight):
            raise SVMStudioError("--class-weight cannot name a class that has a comma in it.")
        flags.append(("class-weight", ",".join(f"{n}={w}" for n, w in recipe.class_weight)))
    return flags + [("probability", None)] * recipe.probability


def _file_flags(table: Table) -> list[_Flag]:
    """What a plain CSV file would not have. A guess that the user corrected is among it."""
    options = table.options
    plain = ReadOptions(encoding="utf-8", separator=",", skip_lines=0, decimal=".")
    flags: list[_Flag] = []
    for name in ("encoding", "sheet", "separator", "skip_lines", "decimal"):
        if (value := getattr(options, name)) not in (None, getattr(plain, name)):
            shown = _SEPARATORS.get(value, value) if name == "separator" else value
            flags.append((name.replace("_", "-"), shown))
    if options.format in ("delimited", "excel"):
        flags.append(("header" if options.header else "no-header", None))
    if options.day_first is not None:
        flags.append(("day-first" if options.day_first else "no-day-first", None))
    return flags if options.format == "arff" else flags + _missing_flags(table)


def _missing_flags(table: Table) -> list[_Flag]:
    among_numbers, among_text = table.options.missing or (), table.options.text_missing or ()
    added = [text for text in among_numbers if text not in missing.AMONG_NUMBERS]
    added += [text for text in among_text if text not in (*missing.AMONG_TEXT, *added)]
    kept = [text for text in missing.AMONG_TEXT if text not in among_text]
    if table.reading.grid.options.text_missing is None and not added:
        return []  # The guess was left to stand, and will be made again.
    # Any such flag turns off the guess that NA may be a name.
    flags: list[_Flag] = [("missing", text) for text in added or ["NA"] * (not kept)]
    return flags + [("not-missing", text) for text in kept]


def _column_flags(saved: SavedModel, table: Table, validation: Validation) -> list[_Flag]:
    """Only where the model's columns depart from what would be guessed."""
    guessed = table.with_roles(ReadOptions(target=saved.label_name, question=saved.question)).roles
    chosen = saved.recipe.features
    flags: list[_Flag] = []
    names = [column.name for column in table.columns]
    if group := validation.group:
        flags.append(("group", names.index(group.name) + 1 if group.name == "none" else group.name))
    elif validation.time:
        flags.append(("time", validation.time.name))
    elif find_subjects(table) is not None:
        flags.append(("group", "none"))
    tested = {condition.column for condition in saved.question.where}
    given_kinds = ColumnFinder(names).by_position(table.reading.grid.options.kinds)
    for position, column in enumerate(table.columns):
        role, guess = table.roles[position], guessed[position]
        if validation.time and column is validation.time.column and guess == "feature":
            guess = "ignored"
        if role == "feature" and chosen is not None and column.name not in chosen:
            role = "ignored"
        if role != guess and role != "label" and (column is not group or role != "ignored"):
            flags.append(({"feature": "use", "ignored": "ignore"}.get(role, role), column.name))
        is_read = role in ("feature", "label") or column.name in tested
        if is_read and position in given_kinds:
            flags.append(("kind", f"{column.name}={column.kind}"))
    return flags

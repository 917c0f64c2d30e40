"""The options that make a search's Plan."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from svmstudio.analysis.search.axis import tried_settings
from svmstudio.analysis.search.dropping import LARGE_ROWS
from svmstudio.analysis.search.kernel_ranking import has_kernels
from svmstudio.analysis.search.plan import Plan
from svmstudio.analysis.search.value_lists import read_values
from svmstudio.cli.cluster_options import add_cluster_option
from svmstudio.cli.figures import FIGURE_SUFFIXES
from svmstudio.cli.model_options import recipe_from
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import settings_of
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS, USUAL_LEARNER

_GRID_SUFFIXES = (".csv", *FIGURE_SUFFIXES)


def add_search_options(parser: ArgumentParser) -> None:
    usual = Plan()
    group = parser.add_argument_group("search")
    group.add_argument(
        "--preset",
        choices=USUAL_LEARNER.presets,
        default=usual.preset,
        help="the SVM's values of C and gamma that are not listed: suited to the data, "
        "gamma from 1e-5 to 1, or LIBSVM's powers of two (default: %(default)s)",
    )
    group.add_argument(
        "--no-refine", action="store_true", help="score the first grid only: no wider, no finer"
    )
    group.add_argument(
        "--no-drop",
        action="store_true",
        help=f"score every cell in full, even the hopeless ones of {LARGE_ROWS:,} rows or more",
    )
    group.add_argument(
        "--nested", action="store_true", help="add an honest score by nested cross-validation"
    )
    group.add_argument(
        "--compare-kernels", action="store_true", help="also tune and rank every named kernel"
    )
    add_cluster_option(group)
    group.add_argument(
        "--save-grid",
        action="append",
        default=[],
        type=_grid_file,
        metavar="FILE",
        help=f"write the cells as {', '.join(_GRID_SUFFIXES)} (repeatable)",
    )


def search_from(arguments: Namespace) -> tuple[Recipe, Plan]:
    lists = _take_lists(arguments)
    recipe = recipe_from(arguments)
    learner, tried = recipe.learner, tried_settings(recipe.learner)
    if arguments.compare_kernels and not has_kernels(recipe):
        raise SVMStudioError(f"--compare-kernels is for the SVM, not for --model {learner.name}")
    if arguments.preset not in (Plan.preset, *learner.presets):
        raise SVMStudioError(f"--model {learner.name} has no preset {arguments.preset!r}")
    listed = {name: values for name, values in lists.items() if len(values) > 1 or name in tried}
    # Lists take the place of the declared values. Ranges that follow the data are still searched.
    if any(len(values) > 1 for values in lists.values()):
        listed = {name: (recipe.values[name],) for name, s in tried.items() if s.tried} | listed
    return recipe, Plan(listed, arguments.preset, not arguments.no_refine, not arguments.no_drop)


def _take_lists(arguments: Namespace) -> dict[str, tuple[Any, ...]]:
    """Leaves the first value of each in `--set`, so that the Recipe tells which settings apply."""
    learner = LEARNERS[getattr(arguments, "learner", USUAL_LEARNER.name)]()
    declared, lists = settings_of(learner) | settings_of(Recipe), {}
    for position, (name, text) in enumerate(arguments.set):
        # The pairs of class_weight have commas between them, and are one value.
        if name not in declared or (name == "class_weight" and "=" in text):
            continue
        try:
            if not text.strip(",; ") or text.endswith(","):
                raise SVMStudioError(f"give a list such as 1,2,3, not {text!r}")
            lists[name] = read_values(learner, name, text)
        except SVMStudioError as error:
            raise SVMStudioError(f"the values of {name}: {error}") from None
        arguments.set[position] = name, declared[name].text_of(lists[name][0])
    return lists


def _grid_file(text: str) -> Path:
    if Path(text).suffix.lower() not in _GRID_SUFFIXES:
        raise ArgumentTypeError(f"give a name that ends in {', '.join(_GRID_SUFFIXES)}")
    return Path(text)

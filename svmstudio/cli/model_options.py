"""The options that make a Recipe."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

from svmstudio.cli.printing import print_error, with_remedy
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.settings import settings_of
from svmstudio.core.tasks import Task
from svmstudio.data.folds import Splitting
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Learner, Recipe
from svmstudio.learners.registry import FLAGGED, LEARNERS, USUAL_LEARNER

_USUAL = Recipe(USUAL_LEARNER, scale="standard")


def add_model_options(parser: ArgumentParser, *, searched: bool) -> None:
    """Flags for settings. Those that a search tries take lists, as `--set` then does."""
    group = parser.add_argument_group("model", argument_default=SUPPRESS)
    group.add_argument(
        "--model",
        dest="learner",
        type=str.lower,
        choices=LEARNERS,
        metavar="NAME",
        help=f"one of {', '.join(LEARNERS)} (default: {USUAL_LEARNER.name})",
    )
    group.add_argument(
        "--set",
        action="append",
        type=_pair,
        default=[],
        metavar="KEY=LIST" if searched else "KEY=VALUE",
        help="a setting by scikit-learn's name, such as n_neighbors=15 (repeatable)",
    )
    own = parser.add_argument_group(USUAL_LEARNER.title, argument_default=SUPPRESS)
    slack = own.add_mutually_exclusive_group()
    slack.argument_default = SUPPRESS
    groups = dict.fromkeys(settings_of(Recipe), group) | dict.fromkeys(("C", "budget", "nu"), slack)
    for name, setting in FLAGGED.items():
        add = groups.get(name, own).add_argument
        if searched and setting.in_search == "unused" and name != "probability":
            continue
        if searched and setting.in_search == "tried":
            purpose = "values to try, with commas between them; a single value stays fixed"
            pair = partial(_pair, start=f"{name}=")
            add(_flag(name), dest="set", action="append", type=pair, metavar="LIST", help=purpose)
        else:
            add_flag(add, name)


def add_flag(add_argument: Callable[..., object], name: str) -> None:
    """For one value of a setting. It is absent from the arguments unless it is given."""
    setting, usual = FLAGGED[name], _USUAL.values[name]
    add = partial(add_argument, _flag(name), default=SUPPRESS)
    if setting.read is None:
        add(action="store_true", help=setting.help)
    else:
        purpose = setting.help + ("" if usual is None else f" (default: {usual})")
        add(type=partial(_one_of, setting.read), choices=setting.choices, help=purpose)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _pair(text: str, start: str = "") -> tuple[str, str]:
    name, equals, value = (start + text).partition("=")
    if not equals:
        raise ArgumentTypeError(f"give KEY=VALUE, such as n_neighbors=15, not {text!r}")
    return name.strip().replace("-", "_"), value.strip()


def _one_of(read: Callable[[str], object], text: str) -> object:
    try:
        return read(text)
    except SVMStudioError as error:
        raise ArgumentTypeError(str(error)) from None


def recipe_from(arguments: Namespace, before: Recipe | None = None) -> Recipe:
    """Only the options that were given replace those of `before`."""
    before = before or _USUAL
    if (name := getattr(arguments, "learner", before.learner.name)) != before.learner.name:
        before = before.changed(learner=LEARNERS[name](), threshold=0.0)
    return before.changed(**_given(arguments, before.learner))


def idle_options(arguments: Namespace, recipe: Recipe, class_count: int) -> list[Notice]:
    """A warning for each option that was given and changes nothing."""
    given = _given(arguments, recipe.learner)
    reasons = {name: recipe.learner.why_idle(name) for name in given}
    if class_count > 2 and "threshold" in given:
        reasons["threshold"] = f"it needs two classes, and there are {class_count}"
    return [
        Notice("option_ignored", f"{'--' * (name in FLAGGED)}{name} is ignored: {reason}.")
        for name, reason in reasons.items()
        if reason
    ]


def warn_if_slow(dataset: Dataset, recipe: Recipe, splitting: Splitting) -> None:
    """On standard error, before the wait."""
    if slow := recipe.learner.foresee(dataset, recipe, splitting, Task()):
        print_error(with_remedy(slow))


def _given(arguments: Namespace, learner: Learner) -> dict[str, Any]:
    given = {name: value for name, value in vars(arguments).items() if name in FLAGGED}
    known = settings_of(learner) | settings_of(Recipe)
    for name in (*given, *dict(arguments.set)):
        if name not in known:
            raise SVMStudioError(
                f"--model {learner.name} has no setting named {name!r}. "
                f"It has {', '.join(settings_of(learner))}."
            )
    for name, text in arguments.set:
        try:
            given[name] = known[name].value_of(text)
        except SVMStudioError as error:
            raise SVMStudioError(f"--set {name}: {error}") from None
    return given

"""The options that say which models `compare` runs, and where."""

from argparse import ArgumentParser, Namespace

from svmstudio.analysis.compare.folds import MAX_SECONDS, Entrant
from svmstudio.cli.cluster_options import add_cluster_option
from svmstudio.cli.model_options import add_flag, recipe_from
from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.registry import LEARNERS, learner_named


def add_compare_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("models")
    group.add_argument(
        "--models",
        default=",".join(LEARNERS),
        metavar="NAME,NAME",
        help=f"any of {', '.join(LEARNERS)} (default: all)",
    )
    group.add_argument(
        "--tune", action="store_true", help="give each model a small search inside each fold"
    )
    for name in ("select", "scale", "class_weight"):
        add_flag(group.add_argument, name)
    group.add_argument(
        "--max-seconds",
        type=float,
        default=MAX_SECONDS,
        metavar="N",
        help="give up on a model if one fold takes longer (default: %(default)g)",
    )
    add_cluster_option(group)
    parser.set_defaults(set=[])


def entrants_from(arguments: Namespace) -> list[Entrant]:
    if not arguments.max_seconds > 0:
        raise SVMStudioError(f"--max-seconds must be above 0, not {arguments.max_seconds:g}")
    names = dict.fromkeys(name.strip().lower() for name in arguments.models.split(","))
    shared = recipe_from(arguments)
    return [Entrant(n, shared.changed(learner=learner_named(n)()), arguments.tune) for n in names]

"""The commands and their arguments."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from svmstudio.cli.compare_options import add_compare_options, entrants_from
from svmstudio.cli.explain_options import add_explain_options
from svmstudio.cli.figures import FIGURE_SUFFIXES
from svmstudio.cli.model_options import add_model_options, recipe_from
from svmstudio.cli.publish_options import add_publish_arguments, check_publish_arguments
from svmstudio.cli.reading_options import add_reading_options, read_options_from
from svmstudio.cli.search_options import add_search_options, search_from
from svmstudio.cli.validation_options import add_validation_options, validation_from
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.shell import shell_words
from svmstudio.storage.exports.formats import FORMATS

_COMMANDS = {
    "inspect": "show how a table is read: its rows, columns, label and anything doubtful",
    "fit": "fit a model to a table and report how well it does",
    "evaluate": "test a model on rows that it never saw, and write a report",
    "tune": "choose a model's settings by cross-validation",
    "compare": "rank the classifiers on the same folds, and say which are clearly worse",
    "predict": "add a saved model's predictions to the rows of a table",
    "explain": "share each row's score between its columns, as Shapley values",
    "export": "write a saved model for Python, scikit-learn, ONNX or LIBSVM",
    "plot": "draw the points and the boundary as PNG, SVG or PDF, with no display",
    "publish": "write a lesson or a scene as one web page that works offline, with no display",
    "mark": "mark a folder of handed-in lessons into one CSV, checking every exercise again",
}
_FROM_A_MODEL = ("predict", "explain", "export")
_DATA_HELP = "a CSV, Excel, Parquet, ARFF or LIBSVM file"


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """`command` is None for the window. Wrong usage exits with status 2."""
    if not argv or argv[0] not in _COMMANDS:
        return _parse_for_window(argv)
    command = argv[0]
    parser = _command_parser(command)
    arguments = parser.parse_args(argv[1:])
    arguments.typed = shell_words("svmstudio", *argv)
    if command == "publish":
        check_publish_arguments(parser, arguments)
    if command in ("mark", "publish"):
        return arguments
    try:
        if command != "export":
            arguments.read_options = read_options_from(arguments)
        if command not in _FROM_A_MODEL:
            arguments.validation = validation_from(arguments)
        if command == "tune":
            arguments.recipe, arguments.plan = search_from(arguments)
        elif command == "compare":
            arguments.entrants = entrants_from(arguments)
        elif command not in ("inspect", *_FROM_A_MODEL):
            arguments.recipe = recipe_from(arguments)
    except SVMStudioError as error:
        parser.error(str(error))
    return arguments


def _parse_for_window(argv: Sequence[str]) -> Namespace:
    parser = _window_parser()
    arguments, others = parser.parse_known_args(argv)
    if others and arguments.file and (near := get_close_matches(argv[0], _COMMANDS, 1)):
        parser.error(f"there is no command {argv[0]!r}. Did you mean {near[0]}?")
    return parser.parse_args(argv)


def _window_parser() -> ArgumentParser:
    from importlib.metadata import version  # too slow for every command

    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in _COMMANDS.items())
    parser = ArgumentParser(
        prog="svmstudio",
        usage=f"svmstudio [FILE]\n       svmstudio {{{','.join(_COMMANDS)}}} ...",
        description="Explore SVMs and other classifiers. With no command, the window opens.",
        epilog=f"commands (see svmstudio COMMAND --help):\n{commands}",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or a project")
    parser.add_argument("--version", action="version", version=f"svmstudio {version('svmstudio')}")
    parser.set_defaults(command=None)
    return parser


def _command_parser(command: str) -> ArgumentParser:
    # No abbreviations: a later option would make them ambiguous and break scripts.
    parser = ArgumentParser(
        prog=f"svmstudio {command}",
        usage="%(prog)s DATA [options]",
        description=f"{_COMMANDS[command][0].upper()}{_COMMANDS[command][1:]}.",
        allow_abbrev=False,
    )
    parser.set_defaults(command=command)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    if command in _FROM_A_MODEL:
        (_add_export_arguments if command == "export" else _add_predict_arguments)(parser)
        if command == "explain":
            add_explain_options(parser)
        return parser
    if command in ("mark", "publish"):
        (_add_mark_arguments if command == "mark" else add_publish_arguments)(parser)
        return parser
    if command == "plot":
        _add_plot_arguments(parser)
        add_validation_options(parser, command)
        return parser
    parser.add_argument("data", type=Path, metavar="DATA", help=_DATA_HELP)
    if command != "inspect":
        parser.add_argument(
            "--test", type=Path, metavar="FILE", help="a table to test the model on"
        )
    if command == "evaluate":
        _add_evaluate_arguments(parser)
    elif command != "inspect":
        _add_output(parser, "MODEL", "save the model, for predict, export and load_model")
    if command == "compare":
        add_compare_options(parser)
    elif command != "inspect":
        add_model_options(parser, searched=command == "tune")
    if command == "tune":
        add_search_options(parser)
    add_validation_options(parser, command)
    add_reading_options(parser)
    return parser


def _add_evaluate_arguments(parser: ArgumentParser) -> None:
    for flag, metavar, purpose in (
        ("--report", "FILE.html", "write it all as a web page, with a leaderboard and Why"),
        ("--predictions", "CSV", "write each row's label, prediction and score; also .parquet"),
    ):
        parser.add_argument(flag, type=Path, metavar=metavar, help=purpose)
    for flag, purpose in (
        ("--importance", "shuffle each column in turn, and see how much worse the model does"),
        ("--cross-validate", "measure on the training rows' folds, and spare the test rows"),
    ):
        parser.add_argument(flag, action="store_true", help=purpose)


def _add_predict_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s MODEL DATA [-o CSV] [options]"
    _add_model(parser)
    parser.add_argument("data", type=Path, metavar="DATA", help=_DATA_HELP)
    _add_output(parser, "CSV", "a CSV or .parquet file for the rows (default: standard output)")
    add_reading_options(parser, roles=False)


def _add_export_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s MODEL --format FORMAT -o PATH"
    _add_model(parser)
    parser.add_argument("--format", choices=FORMATS, required=True)
    _add_output(parser, "PATH", "the file to write; for sklearn, .skops or .joblib", required=True)


def _add_mark_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s LESSON FOLDER -o CSV"
    parser.add_argument("lesson", type=Path, metavar="LESSON", help="your own copy of the lesson")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the files that were handed in")
    _add_output(parser, "CSV", "where to write a row for each file", required=True)


def _add_output(parser: ArgumentParser, metavar: str, purpose: str, required: bool = False) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar=metavar, help=purpose, required=required
    )


def _add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL", help="a file from the -o of fit, tune or compare"
    )


def _add_plot_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [options] -o FIGURE"
    parser.add_argument("data", type=Path, metavar="FILE", help="a table or a project")
    parser.add_argument(
        "-o", "--output", type=_figure, required=True, metavar="FIGURE", help=".png, .svg or .pdf"
    )
    add_model_options(parser, searched=False)
    add_reading_options(parser)


def _figure(text: str) -> Path:
    if Path(text).suffix.lower() not in FIGURE_SUFFIXES:
        raise ArgumentTypeError(f"end the name in .png, .svg or .pdf, not {text!r}")
    return Path(text)

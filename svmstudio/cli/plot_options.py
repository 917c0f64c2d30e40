"""The arguments of svmstudio plot."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from svmstudio.cli.figures import FIGURE_SUFFIXES
from svmstudio.cli.model_options import add_model_options
from svmstudio.cli.reading_options import add_reading_options


def add_plot_arguments(parser: ArgumentParser) -> None:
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

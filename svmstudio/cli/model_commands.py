"""The arguments of the commands that start from a model file."""

from argparse import ArgumentParser
from pathlib import Path

from svmstudio.cli.reading_options import add_reading_options

# The keys of `export.formats.FORMATS`, which is too slow to import for a usage message.
FORMAT_NAMES = ("python", "sklearn", "onnx", "libsvm")


def add_predict_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s MODEL DATA [-o CSV] [options]"
    _add_model(parser)
    parser.add_argument("data", type=Path, metavar="DATA", help="a CSV, Excel, ARFF or LIBSVM file")
    add_output(parser, "CSV", "where to write the rows (default: standard output)")
    add_reading_options(parser, roles=False)


def add_export_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s MODEL --format FORMAT -o PATH"
    _add_model(parser)
    parser.add_argument("--format", choices=FORMAT_NAMES, required=True)
    add_output(parser, "PATH", "the file to write; for sklearn, .skops or .joblib", required=True)


def add_output(parser: ArgumentParser, metavar: str, purpose: str, required: bool = False) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar=metavar, help=purpose, required=required
    )


def _add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from fit -o or tune -o")

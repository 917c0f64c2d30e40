"""The arguments of `publish`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_publish_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s PROJECT -o PAGE.html\n       %(prog)s --site FOLDER"
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "project", nargs="?", type=Path, metavar="PROJECT", help="a lesson or a scene"
    )
    what.add_argument(
        "--site", type=Path, metavar="FOLDER", help="write every shipped lesson, with an index"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="PAGE.html", help="the file to write")
    parser.add_argument("--draft", action="store_true", help="record little, to check it quickly")


def check_publish_arguments(parser: ArgumentParser, arguments: Namespace) -> None:
    if arguments.project and not arguments.output:
        parser.error("name the page to write, with -o")
    if arguments.site and arguments.output:
        parser.error("--site names its own files, so it takes no -o")

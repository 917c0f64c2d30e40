"""The command line: arguments and printing. A command is `run_NAME` in the module NAME."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

from svmstudio.cli.printing import print_error, to_standard_output, with_remedy
from svmstudio.core.errors import Notice, Refusal, SVMStudioError

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 for success, 1 for input that cannot be used, and 2 for wrong usage."""
    _prepare_streams()
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except Refusal as refusal:
        print_error(with_remedy(Notice("", str(refusal), fix=refusal.fix)))
    except SVMStudioError as error:
        print_error(str(error))
    except MemoryError:
        print_error("There is not enough memory for this table and model.")
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        pass  # The reader has gone, as `head` does.
    return 1


def _prepare_streams() -> None:
    first = sys.__stdout__
    if first and sys.stdout is first and isinstance(first.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, what a short write leaves over is dropped without an error.
        number, encoding = first.fileno(), first.encoding
        sys.stdout = open(number, "w", buffering=1, encoding=encoding, closefd=False)  # noqa: SIM115
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # A Windows program without a console has none.
            setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace"))
        elif isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A label may be in any script.


def _run(argv: Sequence[str]) -> int:
    # Each command imports what it needs: `inspect` must not wait for Qt or the solver.
    if not argv:
        return _open_window(None)
    from svmstudio.cli.arguments import parse_arguments
    from svmstudio.cli.outputs import check_outputs

    said = io.StringIO()  # argparse would pass over a failure to write its help.
    try:
        with redirect_stdout(said):
            arguments = parse_arguments(argv)
    except SystemExit as stop:  # argparse's way out, for --help and for wrong usage
        with to_standard_output():
            sys.stdout.write(said.getvalue())
            return stop.code if isinstance(stop.code, int) else 1
    check_outputs(arguments)
    if arguments.command is None:
        return _open_window(arguments.file)
    # Python's last searches for garbage would take a fifth of a small command's time.
    atexit.register(gc.freeze)
    module = import_module(f"{__package__}.{arguments.command}")
    getattr(module, f"run_{arguments.command}")(arguments)
    return 0


def _open_window(file: Path | None) -> int:
    from svmstudio.gui.shell.app import run

    return run(file)
